"""What the date grammar gives."""

import datetime as dt
from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True)
class When:
    """One occasion that a text names, in the zone of the `now` that it was read with."""

    text: str
    spans: tuple[Span, ...]  # where it is said: day and time may lie apart, or be corrected
    date: dt.date | None  # of the next occurrence; None only with a `problem`
    time: dt.time | None = None  # None if unsaid. A relative one keeps its seconds and its `fold`
    rrule: str | None = None  # as in RFC 5545, without DTSTART: "FREQ=WEEKLY;BYDAY=TU"
    usual: dt.time | None = None  # for a part of the day, such as "evening", when no time is said
    dated: bool = True  # False if only a time was said, so that the day is inferred
    past: bool = False  # said of the past: "yesterday", "last Friday", "two days ago"
    problem: str | None = None  # why it cannot be: "February has no 30th."
