"""Cases for facts."""

import json
from pathlib import Path
from typing import NamedTuple

from benchmarks.casefiles import rows, sections

CASES = Path(__file__).with_name("cases")


class Case(NamedTuple):
    kind: str
    says: list[str]
    current: list[str]
    gone: list[str]


def cases(path: Path) -> list[Case]:
    if path.suffix == ".jsonl":
        return [Case(*(row[name] for name in Case._fields)) for row in rows(path)]
    found = []
    for kind, (says, *lists) in sections(path):
        current, gone = ([w for w in words.split(", ") if w] for words in [*lists, ""][:2])
        found.append(Case(kind, says.replace("\\n", "\n").split(" >> "), current, gone))
    return found


def chat(path: Path) -> tuple[list[str], list[str]]:
    """The user's stated preferences in a set in LoCoMo's format, and their other messages."""
    stated, other = [], []
    for person in json.loads(path.read_text(encoding="utf-8-sig")):
        evidence = {said for question in person["qa"] for said in question["evidence"]}
        for session in person["conversation"].values():
            for message in session if isinstance(session, list) else ():
                if message["speaker"] == "user":
                    (stated if message["dia_id"] in evidence else other).append(message["text"])
    return stated, other
