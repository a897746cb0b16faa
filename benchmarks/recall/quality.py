"""Recall@10 and the cut-off: with the shipped weights, and with each conversation left out."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from statistics import mean

from benchmarks.recall import fitting, trials
from benchmarks.recall.trials import Trial
from lyra.memory.recall.ranker import Weights, fitted, rank

UNANSWERABLE = {
    "nothing": "unrelated queries",
    "news": "remarks on something new",
    "untold": "questions on things never told",
}


def marks(trial: Trial, weights: Weights) -> dict[str, float]:
    """One question's results, by the row of the report that they count towards."""
    hits = rank(trial.pool, weights, 10, None)
    places = [(hit.item.session_id, hit.item.position) for hit in hits]
    passed = {place for place, hit in zip(places, hits, strict=True) if hit.relevant}
    evidence, name, category = trial.question.evidence, trial.data_set, trial.question.category
    if not evidence:
        return {f"cut-off: {UNANSWERABLE[category]} that recall nothing, {name}": not passed}
    found = set(evidence) & set(places)
    rows = {f"recall@10 {name}": len(found) / len(evidence)}
    if name == "own":
        rows[f"recall@10 own, {category}"] = len(found) / len(evidence)
        rows["evidence first, own"] = bool(places) and places[0] in evidence
        rows["cut-off: places in the top ten that pass, own"] = len(passed) / 10
    if category == "current" and name == "own":
        newer, older = (places.index(p) if p in places else 10 for p in evidence[:2])
        rows["newer remark before the older, own"] = newer < older
    if found:
        rows[f"cut-off: found evidence that passes, {name}"] = len(found & passed) / len(found)
    return rows


def left_out(all_trials: list[Trial]) -> dict[str, Weights]:
    """For each conversation, weights fitted on all the others."""
    examples = fitting.examples(all_trials)
    return {
        name: fitting.fit([e for e in examples if e.trial.conversation != name])
        for name in dict.fromkeys(trial.conversation for trial in all_trials)
    }


def report(by_profile: dict[str, list[Trial]], shipped: Mapping[str, Weights]) -> None:
    table = defaultdict(lambda: defaultdict(list))
    for profile, all_trials in by_profile.items():
        unseen = left_out(all_trials)
        for trial in all_trials:
            both = {"fitted": shipped[profile], "left out": unseen[trial.conversation]}
            for column, weights in both.items():
                for row, value in marks(trial, weights).items():
                    table[row][f"{profile}, {column}"].append(value)
    columns = [f"{p}, {c}" for p in by_profile for c in ("fitted", "left out")]
    print("| % | n | " + " | ".join(columns) + " |")
    for row, cells in sorted(table.items()):
        figures = " | ".join(f"{100 * mean(cells[column] or [0]):.1f}" for column in columns)
        print(f"| {row} | {len(cells[columns[0]])} | {figures} |")


if __name__ == "__main__":
    given = trials.arguments(__doc__)
    report(asyncio.run(trials.gather(given.files, given.stores)), fitted())
