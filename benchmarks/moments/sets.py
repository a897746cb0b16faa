"""The cases: model-labelled. A line "# KIND FLAG..." labels the lines under it."""

import zlib
from pathlib import Path
from typing import NamedTuple

from benchmarks.casefiles import rows

CASES = Path(__file__).with_name("cases")
LATER = Path(__file__).with_name("later.txt")  # written after the cues, and never fitted


class Case(NamedTuple):
    text: str
    labels: frozenset[str]  # its kind, and any of tilt, urgent, distress, glad and hurt


def own(*, aside: bool) -> list[Case]:
    """One case in five, chosen by a hash, is set aside and never fitted."""
    every = [case for path in sorted(CASES.glob("*.txt")) for case in from_text(path)]
    return [case for case in every if (zlib.crc32(case.text.encode()) % 5 == 0) == aside]


def from_text(path: Path) -> list[Case]:
    cases, labels = [], frozenset[str]()
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            labels = frozenset(line.split()[1:])
        elif line:
            cases.append(Case(line, labels))
    return cases


def from_jsonl(path: Path) -> list[Case]:
    """Lines of `{text, kind, tilt, urgent}`."""
    return [
        Case(row["text"], frozenset([row["kind"], *(f for f in ("tilt", "urgent") if row[f])]))
        for row in rows(path)
    ]
