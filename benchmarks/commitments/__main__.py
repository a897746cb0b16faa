"""Score commitments on our own cases and on the files given, with and without the embedder."""

import argparse
from pathlib import Path
from time import perf_counter
from typing import Any

from benchmarks import casefiles
from benchmarks.commitments import sets
from benchmarks.linear import embedder
from lyra.language.claims import Embed
from lyra.language.commitments import Commitment, notice


def told(made: Commitment) -> tuple[str | None, str | None, bool]:
    when = made.when
    if not (when and when.date):
        return None, None, False
    return when.date.isoformat(), f"{when.time:%H:%M}" if when.time else None, bool(when.rrule)


def right(made: Commitment, expected: dict[str, Any]) -> bool:
    if not any(word.lower() in made.text.lower() for word in expected["about"]):
        return False
    date, time, repeats = told(made)
    return "date" not in expected or (
        date == expected["date"]
        and expected["time"] in (None, time)
        and (repeats == expected["repeats"] or made.kind == "birthday")
    )


def passing(path: Path, embed: Embed | None, misses: bool) -> str:
    good = made = wanted = 0
    cases = list(sets.cases(path))
    for case in cases:
        found = notice(case.text, case.now, embed).commitments
        hits = min(len(found), sum(any(right(c, each) for c in found) for each in case.expect))
        good, made, wanted = good + hits, made + len(found), wanted + len(case.expect)
        if misses and not hits == len(found) == len(case.expect):
            print(f"   [{case.kind}] {case.text!r}", [(c.text, *told(c)) for c in found])
    return (
        f"precision {good / max(made, 1):.1%} of {made}, recall {good / wanted:.1%} of {wanted}; "
        f"{len(cases)} messages"
    )


def requests(path: Path, embed: Embed | None, misses: bool) -> str:
    rows = casefiles.rows(path)
    wrong = [r for r in rows if notice(r["text"], sets.NOW, embed).wants_reminder != r["reminder"]]
    if misses:
        print(*(f"   {row}" for row in wrong), sep="\n")
    return f"{1 - len(wrong) / len(rows):.1%} of {len(rows)}"


def chat(path: Path, embed: Embed | None, misses: bool) -> str:
    said, start = sets.chat(path), perf_counter()
    made = [each for text in said for each in notice(text, sets.NOW, embed).commitments]
    each_ms = (perf_counter() - start) / len(said) * 1000
    if misses:
        print(*(f"   {each.text!r} from {each.quote[:120]!r}" for each in made), sep="\n")
    return f"{len(made)} reminders from {len(said)} messages, {each_ms:.1f} ms a message"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="cases (.jsonl) or chats (.json)")
    parser.add_argument("--misses", action="store_true", help="show them, but not set-aside ones")
    given = parser.parse_args()
    aside = sets.CASES / "aside.txt"
    for label, embed in (("embedder", embedder()), ("words alone", None)):
        for path in (*given.files, sets.CASES / "own.txt", aside):
            measure = chat if path.suffix == ".json" else passing
            if path.suffix == ".jsonl" and "reminder" in casefiles.rows(path)[0]:
                measure = requests
            misses = given.misses and path != aside and embed is not None
            print(f"{path.name}, {label}: {measure(path, embed, misses)}")


if __name__ == "__main__":
    main()
