"""How long ahead of something: "half an hour before", "the night before"."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from lyra.language.dates.durations import LENGTH, length_of, too_long
from lyra.language.dates.plain import Plain
from lyra.language.dates.shapes import Span

_BEFORE = r"(?:before(?:hand)?|ahead|earlier|prior|in advance)"
_MAY_HOLD_ONE = re.compile(_BEFORE, re.IGNORECASE)
_LEAD = re.compile(
    r"(?<![\w.])(?:(?:about|around|roughly|like|maybe|just|exactly|at least) )?"
    rf"(?:(?:the|an?) (?P<unit>day|morning|afternoon|evening|night|week)|{LENGTH}"
    r"|(?<=me )(?:(?P<minutes>[1-5]?[05])|(?!to |about |of |that )\w+(?: \w+){0,2}))"
    rf" {_BEFORE}(?: (?:it|that)\b|(?= *(?:[.,!?\n]|$)| (?:please|pls|to)\b))"
)


class Lead(NamedTuple):
    span: Span
    length: timedelta  # nothing, for "a bit before"
    evening: bool


def leads(text: str, today: date) -> list[Lead]:
    """Those that do not say before what, as "two days before Christmas" does."""
    if not _MAY_HOLD_ONE.search(text):
        return []
    plain, found = Plain(text), []
    for said in _LEAD.finditer(plain.text):
        evening = said["unit"] in ("night", "evening")
        named = said["unit"] and ("a week" if said["unit"] == "week" else "a day")
        calendar, rest = length_of(named or said["length"] or f"{said['minutes'] or 0} min")
        length = timedelta() if too_long(calendar) else today + calendar - today + rest
        found.append(Lead(plain.source(said.span()), length, evening))
    return found
