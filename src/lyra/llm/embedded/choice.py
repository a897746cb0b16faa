"""Which model suits this machine."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

LARGE = "Qwen/Qwen3-4B-GGUF:Q4_K_M"
MEDIUM = "HuggingFaceTB/SmolLM3-3B"
STARTER = "HuggingFaceTB/SmolLM2-360M-Instruct"
READY_MADE = {MEDIUM: "ggml-org/SmolLM3-3B-GGUF"}  # tried before a conversion
DOWNLOAD_BYTES = {STARTER: 724_000_000, MEDIUM: 1_900_000_000, LARGE: 2_500_000_000}
UNCONVERTED_BYTES = {MEDIUM: 6_200_000_000}  # where the hub does not give the ready-made file
LARGE_CORES = 4
# Firmware and built-in graphics keep up to 2 GiB of a "16 GB" or "8 GB" machine from the system.
LARGE_MEMORY = 14 * 2**30
MEDIUM_MEMORY = 6 * 2**30

CHOOSE_ANOTHER = (
    "To choose another model, set LYRA_EMBEDDED_MODEL to a hub name or a GGUF file, "
    "or LLM_PRIMARY_URL to a model server."
)
GET_BETTER = (
    "This is a starter model: it can phrase a reply, but often gets things wrong. For a better "
    f"one, set LYRA_EMBEDDED_MODEL={MEDIUM} (it needs 8 GB of memory), "
    "or LLM_PRIMARY_URL to a model server."
)


@dataclass(frozen=True)
class Machine:
    cores: int  # that this process may use
    memory: int  # bytes


def default_models(machine: Machine) -> tuple[str, ...]:
    """The models to try, best first."""
    if machine.cores >= LARGE_CORES and machine.memory >= LARGE_MEMORY:
        return (LARGE, MEDIUM, STARTER)
    return (MEDIUM, STARTER) if machine.memory >= MEDIUM_MEMORY else (STARTER,)


def this_machine() -> Machine:
    import psutil

    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    whole = Machine(cores, psutil.virtual_memory().total)
    return confined(whole, Path("/sys/fs/cgroup"), _read(Path("/proc/self/cgroup")))


def threads(machine: Machine) -> int:
    """Two threads on one physical core only get in each other's way."""
    import psutil

    return min(machine.cores, psutil.cpu_count(logical=False) or machine.cores)


def confined(machine: Machine, root: Path, membership: str) -> Machine:
    """What is left of `machine` under a container's or service's limits (cgroups 1 and 2)."""
    own = next((line[3:] for line in membership.splitlines() if line.startswith("0::")), "")
    group = Path(own.lstrip("/"))
    groups = [root / step for step in (group, *group.parents)]
    quotas = [_read(step / "cpu.max").split() for step in groups]
    quotas.append([_read(root / "cpu" / f"cpu.cfs_{part}_us") for part in ("quota", "period")])
    sizes = [_read(step / "memory.max") for step in groups]
    sizes.append(_read(root / "memory" / "memory.limit_in_bytes"))

    cores = machine.cores
    for quota in quotas:
        with suppress(ValueError, ZeroDivisionError):  # "max", or no such file
            allowed, period = map(int, quota)
            if allowed > 0:
                cores = min(cores, math.ceil(allowed / period))
    return Machine(cores, min([machine.memory, *(int(s) for s in sizes if s.isdecimal())]))


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
