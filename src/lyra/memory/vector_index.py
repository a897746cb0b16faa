"""An account's vectors in memory: a copy that follows the database."""

import threading

import numpy as np
from sqlalchemy import Connection

from lyra.llm.embedder import Vectors, unit
from lyra.store import vectors


def pack(vector: Vectors) -> bytes:
    return np.round(vector * (127 / max(np.abs(vector).max(), 1e-9))).astype(np.int8).tobytes()


class VectorIndex:
    def __init__(self, account_id: int, model: str) -> None:
        self._account_id = account_id
        self._model = model
        self._serial = 0
        self._ids: list[int] = []
        self._blocks: list[Vectors] = []
        self._lock = threading.Lock()

    def cosines(self, db: Connection, query: Vectors) -> dict[int, float]:
        with self._lock:
            for rows in vectors.since(db, self._account_id, self._model, self._serial):
                self._serial = rows[-1][0]
                self._ids += [row[1] for row in rows]
                packed = np.frombuffer(b"".join(row[2] for row in rows), np.int8)
                self._blocks.append(unit(packed.reshape(len(rows), -1).astype(np.float32)))
            if not self._ids:
                return {}
            self._blocks = [np.concatenate(self._blocks)]
            return dict(zip(self._ids, (self._blocks[0] @ query).tolist(), strict=True))
