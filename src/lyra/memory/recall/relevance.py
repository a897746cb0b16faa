"""What the cut-off goes by. Ranking only compares candidates; these say if one is related."""

import numpy as np

from lyra.language.traits import Trait
from lyra.memory.recall.pool import Pool, Scores
from lyra.memory.recall.signals import said_then, speaks_of_then, words_around

CLUES = (
    "always",
    "coverage",
    "rare_words",
    "cosine",
    "cosine_in_context",
    "words_around",
    "same_area_of_life",
    "right_day",
    "first_person",
    "preference",
)


def clues(pool: Pool) -> Scores:
    """One row a candidate, one column for each of `CLUES`."""
    columns = [
        np.ones(pool.size),
        pool.coverage,
        np.log1p((pool.counts > 0) @ np.array(list(pool.found.rarity.values()))) / 3,
        pool.cosine,
        pool.cosine_in_context,
        words_around(pool, -1, -2),
        pool.shared_area,
        said_then(pool) | speaks_of_then(pool),
        pool.has(Trait.FIRST_PERSON) / 4,
        pool.has(Trait.STANCE) / 4,
    ]
    return np.array(columns, dtype=float).T
