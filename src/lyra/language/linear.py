"""A small classifier: weights for named features and, if there is one, for an embedding."""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Linear:
    """Its file has one fit with the embedder and one without; `benchmarks.linear` writes it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def _fits(self) -> Any:
        return json.loads(self.path.read_text(encoding="utf-8"))

    def knows(self, word: str) -> bool:
        return word in self._fits["plain"]["features"]

    def odds(self, features: Iterable[str], vector: NDArray[np.float32] | None) -> float:
        """The logarithm of the odds."""
        fit = self._fits["plain" if vector is None else "embedded"]
        named = sum(fit["features"].get(feature, 0.0) for feature in set(features))
        return float(fit["bias"] + named + (0 if vector is None else vector @ fit["vector"]))
