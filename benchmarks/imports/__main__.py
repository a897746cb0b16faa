"""Times `lyra import` beside Chroma's bulk load, and checks the targets."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.imports import exports, running
from benchmarks.speed import peers
from benchmarks.speed.stores import load

PARTS = ("rate", "memory", "chroma", "chat")
LARGE, PADDING = 50_000, 20_000  # messages, and bytes beside each reply: over 500 MB


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, [*cells, load()])), "|", flush=True)


def lyra(folder: Path, messages: int, padding: int = 0) -> running.Run:
    export = exports.written(folder, messages, padding)
    run = running.imported(export, messages)
    label = f"`lyra import`, {export.stat().st_size / 1e6:.0f} MB"
    timed(label, messages, run.seconds, run.cpu_seconds, f"{run.peak_mb:.0f} MB")
    return run


def chroma(folder: Path, messages: int, uv: str) -> None:
    texts = json.dumps([text for _, said in exports.talks(messages) for _, text in said])
    command = [peers.environment(folder, uv), "-I", Path(__file__).with_name("peer.py"), folder]
    ran = subprocess.run(command, input=texts, text=True, stdout=subprocess.PIPE, check=True)
    timed("Chroma's bulk load", messages, *json.loads(ran.stdout.splitlines()[-1]), "")


def timed(label: str, messages: int, seconds: float, cpu: float, peak: str) -> None:
    row(label, f"{messages:,}", f"{seconds:.1f}", f"{cpu:.1f}", f"{messages / seconds:,.0f}", peak)


def main(folder: Path, size: int, parts: list[str], uv: str) -> bool:
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    targets = {}
    print("| | Messages | Seconds | CPU seconds | Messages a second | Peak memory | Load |")
    if "rate" in parts:
        small, large = (lyra(folder, count).seconds for count in (size // 10, size))
        targets["at least 2,000 messages a second"] = size / large >= 2000
        targets["ten times the input in twelve times the time"] = large / small <= 12
    if "memory" in parts:
        targets["under 500 MB of memory"] = lyra(folder, LARGE, PADDING).peak_mb < 500
    if "chroma" in parts:
        chroma(folder, size // 10, uv)
    if "chat" in parts:
        print("\n| `/chat` | Turns | p50 ms | p95 ms | Longest ms | Load |")
        export = exports.written(folder, size // 5)
        for way in ("command", "upload"):
            times = running.chatting(export, size // 5, upload=way == "upload")
            for when, seconds in times.items():
                figures = np.percentile(seconds, [50, 95, 100]) * 1000
                row(f"{when} the {way}", len(seconds), *(f"{ms:,.0f}" for ms in figures))
    for label, met in targets.items():
        print(f"{label}: {'met' if met else 'MISSED'}")
    return all(targets.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.imports", description=__doc__)
    parser.add_argument("folder", type=Path, help="where exports are kept between runs")
    parser.add_argument("--size", type=int, default=100_000, help="how many messages")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--uv", default="uv", help="the uv program")
    sys.exit(not main(**vars(parser.parse_args())))
