"""Score the act step on a set of talk, with the model that the environment names."""

import argparse
import asyncio
import random
from collections import Counter
from pathlib import Path
from time import perf_counter

from benchmarks import casefiles
from benchmarks.act import scoring
from benchmarks.act.playing import player


async def score(given: argparse.Namespace) -> None:
    rows = [row for row in casefiles.rows(given.file) if row.get("language") != "en"]
    rows = [row for row in rows if given.wants in (None, row.get("wants"))]
    random.Random(given.seed).shuffle(rows)
    rows = rows[given.skip :][: given.sample]
    counts, start = Counter[str](), perf_counter()
    async with player(rules=given.rules) as one:
        for row in rows:
            more, right, left = await scoring.scorer(row)(one, row)
            counts.update(more)
            if given.misses and not right:
                print("  ", row, [(made.text, *scoring.told(made)) for made in left], flush=True)
    figures = [
        f"{name[3:]} {counts[name[3:]] / of:.1%} of {of}"
        for name, of in counts.items()
        if name.startswith("of ") and of
    ]
    print(f"{given.file.name}: {', '.join(figures)}; {len(rows)} cases", end=", ")
    print(f"{one.failures} model failures, {perf_counter() - start:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="dialogues, requests or passing remarks (.jsonl)")
    parser.add_argument("--sample", type=int, help="so many cases, after a seeded shuffle")
    parser.add_argument("--skip", type=int, default=0, help="pass over the first, as tuned on")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--wants", help="only the requests with this label")
    parser.add_argument("--rules", action="store_true", help="with no model")
    parser.add_argument("--misses", action="store_true", help="show them")
    asyncio.run(score(parser.parse_args()))


if __name__ == "__main__":
    main()
