"""Turning text into vectors."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lyra.errors import LyraError
from lyra.llm.protocol import Status

Vectors = NDArray[np.float32]


class EmbedderUnavailable(LyraError):
    """No vectors can be made just now."""


class Embedder(Protocol):
    @property
    def model(self) -> str:
        """Recorded with each vector, since those of two models cannot be compared."""

    def start(self) -> None:
        """Begin to get ready, and return at once."""

    def status(self) -> Status: ...

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text."""

    def close(self) -> None: ...


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)
