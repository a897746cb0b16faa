"""Fit the weights in `lyra/language/moments/weights/`."""

import json
from collections import Counter

import numpy as np

from benchmarks.linear import embedder
from benchmarks.moments import sets
from lyra.language.claims import Embed
from lyra.language.moments.features import excerpt, features
from lyra.language.moments.words import FLAGS, KINDS, MODELS

CUE, WORD, VECTOR = 1.0, 0.5, 3.0  # how freely each sort of weight may grow
PENALTY, STEPS = 0.5, 600
BALANCE = 0.5  # how far a rare flag's cases are weighted up: 0 not at all, 1 to half of the total


def solve(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Softmax over the kinds and a logistic for each flag, by accelerated gradient descent."""
    kinds = len(KINDS)
    emphasis = np.where(labels, (1 / labels.mean(axis=0) - 1) ** BALANCE, 1.0)
    emphasis[:, :kinds] = 1.0
    weights = ahead = np.zeros((rows.shape[1], labels.shape[1]))
    rate = 2 / np.linalg.norm(rows, 2) ** 2
    for step in range(STEPS):
        p = np.exp(rows @ ahead)
        p /= np.hstack([p[:, :kinds].sum(axis=1, keepdims=True).repeat(kinds, 1), 1 + p[:, kinds:]])
        moved = ahead - rate * (rows.T @ ((p - labels) * emphasis) + PENALTY * ahead)
        weights, ahead = moved, moved + step / (step + 3) * (moved - weights)
    return weights


def fit(cases: list[sets.Case], embed: Embed | None) -> list[dict[str, object]]:
    texts = [excerpt(case.text) for case in cases]
    each = [features(text) for text in texts]
    names = sorted(name for name, n in Counter(f for fs in each for f in fs).items() if n > 1)
    scales = np.array([CUE if name.startswith("<") else WORD for name in names])
    named = np.array([[name in has for name in names] for has in each]) * scales
    vectors = embed(texts) * VECTOR if embed else np.zeros((len(cases), 0))
    labels = np.array([[x in case.labels for x in (*KINDS, *FLAGS)] for case in cases], dtype=float)
    weights = solve(np.hstack([np.ones((len(cases), 1)), named, vectors]), labels)
    return [
        {
            "bias": round(column[0], 3),
            "features": {
                name: round(weight, 2)
                for name, weight in zip(names, column[1:][: len(names)] * scales, strict=True)
                if abs(weight) >= 0.02
            },
            "vector": (column[1 + len(names) :] * VECTOR).round(2).tolist(),
        }
        for column in weights.T
    ]


def main() -> None:
    cases = sets.own(aside=False)
    fits = zip(MODELS.values(), fit(cases, None), fit(cases, embedder()), strict=True)
    for model, plain, embedded in fits:
        both = {"plain": plain, "embedded": embedded}
        model.path.write_text(json.dumps(both) + "\n", encoding="utf-8")
    print(f"Fitted to {len(cases)} cases")


if __name__ == "__main__":
    main()
