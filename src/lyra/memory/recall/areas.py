"""Areas of life, as the embedder in use sees them. `areas.json` describes each in a few phrases.

The phrases also put any embedder's cosines on one scale, so one set of weights serves them all.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np

from lyra.llm.embedders.protocol import Embedder, Passage, Vectors, unit

# The built-in embedder's mean cosine between phrases of different areas, and of the same area.
UNRELATED, RELATED = 0.17, 0.42
SOFTNESS = 0.05  # on that scale; lower puts a text more firmly in a single area


@dataclass(frozen=True)
class Areas:
    centres: Vectors
    unrelated: float
    related: float

    @classmethod
    async def seen_by(cls, embedder: Embedder) -> Self:
        described = json.loads(files(__package__).joinpath("areas.json").read_bytes())
        area = np.array([n for n, phrases in enumerate(described.values()) for _ in phrases])
        passages = [Passage(phrase) for phrases in described.values() for phrase in phrases]
        vectors = np.array([e.plain for e in await embedder.embed(passages, live=True)])
        cosines, same = vectors @ vectors.T, area[:, None] == area
        return cls(
            unit(np.array([vectors[area == n].sum(axis=0) for n in range(len(described))])),
            float(cosines[~same].mean()),
            float(cosines[same & ~np.eye(len(area), dtype=bool)].mean()),
        )

    def scaled(self, cosines: Vectors) -> Vectors:
        # Bounded, or a model that hardly tells the areas apart would have its noise magnified.
        stretch = min((RELATED - UNRELATED) / max(self.related - self.unrelated, 1e-3), 8.0)
        return np.asarray(UNRELATED + (cosines - self.unrelated) * stretch, dtype=np.float32)

    def overlap(self, vectors: Vectors, query: Vectors) -> Vectors:
        return np.sqrt(self._shares(vectors)) @ np.sqrt(self._shares(query))

    def same(self, vectors: Vectors, query: Vectors) -> Vectors:
        """Unlike `overlap`, low for two texts that both belong nowhere in particular."""
        return np.asarray(self._shares(vectors) @ self._shares(query))

    def _shares(self, vectors: Vectors) -> Vectors:
        # A vector at a time: one large product would wake BLAS threads, which then spin.
        nearness = self.scaled((self.centres @ vectors[..., None])[..., 0]) / SOFTNESS
        odds = np.exp(nearness - nearness.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
