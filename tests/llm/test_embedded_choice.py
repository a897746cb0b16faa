import subprocess
import sys

import pytest

from lyra.llm.embedded.choice import LARGE, MEDIUM, STARTER, Machine, confined, default_models
from lyra.llm.embedded.source import pick_gguf

GIB = 2**30


@pytest.mark.parametrize(
    ("cores", "gib", "models"),
    [
        (4, 15.3, (LARGE, MEDIUM, STARTER)),  # what a "16 GB" machine reports
        (3, 64, (MEDIUM, STARTER)),
        (16, 11.6, (MEDIUM, STARTER)),
        (1, 7.6, (MEDIUM, STARTER)),  # "8 GB"
        (2, 6.7, (MEDIUM, STARTER)),  # and with built-in graphics
        (16, 5.7, (STARTER,)),
    ],
)
def test_the_default_suits_the_machine(cores, gib, models):
    assert default_models(Machine(cores, int(gib * GIB))) == models


@pytest.mark.parametrize(
    ("files", "cores", "gib"),
    [
        ({}, 16, 64),
        ({"cpu.max": "max 100000", "memory.max": "max"}, 16, 64),
        ({"cpu.max": "150000 100000", "memory.max": 4 * GIB}, 2, 4),
        ({"slice/memory.max": 8 * GIB, "slice/lyra/memory.max": "max"}, 16, 8),
        ({"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100}, 16, 64),
        ({"cpu/cpu.cfs_quota_us": 300, "cpu/cpu.cfs_period_us": 100}, 3, 64),
        ({"memory/memory.limit_in_bytes": 2 * GIB}, 16, 2),
    ],
)
def test_container_limits_count(tmp_path, files, cores, gib):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert confined(Machine(16, 64 * GIB), tmp_path, "0::/slice/lyra") == Machine(cores, gib * GIB)


SHARDS = ["m-Q6_K-00001-of-00002.gguf", "m-Q6_K-00002-of-00002.gguf"]


@pytest.mark.parametrize(
    ("names", "quant", "picked"),
    [
        (["m-Q8_0.gguf", "m.q4_k_m.gguf", "README.md"], "", ["m.q4_k_m.gguf"]),
        (["m-BF16.gguf", "m-F16.gguf", "mmproj-F16.gguf"], "F16", ["m-F16.gguf"]),
        (["only.gguf"], "", ["only.gguf"]),
        (["m-Q8_0.gguf"], "Q4_K_M", []),
        (SHARDS, "Q6_K", SHARDS),
        (SHARDS[:1], "Q6_K", []),
    ],
)
def test_picking_a_file(names, quant, picked):
    assert pick_gguf(names, quant) == picked


def test_importing_loads_nothing_heavy():
    script = "import sys, lyra.llm.embedded; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "lyra.llm.embedded" in loaded
    assert not loaded & {"numpy", "gguf", "xllamacpp", "huggingface_hub"}
