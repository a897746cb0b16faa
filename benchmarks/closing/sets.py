"""Cases for closing reminders."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.casefiles import rows, sections
from lyra.language.claims import Embed
from lyra.language.commitments import notice

CASES = Path(__file__).with_name("cases")
NOW = datetime(2026, 3, 4, 10, tzinfo=UTC)


class Case(NamedTuple):
    kind: str
    title: str
    message: str

    @property
    def closed(self) -> bool:
        return self.kind in ("done", "cancelled")


def cases(path: Path, embed: Embed | None = None) -> list[Case]:
    """A JSONL line has `kind`, the request `first`, and the later message `then`."""
    if path.suffix != ".jsonl":
        return [Case(kind, title, one) for kind, (title, *said) in sections(path) for one in said]
    return [Case(row["kind"], _title(row["first"], embed), row["then"]) for row in rows(path)]


def _title(request: str, embed: Embed | None) -> str:
    found = notice(request, NOW, embed).commitments
    return found[0].text if found else ""
