"""An account's items in memory, as arrays: a copy that follows the database.

It holds only what picking candidates needs: about 460 bytes an item with the built-in embedder.
"""

import threading
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from lyra.language.traits import Trait
from lyra.llm.embedder import Vectors, unit
from lyra.memory.packing import from_bytes, sign_bits, to_int8
from lyra.store import search, vectors
from lyra.store.items import SCOPED

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
KINDS = ("message", "fact", "note", "document", SCOPED)
RESCORED = 1500  # how many of the nearest by sign bits get a real cosine
_BLOCK = 256  # so many vectors stay in the processor's cache as floats
_ROW = np.dtype(
    [("id", "i8"), ("twin", "i8"), ("traits", "i4"), ("kind", "i1")]
    + [(flag, "?") for flag in ("alive", "seen", "usual")]
)
_SECONDARY = Trait.HERS | Trait.ONLY_ASKS


class Catalog:
    """Hold `lock` while using it."""

    def __init__(self, account_id: int, model: str) -> None:
        self.lock = threading.Lock()
        self.names: frozenset[str] = frozenset()
        self.count = 0  # of living items
        self.unembedded = 0
        self.version = search.Version(0, 0, 0)
        self.account_id = account_id
        self.model = model
        self._size = 0
        self._columns: dict[str, NDArray[Any]] = {n: np.zeros(0, _ROW[n]) for n in _ROW.names or ()}
        self._vectors = np.zeros((0, 0), np.int8)
        self._bits = np.zeros((0, 0), np.uint64)  # a row for each 64 dimensions, to scan quickly
        self._centre = np.zeros(0, np.float32)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self._size]

    def follow(self, db: Connection) -> None:
        """Take in what any process has written since the last call."""
        now = search.version(db, self.account_id)
        if now == self.version:
            return
        last = int(self["id"][-1]) if self._size else 0
        for rows in search.items_after(db, self.account_id, max(last, self.version.last_item)):
            self._add(rows)
        for batch in vectors.since(db, self.account_id, self.model, self.version.last_vector):
            self._add_vectors(batch)
        if now.removals != self.version.removals and last:
            self["alive"][:] = np.isin(self["id"], search.all_ids(db, self.account_id))
            self["seen"][~self["alive"]] = False
        self.count = int(self["alive"].sum())
        self.unembedded = self.count - int(self["seen"].sum())
        self.version = now

    def allowed(self, kinds: Collection[str] | None, among: Sequence[int] | None) -> Mask:
        """The rows that a search may return. A fact gives way to the message that says it."""
        if among is not None:
            return np.isin(self["id"], among)
        if not kinds:
            return self["usual"]
        of_kind = np.isin(self["kind"], [KINDS.index(kind) for kind in kinds])
        return of_kind & self["usual"] if "message" in kinds else of_kind

    def nearest(self, query: Vectors, allowed: Mask, *, exact: bool = False) -> Ids:
        """Ids by cosine, best first. In a large store, only the nearest by sign bits."""
        if self._vectors.shape[1] != len(query):
            return np.zeros(0, np.int64)
        usable = self["seen"] & allowed
        if exact or np.count_nonzero(usable) <= RESCORED:
            rows = np.flatnonzero(usable)
        else:
            apart = np.zeros(self._size, np.uint16)
            asked = sign_bits((query - self._centre)[None])[0]
            for plane, word in zip(self._bits, asked, strict=True):
                apart += np.bitwise_count(plane[: self._size] ^ word)
            apart[~usable] = np.iinfo(np.uint16).max
            rows = np.argpartition(apart, RESCORED)[:RESCORED]
        cosines = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _BLOCK):
            near = self._vectors[rows[start : start + _BLOCK]].astype(np.float32)
            # Not `@`: it can wake BLAS threads, which spin on after the search is over.
            lengths = np.sqrt(np.einsum("ij,ij->i", near, near)).clip(1e-9)
            cosines[start : start + _BLOCK] = np.einsum("ij,j->i", near, query) / lengths
        ids: Ids = self["id"][rows[np.argsort(-cosines)]]
        return ids

    def pick(
        self, ranked: Sequence[int] | Ids, most: int, secondary: int, allowed: Mask
    ) -> list[int]:
        """The first `most` statements of the user's, and `secondary` questions or words of hers.

        They are counted apart, and repeats once, so that neither can crowd out an answer.
        """
        if not self._size:
            return []
        rows = self._rows(ranked)
        rows = rows[allowed[rows]]
        newest_first = np.argsort(-rows)
        _, firsts = np.unique(self["twin"][rows[newest_first]], return_index=True)
        rows = rows[np.sort(newest_first[firsts])]
        lesser = (self["traits"][rows] & _SECONDARY.value) != 0
        kept = np.where(lesser, lesser.cumsum() <= secondary, (~lesser).cumsum() <= most)
        picked: list[int] = self["id"][rows[kept]].tolist()
        return picked

    def _rows(self, ids: Sequence[int] | Ids) -> NDArray[np.intp]:
        rows = np.searchsorted(self["id"], ids).clip(max=self._size - 1)
        found: NDArray[np.intp] = rows[(self["id"][rows] == ids) & self["alive"][rows]]
        return found

    def _add(self, rows: Sequence[Sequence[Any]]) -> None:
        ids, traits, twins, kinds, names = zip(*rows, strict=True)
        start, self._size = self._size, self._size + len(rows)
        new = {"id": ids, "traits": traits, "twin": twins, "kind": [*map(KINDS.index, kinds)]}
        new["usual"] = [
            kind != SCOPED and not bits & Trait.QUOTED.value
            for kind, bits in zip(kinds, traits, strict=True)
        ]
        for name, column in self._columns.items():
            self._columns[name] = column = _grown(column, self._size)
            column[start : self._size] = new.get(name, name == "alive")
        self.names |= {n for n, kind in zip(names, kinds, strict=True) if n and kind != SCOPED}
        if self._centre.size:
            self._make_room(self._centre.size)

    def _add_vectors(self, batch: Sequence[Sequence[Any]]) -> None:
        if not self._size:
            return
        # On PostgreSQL a vector can be newer than the items read a moment before.
        ids = np.array([row[1] for row in batch])
        rows = np.searchsorted(self["id"], ids).clip(max=self._size - 1)
        known = self["id"][rows] == ids
        # One vector to search by, halfway between the two readings of the text.
        both = from_bytes([r[2] for r in batch]) + from_bytes([r[3] or r[2] for r in batch])
        if not self._centre.size:
            # Some models keep all vectors in a narrow cone, where signs alone would tell little.
            self._centre = both.sum(axis=0) / 2 / (len(both) + 20)
        self._make_room(both.shape[1])
        self._vectors[rows[known]] = to_int8(both[known])
        self._bits[:, rows[known]] = sign_bits(unit(both[known]) - self._centre).T
        self["seen"][rows[known]] = True

    def _make_room(self, dimensions: int) -> None:
        if not self._vectors.size:
            self._vectors = np.zeros((0, dimensions), np.int8)
            self._bits = np.zeros((-(-dimensions // 64), 0), np.uint64)
        if len(self._vectors) < self._size:
            self._vectors = _grown(self._vectors, self._size)
            self._bits = np.ascontiguousarray(_grown(self._bits.T, self._size).T)


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    if len(array) >= size:
        return array
    larger = np.zeros((size + size // 4, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
