"""Fitting the weights of a `lyra.language.linear.Linear`, and the embedder to do it with."""

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from lyra.language.claims import Embed
from lyra.language.linear import Linear
from lyra.llm.embedders.minilm import MiniLM
from lyra.llm.embedders.protocol import Vectors
from lyra.settings import load_settings

# A feature's scale sets how freely its weight may grow under one common penalty.
CUE, WORD, VECTOR = 1.0, 0.6, 3.0
PENALTY = 1.0
Features = Callable[[str], Sequence[str]]


def embedder() -> Embed:
    model = MiniLM(load_settings(os.environ).cache)
    while not (encode := model.at_hand()):
        if model.status().state == "unavailable":
            raise SystemExit(model.status())
        time.sleep(0.2)

    @cache
    def vector(text: str) -> Vectors:
        return encode([text])[0]

    return lambda texts: np.stack([vector(text) for text in texts])


def refit(
    model: Linear, labelled: dict[str, bool], features: Features, vector: float = VECTOR
) -> None:
    """Features that start with "<" are cues; the others are words."""
    fits = {
        "plain": _fit(labelled, features, None, vector),
        "embedded": _fit(labelled, features, embedder(), vector),
    }
    model.path.write_text(json.dumps(fits) + "\n", encoding="utf-8")


def _logistic(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    weights = np.zeros(rows.shape[1])
    for _ in range(10):  # Newton's method
        p = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (p * (1 - p))) @ rows + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (p - labels) + PENALTY * weights)
    return weights


def _fit(
    labelled: dict[str, bool], features: Features, embed: Embed | None, scale: float
) -> dict[str, object]:
    each = [set(features(said)) for said in labelled]
    names = sorted(name for name, n in Counter(f for fs in each for f in fs).items() if n > 2)
    scales = np.array([CUE if name.startswith("<") else WORD for name in names])
    rows = np.array([[name in has for name in names] for has in each]) * scales
    vectors = embed(list(labelled)) * scale if embed else np.zeros((len(rows), 0))
    rows = np.hstack([np.ones((len(rows), 1)), rows, vectors])
    labels = np.array(list(labelled.values()), dtype=float)
    folds = np.arange(len(rows)) % 5
    right = sum(
        (
            (rows[folds == k] @ _logistic(rows[folds != k], labels[folds != k]) > 0)
            == labels[folds == k]
        ).sum()
        for k in range(5)
    )
    label = "With the embedder" if embed else "Without it"
    print(f"{label}: {right / len(rows):.1%} of {len(rows)}, five-fold")
    bias, named, vector = np.split(_logistic(rows, labels), [1, 1 + len(names)])
    return {
        "bias": round(bias[0], 3),
        "features": dict(zip(names, (named * scales).round(3).tolist(), strict=True)),
        "vector": (vector * scale).round(3).tolist(),
    }
