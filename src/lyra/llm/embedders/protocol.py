"""What every embedder takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lyra.errors import LyraError
from lyra.llm.protocol import Status

Vectors = NDArray[np.float32]


class EmbedderUnavailable(LyraError):
    """No vectors can be made just now."""


@dataclass(frozen=True)
class Passage:
    text: str
    before: str = ""  # what it follows or answers
    local_only: bool = False


@dataclass(frozen=True)
class Embedding:
    """Vectors have unit length. Only the built-in embedder gives more than `plain`."""

    plain: Vectors
    in_context: Vectors | None = None  # the text as read after what came before it
    tokens: Vectors | None = None  # one row a token of the text
    starts: Sequence[int] = ()  # where each of those tokens starts


class Embedder(Protocol):
    @property
    def model(self) -> str:
        """Recorded with each vector, since those of two models cannot be compared."""

    @property
    def local(self) -> bool: ...

    def start(self) -> None:
        """Begin to get ready, and return at once."""

    def status(self) -> Status: ...

    async def ready(self) -> None:
        """Raises `EmbedderUnavailable`, after a short wait at most. If not, `model` is final."""

    async def embed(self, passages: Sequence[Passage], *, live: bool) -> list[Embedding]:
        """`live` means that someone is waiting for it."""

    def close(self) -> None: ...


def unit(vectors: NDArray[np.generic]) -> Vectors:
    floats = np.asarray(vectors, dtype=np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", floats, floats))[..., None]
    return np.asarray(floats / np.maximum(lengths, 1e-9), dtype=np.float32)
