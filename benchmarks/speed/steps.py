"""Where a recall's time goes: `python -m benchmarks.speed.steps DATA FOLDER FILLER`."""

import argparse
import asyncio
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.recall import sets
from benchmarks.speed import stores
from benchmarks.speed.__main__ import in_process
from lyra.llm.embedders.minilm import _Encoder
from lyra.memory import recall
from lyra.memory.recall.candidates import Effort
from lyra.memory.recall.catalog import Catalog
from lyra.store.engines.sqlite import SQLite
from lyra.store.index import search

STEPS = (
    (Catalog, "follow"),
    (recall, "read_query"),
    (_Encoder, "encode"),
    (SQLite, "term_counts"),
    (SQLite, "match"),
    (search, "between"),
    (Catalog, "nearest"),
    (Catalog, "pick"),
    (search, "neighbours"),
    (search, "fetch"),
    (recall, "rank"),
)


def main(data: Path, folder: Path, size: int) -> None:
    conversations = sets.load(data)
    home = stores.built(folder, conversations, size)
    searches: list[dict[str, float]] = [defaultdict(float)]

    def timed(name, function):
        def run(*args, **kwargs):
            if name == "follow":  # the first step
                searches.append(defaultdict(float))
            started = time.perf_counter()
            result = function(*args, **kwargs)
            searches[-1][name] += time.perf_counter() - started
            return result

        return run

    with ExitStack() as stack:
        for owner, name in STEPS:
            stack.enter_context(patch.object(owner, name, timed(name, getattr(owner, name))))
        totals, _ = asyncio.run(in_process(home, conversations, Effort()))
    times = {name: [s[name] for s in searches[-len(totals) :]] for _, name in STEPS}
    times |= {"the rest": totals - np.sum(list(times.values()), axis=0), "all": totals}
    print(f"Load {stores.load()}. Milliseconds: mean, p50, p95")
    for name, seconds in times.items():
        figures = np.r_[np.mean(seconds), np.percentile(seconds, [50, 95])] * 1000
        print(f"{name:12}", *(f"{figure:7.2f}" for figure in figures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="conversations in LoCoMo's format")
    parser.add_argument("folder", type=Path, help="where stores are kept")
    parser.add_argument("size", type=int, help="how many other messages")
    main(**vars(parser.parse_args()))
