"""The signals. Each gives every candidate a number; `weights.json` says what that is worth."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lyra.language.kinds.traits import Trait
from lyra.memory.recall.candidates import DAY, TOLD_WITHIN
from lyra.memory.recall.pool import Marks, Pool, Scores

Signal = Callable[[Pool], NDArray[Any]]
SIGNALS: dict[str, Signal] = {}


def signal(function: Signal) -> Signal:
    SIGNALS[function.__name__] = function
    return function


def _z(values: Scores) -> Scores:
    apart = values - values.sum() / len(values)
    # The floor keeps a handful of equally poor candidates from looking far apart.
    return np.asarray(apart / (np.sqrt(apart @ apart / len(apart)) + 0.03))


def _lent(pool: Pool, offset: int) -> Scores:
    return pool.beside(_z(pool.match).clip(0), offset)


def words_around(pool: Pool, *offsets: int) -> Scores:
    """How well the query's words are matched by a message and those neighbours together."""
    window = np.maximum.reduce([pool.likeness, *(pool.beside(pool.likeness, n) for n in offsets)])
    return np.asarray(window @ pool.word_shares)


# What it says


@signal
def keywords(pool: Pool) -> Scores:
    return _z(pool.bm25)


@signal
def coverage(pool: Pool) -> Scores:
    return pool.coverage


@signal
def phrase(pool: Pool) -> Scores:
    """It has two of the query's words side by side."""
    asked = [term for word in pool.query.words for term in word[2]]
    pairs = [f" {first} {second} " for first, second in pairwise(asked)]
    found = np.zeros(pool.size)
    for row in np.flatnonzero((pool.counts > 0).sum(axis=1) > 1):
        held = f" {pool.items[row].terms} "
        found[row] = any(pair in held for pair in pairs)
    return found


@signal
def meaning(pool: Pool) -> Scores:
    return _z(pool.cosine)


@signal
def meaning_in_context(pool: Pool) -> Scores:
    return _z(pool.cosine_in_context)


@signal
def similar_words(pool: Pool) -> Scores:
    return _z(pool.likeness @ pool.word_shares)


@signal
def closest_word(pool: Pool) -> Scores:
    return _z((pool.likeness * np.sqrt(pool.word_shares)).max(axis=1, initial=0))


@signal
def least_matched_word(pool: Pool) -> Scores:
    return _z(pool.likeness.min(axis=1, initial=1))


@signal
def same_area_of_life(pool: Pool) -> Scores:
    """A gluten intolerance bears on restaurants in Rome, though the two texts are not alike."""
    return pool.shared_area


@signal
def stands_out(pool: Pool) -> Scores:
    return np.asarray(_z(pool.match).clip(0) ** 2 / 4)


@signal
def like_the_best(pool: Pool) -> Scores:
    """It is about the same thing as the best matches, perhaps in other words."""
    found = np.zeros(pool.size)
    if pool.profile != "keywords":
        vectors = pool.plain_vectors
        best = np.argsort(-pool.match[pool.embedded])[:5]
        found[pool.embedded] = _z(vectors @ vectors[best].mean(axis=0))
    return found


# What surrounds it


@signal
def words_with_previous(pool: Pool) -> Scores:
    """The query's words are all there once the two messages before are read too."""
    return _z(words_around(pool, -1, -2))


@signal
def words_with_next(pool: Pool) -> Scores:
    return _z(words_around(pool, 1, 2))


@signal
def words_in_session(pool: Pool) -> Scores:
    best = np.zeros((pool.session.max() + 1, pool.likeness.shape[1]))
    np.maximum.at(best, pool.session, pool.likeness)
    return _z(best[pool.session] @ pool.word_shares)


@signal
def answers_a_match(pool: Pool) -> Scores:
    return _lent(pool, -1) * pool.beside(pool.has(Trait.ASKS), -1)


@signal
def answers_a_question(pool: Pool) -> Scores:
    return pool.beside(pool.has(Trait.ASKS), -1)


@signal
def previous(pool: Pool) -> Scores:
    return _lent(pool, -1)


@signal
def two_before(pool: Pool) -> Scores:
    return _lent(pool, -2)


@signal
def following(pool: Pool) -> Scores:
    return _lent(pool, 1)


@signal
def two_after(pool: Pool) -> Scores:
    return _lent(pool, 2)


@signal
def session(pool: Pool) -> Scores:
    best = np.full(pool.session.max() + 1, -np.inf)
    np.maximum.at(best, pool.session, _z(pool.match))
    return np.asarray(best[pool.session])


@signal
def raises_the_topic(pool: Pool) -> Scores:
    """It matches better than all before it in its session: news comes first, then chat about it."""
    order = np.lexsort((pool.position, pool.session))
    lifted = _z(pool.match).clip(0)[order] + 100 * pool.session[order]
    before = np.maximum(np.maximum.accumulate(np.r_[0, lifted[:-1]]), 100 * pool.session[order])
    found = np.empty(pool.size)
    found[order] = (lifted - before).clip(0)
    return found


@signal
def opens_a_session(pool: Pool) -> Marks:
    return pool.position < 2


# Who said it


@signal
def named_speaker(pool: Pool) -> Marks:
    return np.array([item.name in pool.query.speakers for item in pool.items])


@signal
def her_words(pool: Pool) -> Marks:
    return pool.has(Trait.HERS)


@signal
def echo(pool: Pool) -> Marks:
    return pool.has(Trait.ECHO)


# When


@signal
def said_then(pool: Pool) -> Marks:
    start, end = pool.query.period or (np.inf, np.inf)
    return (pool.at >= start) & (pool.at < end)


@signal
def said_soon_after(pool: Pool) -> Marks:
    _, end = pool.query.period or (np.inf, np.inf)
    return (pool.at >= end) & (pool.at < end + TOLD_WITHIN)


@signal
def speaks_of_then(pool: Pool) -> Marks:
    start, end = pool.query.period or (0.0, 0.0)
    spans = [(item.about_from or 0.0, item.about_until or 0.0) for item in pool.items]
    return np.array([first < end and start < last < first + 100 * DAY for first, last in spans])


@signal
def recent(pool: Pool) -> Scores:
    return np.asarray(-np.log1p((pool.query.now - pool.at).clip(0) / (30 * DAY)))


@signal
def gives_a_date(pool: Pool) -> Marks:
    return np.array([item.about_from is not None for item in pool.items])


# What kind of remark it is


@signal
def substance(pool: Pool) -> Scores:
    return np.asarray(np.log1p(pool.length.clip(max=30)))


@signal
def long_winded(pool: Pool) -> Scores:
    return np.asarray(np.log(pool.length.clip(30) / 30))


def _trait(trait: Trait) -> Signal:
    return lambda pool: pool.has(trait)


SIGNALS |= {
    "first_person": _trait(Trait.FIRST_PERSON),
    "about_the_listener": _trait(Trait.SECOND_PERSON),
    "ends_in_a_question": _trait(Trait.ASKS),
    "only_a_question": _trait(Trait.ONLY_ASKS),
    "preference": _trait(Trait.STANCE),
    "event": _trait(Trait.EVENT),
    "time_phrase": _trait(Trait.TIME),
    "number": _trait(Trait.NUMBER),
    "proper_name": _trait(Trait.NAME),
    "change": _trait(Trait.CHANGE),
    "pasted": _trait(Trait.PASTED),
    "reason": _trait(Trait.REASON),
}


def measure(pool: Pool) -> Scores:
    """One row a candidate, one column a signal."""
    return np.array([function(pool) for function in SIGNALS.values()], dtype=float).T
