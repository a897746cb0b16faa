"""Fitting the ranker's weights and its cut-off. Both losses are convex, so Newton's method does."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.recall.trials import Trial
from lyra.memory.recall.ranker import Weights
from lyra.memory.recall.relevance import CLUES, clues
from lyra.memory.recall.signals import SIGNALS, measure

# A query's weights are the sum of those of its kinds. The higher a kind's penalty, the closer it
# stays to the others; kinds with few examples would otherwise learn them by heart.
RANKING = {
    "any": 1,
    "lookup": 2,
    "request": 2,
    "by_date": 0.5,
    "hers": 0.3,
    "present": 5,
    "when": 10,
    "how_many": 10,
    "why": 10,
}
RELEVANCE = {"any": 0.02, "lookup": 0.1, "request": 0.1, "by_date": 0.1}
OWN_WEIGHT = 2.0  # our cases are few, and the only ones in which a user talks to Lyra
KEPT = 0.97  # of the evidence in the top ten, the share that each half of the cut-off lets through
STEPS = (0.15, 0.3, 0.6, 1, 1, 1, 1, 1, 1)


@dataclass
class Example:
    trial: Trial
    signals: np.ndarray
    clues: np.ndarray
    evidence: np.ndarray  # 1 for each candidate that is evidence
    weight: float

    def kinds(self, table: dict) -> np.ndarray:
        return np.array([k == "any" or k in self.trial.pool.query.kinds for k in table], float)


def examples(trials: list[Trial]) -> list[Example]:
    found = []
    for trial in trials:
        if pool := trial.pool if trial.pool.size else None:
            places = [(item.session_id, item.position) for item in pool.items]
            evidence = np.array([place in trial.question.evidence for place in places], float)
            weight = OWN_WEIGHT if trial.data_set == "own" else 1.0
            found.append(Example(trial, measure(pool), clues(pool), evidence, weight))
    return found


def fit(cases: list[Example]) -> Weights:
    answerable = [case for case in cases if case.evidence.any()]
    ranking = _newton(RANKING, len(SIGNALS), [(e, e.signals, _listwise(e)) for e in answerable])

    # The cut-off learns to tell evidence from the best hits of queries that have none.
    rows, behind = [], []
    for case in cases:
        scores = case.signals @ (case.kinds(RANKING) @ ranking)
        top = np.argsort(-scores)[:10]
        if case.trial.question.evidence:
            top = top[case.evidence[top] > 0]
            behind += list(scores.max() - scores[top])
        rows.append((case, case.clues[top], _logistic(case, case.evidence[top])))
    relevance = _newton(RELEVANCE, len(CLUES), rows)
    of_evidence = [
        x @ (case.kinds(RELEVANCE) @ relevance) for case, x, _ in rows if case.evidence.any()
    ]
    return Weights(
        _table(RANKING, SIGNALS, ranking),
        _table(RELEVANCE, CLUES, relevance),
        round(float(np.quantile(np.concatenate(of_evidence), 1 - KEPT)), 3),
        round(float(np.quantile(behind, KEPT)), 3),
    )


def _listwise(case: Example):
    """The gradient and Hessian of a softmax loss over one query's candidates."""

    def derivatives(x, scores):
        p = np.exp(scores - scores.max())
        p /= p.sum()
        mean = p @ x
        wanted = case.evidence @ x / case.evidence.sum()
        return case.weight * (mean - wanted), case.weight * ((x.T * p) @ x - np.outer(mean, mean))

    return derivatives


def _logistic(case: Example, labels):
    def derivatives(x, scores):
        p = 1 / (1 + np.exp(-scores))
        return case.weight * (p - labels) @ x, case.weight * (x.T * (p * (1 - p))) @ x

    return derivatives


def _newton(penalties: dict, width: int, rows: list) -> np.ndarray:
    penalty = np.repeat(list(penalties.values()), width)
    weights = np.zeros(len(penalty))
    for step in STEPS:
        sums = defaultdict(lambda: [0.0, 0.0])
        for case, x, derivatives in rows:
            kinds = case.kinds(penalties)
            parts = derivatives(x, x @ (kinds @ weights.reshape(-1, width)))
            sums[tuple(kinds)] = [a + b for a, b in zip(sums[tuple(kinds)], parts, strict=True)]
        gradient = penalty * weights + sum(np.kron(k, g) for k, (g, _) in sums.items())
        hessian = np.diag(penalty) + sum(np.kron(np.outer(k, k), h) for k, (_, h) in sums.items())
        weights -= step * np.linalg.solve(hessian, gradient)
    return weights.reshape(-1, width)


def _table(kinds, names, weights: np.ndarray) -> dict:
    return {
        kind: {name: round(w, 3) for name, w in zip(names, row, strict=True) if abs(w) >= 0.001}
        for kind, row in zip(kinds, weights.tolist(), strict=True)
    }
