"""From candidates to hits: a weighted sum of signals, with weights that follow the query's kind."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from lyra.language.traits import Trait
from lyra.memory.recall.hits import Memory
from lyra.memory.recall.pool import Pool, Scores
from lyra.memory.recall.relevance import CLUES, clues
from lyra.memory.recall.signals import SIGNALS, measure

SHOWN_SHARE = 0.01  # a signal that adds less is left out of `why`
RIVALS = 10  # how far down the list conflicting remarks are put in order
RESTATED, CHANGED = 0.7, 0.35  # cosines: the same remark again; or near it, and says "now"
Table = Mapping[str, Mapping[str, float]]  # kind of query -> name -> weight


@dataclass(frozen=True)
class Weights:
    ranking: Table
    relevance: Table
    least_relevance: float  # the cut-off
    most_behind: float  # a hit this far below the best is cut too


@cache
def fitted() -> Mapping[str, Weights]:
    """By profile. `python -m benchmarks.recall.fit` writes the file."""
    stored: dict[str, Any] = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return {profile: Weights(**weights) for profile, weights in stored.items()}


def _summed(table: Table, kinds: Collection[str], names: Collection[str]) -> Scores:
    rows = [table[kind] for kind in ("any", *kinds) if kind in table]
    return np.array([sum(row.get(name, 0.0) for row in rows) for name in names])


def rank(pool: Pool, weights: Weights, limit: int, kinds: Collection[str] | None) -> list[Memory]:
    if not pool.size:
        return []
    query = pool.query
    shares = measure(pool) * _summed(weights.ranking, query.kinds, SIGNALS)
    scores = shares.sum(axis=1)
    rows = _distinct(pool, np.lexsort((-pool.at, -scores)).tolist(), max(limit, RIVALS), kinds)

    related = clues(pool) @ _summed(weights.relevance, query.kinds, CLUES)
    relevant = (related >= weights.least_relevance) & (scores >= scores.max() - weights.most_behind)
    relevant &= bool(query.words or query.period)  # "hi" and "thanks" are about nothing
    lifts = _lift_newer(pool, rows[:RIVALS], scores) if query.kinds & {"present", "request"} else {}

    memories = []
    for row in rows:
        parts = zip(SIGNALS, shares[row].tolist(), strict=True)
        why = {name: share for name, share in parts if abs(share) >= SHOWN_SHARE}
        score, wanted = float(scores[row]), bool(relevant[row])
        if row in lifts:
            older, why["newer_than_a_rival"] = lifts[row]
            score, wanted = score + lifts[row][1], wanted or bool(relevant[older])
        why = dict(sorted(why.items(), key=lambda part: -abs(part[1])))
        memories.append(Memory(pool.items[row], score, why, wanted))
    return sorted(memories, key=lambda memory: -memory.score)[:limit]


def _distinct(pool: Pool, rows: list[int], limit: int, kinds: Collection[str] | None) -> list[int]:
    """One hit a message, and one for words that were said many times."""
    seen: set[str | int] = set()
    kept: list[int] = []
    for row in rows:
        item = pool.items[row]
        # A bare "yes" means something else each time.
        marks: set[str | int] = {item.ref, item.twin} if pool.length[row] > 1 else {item.ref}
        if not marks & seen and (not kinds or item.kind in kinds):
            seen |= marks
            kept.append(row)
            if len(kept) == limit:
                break
    return kept


def _lift_newer(pool: Pool, rows: list[int], scores: Scores) -> dict[int, tuple[int, float]]:
    """For each remark that may replace one ranked above it: that one, and what it takes to pass."""
    told = [row for row in rows if not pool.items[row].traits & (Trait.HERS | Trait.ONLY_ASKS)]
    lifts: dict[int, tuple[int, float]] = {}
    in_order = sorted(told, key=lambda row: (pool.at[row], pool.items[row].id))
    for index, row in enumerate(in_order):
        item = pool.items[row]
        needed = CHANGED if item.traits & Trait.CHANGE else RESTATED
        to_pass = {
            older: scores[older] + lifts.get(older, (0, 0.0))[1] - scores[row] + SHOWN_SHARE
            for older in in_order[:index]
            if pool.items[older].name == item.name and pool.alike(row, older) >= needed
        }
        rival = max(to_pass, key=to_pass.__getitem__, default=None)
        if rival is not None and to_pass[rival] > SHOWN_SHARE / 2:
            lifts[row] = rival, float(to_pass[rival])
    return lifts
