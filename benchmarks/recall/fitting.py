"""Fitting the ranker's weights and its cut-off. Both losses are convex, so Newton's method does."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.recall.trials import SMALL, Trial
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
RELEVANCE = {"any": 0.2, "by_date": 0.1} | dict.fromkeys(
    ("lookup", "request", "personal", "impersonal", "remark", "hers", "follow_up"), 3
)
# Our cases are few, and the only ones in which a user talks to Lyra.
WEIGHTS = {"own": 2.0, SMALL: 1.0}
# Of each set's evidence in the top ten, the share that each half of the cut-off lets through.
KEPT_RELATED, KEPT_BEHIND = 0.975, 0.99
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
            weight = WEIGHTS.get(trial.data_set, 1.0)
            found.append(Example(trial, measure(pool), clues(pool), evidence, weight))
    return found


def fit(cases: list[Example]) -> Weights:
    # Among ten messages nearly any weights find the answer, so those teach only the cut-off.
    answerable = [e for e in cases if e.evidence.any() and e.trial.data_set != SMALL]
    ranking = _newton(RANKING, len(SIGNALS), [(e, e.signals, _listwise(e)) for e in answerable])

    # The cut-off learns to tell evidence from the best hits of queries that have none.
    rows, behind = [], defaultdict(list)
    for case in cases:
        if "small_talk" in case.trial.pool.query.kinds:
            continue  # cut by rule
        scores = case.signals @ (case.kinds(RANKING) @ ranking)
        top = np.argsort(-scores)[:10]
        if case.trial.question.evidence:
            top = top[case.evidence[top] > 0]
            behind[case.trial.data_set] += list(scores.max() - scores[top])
        rows.append((case, case.clues[top], _logistic(case, case.evidence[top])))
    relevance = _newton(RELEVANCE, len(CLUES), rows)
    related = defaultdict(list)
    for case, x, _ in rows:
        # A remark can do without a memory, where a question cannot.
        if case.evidence.any() and case.trial.question.category != "remark":
            related[case.trial.data_set] += list(x @ (case.kinds(RELEVANCE) @ relevance))
    return Weights(
        _table(RANKING, SIGNALS, ranking),
        _table(RELEVANCE, CLUES, relevance),
        round(min(float(np.quantile(each, 1 - KEPT_RELATED)) for each in related.values()), 3),
        round(max(float(np.quantile(each, KEPT_BEHIND)) for each in behind.values() if each), 3),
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
    weight = case.weight
    if case.trial.question.category == "untold":
        weight *= 0.3  # it looks just like a question that has an answer, which must not be cut
    elif case.trial.question.evidence and case.trial.data_set in WEIGHTS:
        weight *= 3

    def derivatives(x, scores):
        p = 1 / (1 + np.exp(-scores))
        return weight * (p - labels) @ x, weight * (x.T * (p * (1 - p))) @ x

    return derivatives


def _newton(penalties: dict, width: int, rows: list) -> np.ndarray:
    penalty = np.repeat(list(penalties.values()), width)
    weights = np.zeros(len(penalty))
    by_kinds = defaultdict(list)
    for case, x, derivatives in rows:
        by_kinds[tuple(case.kinds(penalties))].append((x, derivatives))
    for step in STEPS:
        gradient, hessian = penalty * weights, np.diag(penalty).astype(float)
        for kinds, alike in by_kinds.items():
            summed = kinds @ weights.reshape(-1, width)
            first, second = zip(*(derive(x, x @ summed) for x, derive in alike), strict=True)
            own = np.flatnonzero(np.repeat(kinds, width))
            count = len(own) // width
            gradient[own] += np.tile(sum(first), count)
            hessian[np.ix_(own, own)] += np.tile(sum(second), (count, count))
        weights -= step * np.linalg.solve(hessian, gradient)
    return weights.reshape(-1, width)


def _table(kinds, names, weights: np.ndarray) -> dict:
    return {
        kind: {name: round(w, 3) for name, w in zip(names, row, strict=True) if abs(w) >= 0.001}
        for kind, row in zip(kinds, weights.tolist(), strict=True)
    }
