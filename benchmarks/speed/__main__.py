"""Times recall beside Chroma and mem0, and checks the targets. Stores are built when missing."""

import argparse
import asyncio
import json
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.recall import sets
from benchmarks.speed import peers, serving, stores
from lyra.memory.recall.candidates import Effort

UNPRUNED = Effort(exact=True, postings=10**9)
PARTS = ("server", "peers", "large", "pruning")
TIMED = 200  # questions; recall is scored on them all


async def in_process(
    home: Path, conversations: list[sets.Conversation], effort: Effort, most: int | None = TIMED
) -> tuple[list[float], float]:
    """Seconds for each question, and the percentage of evidence in the top 10."""
    asked = [(question, c.now) for c in conversations for question in c.questions]
    # In their own order, neighbouring questions would find their pages already read.
    np.random.default_rng(0).shuffle(asked)
    seconds, shares = [], []
    async with sets.open_app(home).running() as app:
        await app.settle(60)
        for question, now in [asked[-1], *asked[:most]]:
            started = time.perf_counter()
            found = await app.recall.search(app.owner, question.text, 10, now=now, effort=effort)
            seconds.append(time.perf_counter() - started)
            if found.degraded:
                raise SystemExit(f"Recall was degraded: {found.degraded}")
            places = {(m.item.session_id, m.item.position) for m in found.memories}
            shares.append(len(places.intersection(question.evidence)) / len(question.evidence))
    return seconds[1:], 100 * float(np.mean(shares[1:]))  # the first warms it up


def row(label: str, seconds: list[float], note: str = "") -> float:
    p50, p95 = np.percentile(seconds, [50, 95]) * 1000
    cells = [label, len(seconds), f"{p50:.1f}", f"{p95:.1f}", stores.load(), note]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return p50


def main(args: argparse.Namespace) -> bool:
    conversations = sets.load(args.data)
    queries = [question.text for c in conversations for question in c.questions]
    np.random.default_rng(0).shuffle(queries)
    queries = queries[:TIMED]
    homes = {size: stores.built(args.folder, conversations, size) for size in (0, args.size)}
    if "large" in args.parts:
        large = 10 * args.size
        homes[large] = stores.built(args.folder, conversations, large, quick=True)
    for size in filter(None, homes):
        print(f"Built at {size:,}:", json.loads((homes[size] / "built.json").read_bytes()))

    def lyra(size: int) -> float:
        seconds, _ = asyncio.run(in_process(homes[size], conversations, Effort()))
        return row(f"Lyra in process, {size:,}", seconds)

    def recall(size: int, effort: Effort, label: str) -> float:
        seconds, share = asyncio.run(in_process(homes[size], conversations, effort, None))
        row(f"Lyra {label}, {size:,}", seconds, f"recall@10 {share:.1f}")
        return share

    def served(size: int) -> tuple[float, float]:
        run = serving.measure(homes[size], queries)
        note = f"peak {run.peak_bytes / 1e6:.0f} MB, first result after {run.first_result:.1f} s"
        return row(f"Lyra over HTTP, {size:,}", run.seconds, note), run.peak_bytes / 1e6

    print(
        "\n| What, and other messages | Queries | p50 ms | p95 ms | Load | |\n" + "|---" * 6 + "|"
    )
    p50 = lyra(args.size)
    targets: list[tuple[str, float, float | None]] = []
    if "server" in args.parts:
        targets.append(("server's peak MB", served(args.size)[1], 600))
    if "peers" in args.parts:
        python, folder = peers.environment(args.folder, args.uv), peers.corpus(homes[args.size])
        times = peers.measure(python, "chroma", folder, queries)
        times |= peers.measure(python, "mem0", folder, queries[:10])
        for key, label, most in (
            ("chroma", "Chroma", 2),
            ("chroma_lean", "Chroma with Lyra's encoder", None),
            ("mem0", "mem0", 1 / 20),
        ):
            theirs = row(f"{label}, {args.size:,}", times[key])
            targets.append((f"p50 over that of {label}", p50 / theirs, most))
    if "large" in args.parts:
        targets.append(("p50 at ten times the size", lyra(10 * args.size) / p50, 8))
        if "server" in args.parts:
            served(10 * args.size)
    if "pruning" in args.parts:
        lost = recall(args.size, UNPRUNED, "unpruned") - recall(args.size, Effort(), "pruned")
        targets.append(("points of recall lost to pruning", lost, 1))
        recall(0, Effort(), "pruned")

    print()
    for label, value, most in targets:
        verdict = f" (at most {most}: {'met' if value <= most else 'MISSED'})" if most else ""
        print(f"{label}: {value:.3g}{verdict}")
    return all(value <= most for _, value, most in targets if most)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="conversations in LoCoMo's format")
    parser.add_argument("folder", type=Path, help="where stores are kept between runs")
    parser.add_argument("--size", type=int, default=100_000, help="how many other messages")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--uv", default="uv", help="the uv program")
    sys.exit(not main(parser.parse_args()))
