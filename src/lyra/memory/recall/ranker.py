"""From candidates to hits: a weighted sum of signals, with weights that follow the query's kind."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from lyra.language.kinds.traits import Trait
from lyra.memory.recall.hits import Memory
from lyra.memory.recall.pool import Pool, Scores
from lyra.memory.recall.relevance import CLUES, clues
from lyra.memory.recall.signals import SIGNALS, measure

SHOWN_SHARE = 0.01  # a signal that adds less is left out of `why`
RIVALS = 10  # how far down the list conflicting remarks are put in order
RESTATED, CHANGED = 0.7, 0.38  # cosines: the same remark again; or near it, and says "now"
MOST_LIFT = 4.0  # a remark further behind than this is about something else
LITERAL = 8.0  # added to the score of a hit that has all the bare words searched for
FAVOUR = 2.0  # for the project at hand: it settles a near tie, and hides no clear answer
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


def rank(
    pool: Pool,
    weights: Weights,
    limit: int,
    kinds: Collection[str] | None,
    favoured: Collection[str] = (),
    worth: Mapping[str, float] | None = None,
) -> list[Memory]:
    if not pool.size:
        return []
    query = pool.query
    shares = measure(pool) * _summed(weights.ranking, query.kinds, SIGNALS)
    scores = shares.sum(axis=1)
    complete = pool.coverage > 0.99
    found = clues(pool)
    clue = dict(zip(CLUES, found.T, strict=True))
    related = found @ _summed(weights.relevance, query.kinds, CLUES)
    relevant = complete | (related >= weights.least_relevance)
    if "request" in query.kinds:  # advice must heed an allergy, however unlike the two texts are
        relevant |= clue["bears_on_it"] >= 1
    if "by_date" in query.kinds and not query.speakers:
        relevant &= clue["right_day"] > 0
    relevant &= scores >= scores.max() - weights.most_behind

    # An embedder makes little of a rare name or another script, so bare words are taken literally.
    literal = complete & ({"lookup", "remark"} <= query.kinds)
    theirs = np.array([item.ref in favoured for item in pool.items])
    rated = [(worth or {}).get(item.ref, 0.0) for item in pool.items]
    shares = np.column_stack([shares, LITERAL * literal, FAVOUR * theirs, rated])
    scores = shares.sum(axis=1)
    relevant |= literal
    relevant &= bool(query.words or query.period) and "small_talk" not in query.kinds

    rows = _distinct(pool, np.lexsort((-pool.at, -scores)).tolist(), max(limit, RIVALS), kinds)
    lifts = (
        _lift_newer(pool, rows[:RIVALS], scores, theirs.tolist())
        if query.kinds & {"present", "request"}
        else {}
    )

    memories = []
    for row in rows:
        parts = zip(
            (*SIGNALS, "has_every_word", "project_at_hand", "your_ratings"),
            shares[row].tolist(),
            strict=True,
        )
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


def _lift_newer(
    pool: Pool, rows: list[int], scores: Scores, favoured: list[bool]
) -> dict[int, tuple[int, float]]:
    """For each remark that may replace one ranked above it: that one, and what it takes to pass."""
    told = [row for row in rows if not pool.items[row].traits & (Trait.HERS | Trait.ONLY_ASKS)]
    lifts: dict[int, tuple[int, float]] = {}
    in_order = sorted(told, key=lambda row: (pool.at[row], pool.items[row].id))
    for index, row in enumerate(in_order):
        to_pass = {
            older: scores[older] + lifts.get(older, (0, 0.0))[1] - scores[row] + SHOWN_SHARE
            for older in in_order[:index]
            if favoured[row] >= favoured[older]  # news of another project replaces nothing here
            and _may_replace(pool, row, older, scores[older] - scores[row])
        }
        rival = max(to_pass, key=to_pass.__getitem__, default=None)
        if rival is not None and to_pass[rival] > SHOWN_SHARE / 2:
            lifts[row] = rival, float(to_pass[rival])
    return lifts


def _may_replace(pool: Pool, newer: int, older: int, behind: float) -> bool:
    if behind > MOST_LIFT or pool.items[newer].name != pool.items[older].name:
        return False
    alike = pool.alike(newer, older)
    if not pool.items[newer].traits & Trait.CHANGE:
        return alike >= RESTATED
    # The more nearly the two tie as answers, the less alike they need to be.
    needed = CHANGED - 0.04 * (MOST_LIFT - max(behind, 0))
    return alike >= needed or bool(pool.counts[newer] @ pool.counts[older])  # or on a word asked
