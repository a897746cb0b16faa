"""An account's items in memory, as arrays: a copy that follows the database.

It holds only what picking candidates needs: 24 bytes an item, and the vectors if the database
cannot search them.
"""

import threading
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from lyra.language.kinds.traits import Trait
from lyra.llm.embedders.protocol import Vectors
from lyra.memory.recall.nearness import Ids, InDatabase, InMemory, Mask, grown
from lyra.store.engines.base import VectorSearch
from lyra.store.index import search, vectors
from lyra.store.index.items import SCOPED

KINDS = ("message", "fact", "note", "document", SCOPED)
_ROW = np.dtype(
    [("id", "i8"), ("twin", "i8"), ("traits", "i4"), ("kind", "i1")]
    + [(flag, "?") for flag in ("alive", "seen", "usual")]
)
_SECONDARY = Trait.HERS | Trait.ONLY_ASKS


class Catalog:
    """Hold `lock` while using it."""

    def __init__(self, account_id: int, model: str, database: VectorSearch | None) -> None:
        self.lock = threading.Lock()
        self.names: frozenset[str] = frozenset()
        self.count = 0  # of living items
        self.unembedded = 0
        self.usual_unembedded = 0  # those of them that a search of all kinds may return
        self.version = search.Version(0, 0, 0)
        self.account_id = account_id
        self.model = model
        self._size = 0
        self._columns: dict[str, NDArray[Any]] = {n: np.zeros(0, _ROW[n]) for n in _ROW.names or ()}
        self._near = InDatabase(database, account_id, model) if database else InMemory()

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
        held, after = isinstance(self._near, InMemory), self.version.last_vector
        for batch in vectors.since(db, self.account_id, self.model, after, whole=held):
            self._add_vectors(batch)
        if now.removals != self.version.removals and last:
            self["alive"][:] = np.isin(self["id"], search.all_ids(db, self.account_id))
            self["seen"][~self["alive"]] = False
        self.count = int(self["alive"].sum())
        self.unembedded = self.count - int(self["seen"].sum())
        self.usual_unembedded = int((self["alive"] & self["usual"] & ~self["seen"]).sum())
        self.version = now

    def allowed(self, kinds: Collection[str] | None, among: Sequence[int] | None) -> Mask:
        """The rows that a search may return. A fact gives way to the message that says it."""
        if among is not None:
            return np.isin(self["id"], among)
        if not kinds:
            return self["usual"]
        of_kind = np.isin(self["kind"], [KINDS.index(kind) for kind in kinds])
        return of_kind & self["usual"] if "message" in kinds else of_kind

    def nearest(self, db: Connection, query: Vectors, allowed: Mask, *, exact: bool = False) -> Ids:
        """Ids by cosine, best first."""
        return self._near.nearest(db, query, self["id"], self["seen"] & allowed, exact)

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
            self._columns[name] = column = grown(column, self._size)
            column[start : self._size] = new.get(name, name == "alive")
        self.names |= {n for n, kind in zip(names, kinds, strict=True) if n and kind != SCOPED}

    def _add_vectors(self, batch: Sequence[Sequence[Any]]) -> None:
        if not self._size:
            return
        # On PostgreSQL a vector can be newer than the items read a moment before.
        ids = np.array([row[1] for row in batch])
        rows = np.searchsorted(self["id"], ids).clip(max=self._size - 1)
        known = self["id"][rows] == ids
        if isinstance(self._near, InMemory):
            self._near.add(batch, rows, known)
        self["seen"][rows[known]] = True
