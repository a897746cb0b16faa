"""Finding what was said: BM25 and cosine, added as z-scores."""

import asyncio
import heapq
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

import numpy as np
from sqlalchemy import func, select

from lyra.language.terms import terms
from lyra.llm.embedder import Embedder, EmbedderUnavailable, Vectors
from lyra.memory.vector_index import VectorIndex
from lyra.store import Store, items, schema
from lyra.store.accounts import Account
from lyra.store.items import Item

CANDIDATES = 100
MAX_QUERY_CHARS = 2000


@dataclass(frozen=True)
class Memory:
    item: Item
    score: float
    why: Mapping[str, float]  # each signal's share of the score
    relevant: bool = True  # worth a place in a prompt

    def shown(self, tz: tzinfo) -> dict[str, Any]:
        """The public shape of a hit."""
        item = self.item
        return {
            "kind": item.kind,
            "text": item.text,
            "score": round(self.score, 4),
            "at": datetime.fromtimestamp(item.at, tz),
            "session_id": item.session_id,
            "position": item.position,
            "role": item.role,
            "name": item.name,
            "why": {signal: round(share, 4) for signal, share in self.why.items()},
        }


@dataclass(frozen=True)
class Recalled:
    memories: list[Memory]
    degraded: str | None = None


class Recall:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder
        self._indexes: dict[int, VectorIndex] = {}

    async def search(
        self, account: Account, query: str, limit: int, *, without: Collection[str] = ()
    ) -> Recalled:
        """Best first, one hit a message. `without` holds ids of messages to pass over."""
        query = query[:MAX_QUERY_CHARS]
        try:
            vector, degraded = (await self._embedder.embed([query]))[0], None
        except EmbedderUnavailable as error:
            vector, degraded = None, str(error)
        best: dict[str, Memory] = {}
        for memory in await asyncio.to_thread(self._rank, account, query, vector):
            if memory.item.ref not in without:
                best.setdefault(memory.item.ref, memory)
        return Recalled(list(best.values())[:limit], degraded)

    def _rank(self, account: Account, query: str, vector: Vectors | None) -> list[Memory]:
        index = self._indexes.setdefault(account.id, VectorIndex(account.id, self._embedder.model))
        asked, engine = sorted(set(terms(query))), self._store.engine
        with self._store.read() as db:
            total = db.scalar(select(func.count()).where(schema.items.c.account_id == account.id))
            counts = engine.term_counts(db, account.id, asked)
            rarity = {t: math.log(1 + ((total or 0) + 0.5) / (n + 0.5)) for t, n in counts.items()}
            cosines = {} if vector is None else index.cosines(db, vector)
            ids = heapq.nlargest(CANDIDATES, cosines, key=cosines.__getitem__)
            ids += engine.match(db, account.id, rarity, CANDIDATES) if rarity else []
            found = items.fetch(db, account.id, ids)
        if not found:
            return []
        words = [_bm25(item.terms.split(), rarity) for item in found]
        meaning = [cosines.get(item.id, 0.0) for item in found]
        signals = {"words": _z(words), "meaning": _z(meaning)}
        memories = []
        for i, item in enumerate(found):
            why = {name: values[i] for name, values in signals.items()}
            shared = len(set(asked) & set(item.terms.split()))
            relevant = meaning[i] > 0.35 or shared > len(asked) / 2
            memories.append(Memory(item, sum(why.values()), why, relevant))
        return sorted(memories, key=lambda memory: (-memory.score, -memory.item.at))


def _bm25(held: list[str], rarity: Mapping[str, float]) -> float:
    damping = 1.2 * (0.25 + 0.75 * len(held) / 15)
    return sum(w * (n := held.count(term)) * 2.2 / (n + damping) for term, w in rarity.items())


def _z(values: list[float]) -> list[float]:
    array = np.array(values)
    return [float(v) for v in (array - array.mean()) / (array.std() + 1e-9)]
