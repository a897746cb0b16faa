"""Embeddings as bytes: int8 for a whole text, and one sign bit a dimension for each word."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from lyra.language.text.terms import words
from lyra.llm.embedders.protocol import Embedding, Vectors, unit
from lyra.store.index.vectors import Packed

Bits = NDArray[np.uint64]


def to_int8(vectors: Vectors) -> NDArray[np.int8]:
    peak = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-9)
    return np.asarray(np.round(vectors * (127 / peak)), dtype=np.int8)


def from_bytes(blobs: Sequence[bytes]) -> Vectors:
    return unit(np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1))


def sign_bits(vectors: NDArray[np.float32] | NDArray[np.int8]) -> Bits:
    packed = np.packbits(vectors > 0, axis=-1)
    return np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)


def word_vectors(embedding: Embedding, spans: Iterable[tuple[int, int]]) -> Vectors | None:
    """One row for each span of the text: the sum of its tokens, or zeros if it was cut off."""
    if embedding.tokens is None:
        return None
    edges = [[bisect_left(embedding.starts, edge) for edge in span] for span in spans]
    rows = [embedding.tokens[first:last].sum(axis=0) for first, last in edges]
    return np.array(rows, dtype=np.float32).reshape(len(rows), len(embedding.plain))


def pack(text: str, embedding: Embedding) -> Packed:
    each = word_vectors(embedding, ((start, end) for start, end, _ in words(text)))
    return Packed(
        to_int8(embedding.plain).tobytes(),
        None if embedding.in_context is None else to_int8(embedding.in_context).tobytes(),
        None if each is None else sign_bits(each[each.any(axis=1)]).tobytes(),
    )
