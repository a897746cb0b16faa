"""Candidates as arrays, with the measurements that several signals share."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lyra.language.kinds.traits import Trait
from lyra.llm.embedders.protocol import Embedding, Vectors
from lyra.memory.packing import from_bytes, sign_bits, word_vectors
from lyra.memory.recall.areas import Areas
from lyra.memory.recall.candidates import Found
from lyra.memory.recall.query import Query

Scores = NDArray[np.float64]
Marks = NDArray[np.bool_]
USUAL_TERMS = 15  # in a message


class Pool:
    def __init__(
        self, found: Found, query: Query, embedding: Embedding | None, areas: Areas | None
    ) -> None:
        self.found = found
        self.items = found.items
        self.query = query
        self.embedding = embedding
        self.areas = areas
        self.size = len(self.items)
        self.at = np.array([item.at for item in self.items])
        self._traits = np.array([item.traits for item in self.items], dtype=np.int64)
        self.embedded = np.flatnonzero([packed is not None for packed in found.packed])
        self._packed = [packed for packed in found.packed if packed]
        self._shifts: dict[int, NDArray[np.intp]] = {}

    @property
    def profile(self) -> str:
        """Which measurements there are, and so which weights apply."""
        if self.embedding is None or not self._packed:
            return "keywords"
        return "vectors" if self.embedding.tokens is None else "tokens"

    def has(self, trait: Trait) -> Marks:
        return np.asarray(self._traits & trait.value != 0)

    @cached_property
    def length(self) -> Scores:
        return np.array([item.terms.count(" ") + bool(item.terms) for item in self.items], float)

    @cached_property
    def shares(self) -> Scores:
        """Each query term's part of the whole, by rarity."""
        rarity = np.array(list(self.found.rarity.values()))
        return np.asarray(rarity / max(rarity.sum(), 1e-9))

    @cached_property
    def counts(self) -> Scores:
        """How often each candidate holds each query term."""
        column = {term: index for index, term in enumerate(self.found.rarity)}
        counts = np.zeros((self.size, len(column)))
        column |= {term: column[own] for term, own in self.query.stand_ins.items()}
        for row, item in enumerate(self.items):
            held = item.terms.split()
            for term in column.keys() & held:
                counts[row, column[term]] += held.count(term)
        return counts

    @cached_property
    def coverage(self) -> Scores:
        return np.asarray((self.counts > 0) @ self.shares)

    @cached_property
    def bm25(self) -> Scores:
        damping = 1.2 * (0.5 + 0.5 * self.length / USUAL_TERMS)
        return np.asarray((self.counts * 2.2 / (self.counts + damping[:, None])) @ self.shares)

    @cached_property
    def plain_vectors(self) -> Vectors:
        """Of the embedded candidates only."""
        return from_bytes([packed.plain for packed in self._packed])

    @cached_property
    def cosine(self) -> Scores:
        return self._by_vector(lambda: self.plain_vectors)

    @cached_property
    def cosine_in_context(self) -> Scores:
        if self.profile != "tokens":
            return self.cosine
        return self._by_vector(lambda: from_bytes([p.in_context or p.plain for p in self._packed]))

    @cached_property
    def shared_area(self) -> Scores:
        """From 0 to 1: how far each candidate is about the same area of life as the query."""
        shared = 0.3 + 0.6 * self.coverage
        if self.embedding and self.areas and self._packed:
            shared[self.embedded] = self.areas.overlap(self.plain_vectors, self.embedding.plain)
        return shared

    @cached_property
    def word_shares(self) -> Scores:
        rarity = self.found.rarity
        each = np.array([max(rarity.get(t, 0.0) for t in word[2]) for word in self.query.words])
        return np.asarray(each / max(each.sum(), 1e-9))

    @cached_property
    def likeness(self) -> Scores:
        """For each candidate and query word, how like it the candidate's closest word is."""
        column = {term: index for index, term in enumerate(self.found.rarity)}
        columns = [column.get(word[2][0], 0) for word in self.query.words]
        best = np.where(self.counts[:, columns] > 0, 0.6, 0.1)
        asked = None
        if self.embedding and self.profile == "tokens":
            asked = word_vectors(self.embedding, (word[:2] for word in self.query.words))
        blobs = [packed.words or b"" for packed in self._packed]
        if asked is None or not len(asked) or not any(blobs):
            return best
        asked_bits = sign_bits(asked)
        width = asked_bits.shape[1]
        theirs = np.frombuffer(b"".join(blobs), np.uint64).reshape(-1, width).T
        apart = np.zeros((len(asked), theirs.shape[1]), np.uint16)
        for mine, plane in zip(asked_bits.T, theirs, strict=True):
            apart += np.bitwise_count(mine[:, None] ^ plane)
        sizes = np.array([len(blob) // (8 * width) for blob in blobs])
        nearest = np.minimum.reduceat(apart, (sizes.cumsum() - sizes)[sizes > 0], axis=1)
        best[self.embedded[sizes > 0]] = np.cos(nearest.T * (np.pi / asked.shape[1]))
        for index, word in enumerate(self.query.words):
            if word[2][0] in self.query.stand_ins.values():  # another name is as good as the word
                named = self.counts[:, columns[index]] > 0
                best[named, index] = best[named, index].clip(0.6)
        return best

    @cached_property
    def match(self) -> Scores:
        """Words and meaning together: what a neighbour or a session has to lend."""
        if self.profile == "keywords":
            return self.bm25
        return np.asarray(
            (self.bm25 + self.cosine + self.cosine_in_context + self.likeness @ self.word_shares)
            / 3
        )

    @cached_property
    def session(self) -> NDArray[np.intp]:
        numbers: dict[str, int] = {}
        keys = (item.session_id or item.ref for item in self.items)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)

    @cached_property
    def position(self) -> NDArray[np.int64]:
        places = [item.slice if item.position is None else item.position for item in self.items]
        return np.array(places, dtype=np.int64)

    def beside(self, values: NDArray[np.generic], offset: int, missing: float = 0.0) -> Scores:
        """For each candidate, the value of the message `offset` places on, if that is one too."""
        if offset not in self._shifts:
            places = self.session * 2**32 + self.position
            order = np.argsort(places, kind="stable")
            rows = order[np.searchsorted(places[order], places + offset).clip(max=self.size - 1)]
            self._shifts[offset] = np.where(places[rows] == places + offset, rows, self.size)
        padding = np.full((1, *values.shape[1:]), missing)
        return np.asarray(np.concatenate([values, padding])[self._shifts[offset]], dtype=float)

    def alike(self, first: int, second: int) -> float:
        """The cosine of two candidates; without vectors, that of their sets of words."""
        if self.areas and self.found.packed[first] and self.found.packed[second]:
            one, other = self.plain_vectors[np.searchsorted(self.embedded, [first, second])]
            return float(self.areas.scaled(one @ other))
        ours, theirs = (set(self.items[row].terms.split()) for row in (first, second))
        return len(ours & theirs) / math.sqrt(len(ours) * len(theirs) or 1)

    def _by_vector(self, vectors: Callable[[], Vectors]) -> Scores:
        # An item that has no vector yet gets the cosine that its words make likely.
        cosines = 0.15 + 0.55 * self.coverage
        if self.embedding and self.areas and self._packed:
            cosines[self.embedded] = self.areas.scaled(vectors() @ self.embedding.plain)
        return cosines
