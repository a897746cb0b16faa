"""Whether something said in passing is a commitment of the writer's, and of what kind."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lyra.language.commitments.shapes import Commitment, Kind
from lyra.language.commitments.signs import (
    AGAINST,
    APPOINTMENT,
    AROUND,
    BIRTHDAY,
    CUES,
    DEADLINE,
    FOR,
    OWED,
)
from lyra.language.commitments.titles import substance
from lyra.language.linear import Linear

MODEL = Linear(Path(__file__).with_name("weights.json"))


class Candidate(NamedTuple):
    commitment: Commitment
    said: str  # its clause, with THEDAY in the place of the date
    before: str
    after: str
    question: bool


def features(candidate: Candidate) -> list[str]:
    when, said = candidate.commitment.when, candidate.said
    shape = "undated" if not when else "repeats" if when.rrule else "dated"
    cues = [name for name, pattern in CUES.items() if pattern.search(said)]
    today = when and re.search(r"today|tonight|this (?:morn|after|even)", when.text, re.I)
    marks = {
        shape: True,
        "time": when and when.time,
        "time only": when and not when.dated,
        "today": today,
        "vague": when and re.search(r"(?:this|next|the) (?:week|month|year)", when.text, re.I),
        "day of month": when
        and re.search(r"\d(?:st|nd|rd|th)|\d [A-Za-z]{3}|[a-z] \d+$", when.text),
        "question": candidate.question,
        "thin": substance(said.replace("THEDAY", "")) < 2,
        "wordy": len(said.split()) > 16,
        "about the day": re.match(r"THEDAY(?:'?s| is| was| are| were| has)\b", said),
        "due": {"deadline", "chore"} <= {*cues} or re.search(r"\bdue\b", said),
        "my event": re.search(r"\b(?:my|our) ", said, re.I)
        and {"appointment", "birthday"} & {*cues}
        and "other" not in cues,
        "i do": re.search(
            r"\b(?:i|we) (?:start|fly|leave|move|land|sit|go|pick|take|meet|see)\b", said, re.I
        ),
        "nobody": not {"self", "mine"} & {*cues},
    }
    around = [
        f"{side} {name}"
        for side, text in (("before", candidate.before), ("after", candidate.after))
        for name, pattern in AROUND.items()
        if pattern.search(text)
    ]
    crossed = [f"{name}, {shape}" for name in cues if shape != "dated"]
    if {"self", "for me"} & {*cues}:
        crossed += [f"{name}, self" for name in cues]
    if not AGAINST.intersection(cues):
        crossed += [f"plainly {name}" for name in FOR.intersection(cues)]
        crossed += [f"plainly, {shape}"] if FOR.intersection(cues) else []
    named = [*cues, *crossed, *around, *(mark for mark, holds in marks.items() if holds)]
    words = re.findall(r"\w+", said.lower().replace("'", ""))
    pairs = [" ".join(pair) for pair in pairwise(["^", *words, "$"])]
    return [*(f"<{name}>" for name in named), *words, *pairs]


def kind_of(said: str, timed: bool) -> Kind:
    if BIRTHDAY.search(said) and not (CUES["chore"].search(said) or "party" in said.lower()):
        return "birthday"
    if DEADLINE.search(said):
        return "deadline"
    errand = OWED.search(said) or CUES["chore"].match(said)
    return "appointment" if not errand and (timed or APPOINTMENT.search(said)) else "task"
