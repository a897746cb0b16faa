"""Cases for the date grammar, and whether it passes them.

In `cases/`, a line `@ NOW ZONE` sets the clock, and any other is `text | expected`. Expected is `-`
for nothing, or occasions joined by ` + `: `past`, `problem`, or `DATE [TIME] [RRULE]`, where a
date in the clock's own year leaves the year out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.casefiles import rows
from lyra.language.dates import When, dates

CASES = Path(__file__).parent / "cases"


@dataclass(frozen=True)
class Case:
    text: str
    now: datetime
    expected: str
    first_only: bool = False

    def found(self) -> str:
        whens = dates(self.text, self.now)[: 1 if self.first_only else None]
        return " + ".join(_shown(when, self.now) for when in whens) or "-"


def _shown(when: When, now: datetime) -> str:
    if when.problem or when.past:
        return "problem" if when.problem else "past"
    parts = [str(when.date), when.time and f"{when.time:%H:%M}", when.rrule]
    return " ".join(filter(None, parts)).removeprefix(f"{now.year}-")


def own(name: str) -> Iterator[Case]:
    for block in f"\n{(CASES / f'{name}.txt').read_text('utf-8')}".split("\n@ ")[1:]:
        clock, *lines = block.splitlines()
        moment, zone = clock.split()
        now = datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone))
        for line in lines:
            text, expected = line.split(" | ")
            yield Case(text, now, expected)


def public(path: Path) -> Iterator[Case]:
    """JSON lines of `text`, `now` (in UTC), `date` and `time`."""
    for row in rows(path):
        now = datetime.fromisoformat(row["now"]).replace(tzinfo=UTC)
        expected = f"{row['date']} {row['time'] or ''}".strip().removeprefix(f"{now.year}-")
        yield Case(row["text"], now, expected, first_only=True)
