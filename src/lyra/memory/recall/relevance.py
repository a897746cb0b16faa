"""What the cut-off goes by. Ranking only compares candidates; these say if one is related."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lyra.language.kinds.traits import Trait
from lyra.memory.recall.pool import Pool, Scores
from lyra.memory.recall.signals import said_then, speaks_of_then, words_around


def _rare_words(pool: Pool) -> Scores:
    rarity = np.array(list(pool.found.rarity.values()))
    return np.asarray(np.log1p((pool.counts > 0) @ rarity) / 3)


def _bears_on_it(pool: Pool) -> Scores:
    """From 0 to 2: a like, a dislike or a limit, in the very area of life of the query."""
    same, stance = pool.coverage.copy(), pool.has(Trait.STANCE)
    chosen = stance[pool.embedded]
    if pool.areas and pool.embedding and chosen.any():
        vectors = pool.plain_vectors[chosen]
        same[pool.embedded[chosen]] = pool.areas.same(vectors, pool.embedding.plain)
    return np.asarray(2 * np.sqrt(same) * stance)


CLUES: dict[str, Callable[[Pool], NDArray[Any]]] = {
    "always": lambda pool: np.ones(pool.size),
    # The more there is to choose from, the better the best of it looks by chance.
    "choice": lambda pool: np.full(pool.size, np.log(pool.size) / 5),
    "coverage": lambda pool: pool.coverage,
    "rare_words": _rare_words,
    "cosine": lambda pool: pool.cosine,
    "cosine_in_context": lambda pool: pool.cosine_in_context,
    "best_cosine": lambda pool: np.full(pool.size, pool.cosine.max()),
    "closest_word": lambda pool: pool.likeness.max(axis=1, initial=0),
    "words_around": lambda pool: words_around(pool, -1, -2),
    "same_area_of_life": lambda pool: pool.shared_area,
    "bears_on_it": _bears_on_it,
    "right_day": lambda pool: said_then(pool) | speaks_of_then(pool),
    "first_person": lambda pool: pool.has(Trait.FIRST_PERSON) / 4,
    "preference": lambda pool: pool.has(Trait.STANCE) / 4,
    "only_a_question": lambda pool: pool.has(Trait.ONLY_ASKS) / 4,
    "her_words": lambda pool: pool.has(Trait.HERS) / 4,
}


def clues(pool: Pool) -> Scores:
    """One row a candidate, one column a clue."""
    return np.array([clue(pool) for clue in CLUES.values()], dtype=float).T
