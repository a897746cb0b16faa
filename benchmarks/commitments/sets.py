"""Cases for commitments.

In our own files a line is a message, and ^ marks a word that the title of a commitment must hold.
After a bar, each commitment may have its day (of March, MM-DD, or - for none), its time, and * if
it repeats. All are said at NOW.
"""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from benchmarks.casefiles import rows, sections

CASES = Path(__file__).with_name("cases")
NOW = datetime(2026, 3, 11, 8, 20, tzinfo=ZoneInfo("America/Chicago"))  # a Wednesday


class Case(NamedTuple):
    kind: str
    text: str
    now: datetime
    expect: list[dict[str, Any]]  # about, and perhaps date, time and repeats


def cases(path: Path) -> Iterator[Case]:
    if path.suffix == ".jsonl":
        for row in rows(path):
            now = datetime.fromisoformat(row["now"]).astimezone(ZoneInfo(row["tz"]))
            yield Case(row["kind"], row["text"], now, row["expect"])
        return
    for kind, (text, *whens) in sections(path):
        expect = [{"about": [word]} for word in re.findall(r"\^(\w+)", text)]
        for each, when in zip(expect, whens, strict=False):
            each |= _when(when)
        yield Case(kind, text.replace("^", "").replace("\\n", "\n"), NOW, expect)


def _when(written: str) -> dict[str, Any]:
    day, *rest = written.split()
    date = None if day == "-" else f"2026-{day}" if "-" in day else f"2026-03-{day:0>2}"
    time = next((part for part in rest if ":" in part), None)
    return {"date": date, "time": time, "repeats": "*" in rest}


def chat(path: Path) -> list[str]:
    """What people say in a set in LoCoMo's format."""
    return [
        message["text"]
        for person in json.loads(path.read_text(encoding="utf-8-sig"))
        for session in person["conversation"].values()
        if isinstance(session, list)
        for message in session
        if message["speaker"] != "assistant"
    ]
