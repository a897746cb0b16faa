"""Finding the items nearest to a query: in this process's memory, or by asking the database."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from lyra.llm.embedders.protocol import Vectors, unit
from lyra.memory.packing import from_bytes, sign_bits, to_int8
from lyra.store.engines.base import VectorSearch

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
RESCORED = 1500  # how many of the nearest by sign bits get a real cosine
ENOUGH = 240  # if a filter leaves fewer of HNSW's answers, every allowed vector is compared
_BLOCK = 256  # so many vectors stay in the processor's cache as floats


class InMemory:
    """A row for each of the catalog's: about 430 bytes an item with the built-in embedder."""

    def __init__(self) -> None:
        self._vectors = np.zeros((0, 0), np.int8)
        self._bits = np.zeros((0, 0), np.uint64)  # a row for each 64 dimensions, to scan quickly
        self._centre = np.zeros(0, np.float32)

    def add(self, batch: Sequence[Sequence[Any]], rows: NDArray[np.intp], known: Mask) -> None:
        """`batch` is from `vectors.since`. Those that are `known` belong at their `rows`."""
        # One vector to search by, halfway between the two readings of the text.
        both = from_bytes([r[2] for r in batch]) + from_bytes([r[3] or r[2] for r in batch])
        if not self._centre.size:
            # Some models keep all vectors in a narrow cone, where signs alone would tell little.
            self._centre = both.sum(axis=0) / 2 / (len(both) + 20)
            self._vectors = np.zeros((0, both.shape[1]), np.int8)
            self._bits = np.zeros((-(-both.shape[1] // 64), 0), np.uint64)
        self._make_room(int(rows.max()) + 1)
        self._vectors[rows[known]] = to_int8(both[known])
        self._bits[:, rows[known]] = sign_bits(unit(both[known]) - self._centre).T

    def nearest(self, db: Connection, query: Vectors, ids: Ids, usable: Mask, exact: bool) -> Ids:
        """In a large store, only the nearest by sign bits."""
        if self._vectors.shape[1] != len(query):
            return np.zeros(0, np.int64)
        if exact or np.count_nonzero(usable) <= RESCORED:
            rows = np.flatnonzero(usable)
        else:
            self._make_room(len(ids))
            apart = np.zeros(len(ids), np.uint16)
            asked = sign_bits((query - self._centre)[None])[0]
            for plane, word in zip(self._bits, asked, strict=True):
                apart += np.bitwise_count(plane[: len(ids)] ^ word)
            apart[~usable] = np.iinfo(np.uint16).max
            rows = np.argpartition(apart, RESCORED)[:RESCORED]
        cosines = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _BLOCK):
            near = self._vectors[rows[start : start + _BLOCK]].astype(np.float32)
            # Not `@`: it can wake BLAS threads, which spin on after the search is over.
            lengths = np.sqrt(np.einsum("ij,ij->i", near, near)).clip(1e-9)
            cosines[start : start + _BLOCK] = np.einsum("ij,j->i", near, query) / lengths
        return ids[rows[np.argsort(-cosines)]]

    def _make_room(self, size: int) -> None:
        if len(self._vectors) < size:
            self._vectors = grown(self._vectors, size)
            self._bits = np.ascontiguousarray(grown(self._bits.T, size).T)


class InDatabase:
    """Holds no vectors."""

    def __init__(self, search: VectorSearch, account_id: int, model: str) -> None:
        self._search = search
        self._account_id = account_id
        self._model = model

    def nearest(self, db: Connection, query: Vectors, ids: Ids, usable: Mask, exact: bool) -> Ids:
        allowed, asked = ids[usable], query.tolist()
        if not len(allowed):
            return allowed
        if not exact and len(allowed) > self._search.exact_up_to:
            near = np.array(self._search.approximate(db, self._account_id, self._model, asked))
            rows = np.searchsorted(allowed, near).clip(max=len(allowed) - 1)
            kept: Ids = allowed[rows[allowed[rows] == near]]
            if len(kept) >= ENOUGH:
                return kept
        return np.array(self._search.exact(db, self._model, asked, allowed.tolist()), np.int64)


def grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    if len(array) >= size:
        return array
    larger = np.zeros((size + size // 4, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
