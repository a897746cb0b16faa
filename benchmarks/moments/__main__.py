"""How often the kind, tilt and urgency of a message are read rightly."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.linear import embedder
from benchmarks.moments import sets
from lyra.language.claims import Embed
from lyra.language.moments import read


def measure(cases: list[sets.Case], embed: Embed | None, misses: bool) -> str:
    right: Counter[str] = Counter()
    alarms: Counter[tuple[bool, bool]] = Counter()
    for text, labels in cases:
        moment = read(text, embed)
        marks = {
            "kind": moment.kind in labels,
            "tilt": (moment.tilt >= 0.5) == ("tilt" in labels),
            "urgency": (moment.urgency >= 0.5) == ("urgent" in labels),
        }
        marks["all three"] = all(marks.values())
        right.update(marks)
        alarms["distress" in labels, moment.distress] += 1
        if misses and not (marks["all three"] and moment.distress == ("distress" in labels)):
            print("   ", text, sorted(labels), moment)
    shares = ", ".join(f"{name} {n / len(cases):.1%}" for name, n in right.items())
    found, missed, false = alarms[True, True], alarms[True, False], alarms[False, True]
    return f"{shares} of {len(cases)}; distress {found} of {found + missed}, {false} false"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="more cases, as JSONL")
    parser.add_argument("--misses", action="store_true", help="show them, but not those set aside")
    args = parser.parse_args()
    named = {"fitted": sets.own(aside=False), "aside": sets.own(aside=True)}
    named["later"] = sets.from_text(sets.LATER)
    embed = embedder()
    for name, cases in (named | {p.name: sets.from_jsonl(p) for p in args.paths}).items():
        print(f"{name}: {measure(cases, embed, args.misses and name not in ('aside', 'later'))}")
        print(f"  without the embedder: {measure(cases, None, False)}")


if __name__ == "__main__":
    main()
