"""The pieces that an occasion is made of, and the search for them."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from dateutil.relativedelta import relativedelta

from lyra.language.dates.plain import Plain
from lyra.language.dates.shapes import Span

Match = re.Match[str]
Kind = Literal["date", "named", "weekday", "ordinal", "offset", "week", "month", "year"]
NEAR = 40  # characters of context that a rule may look at


@dataclass(frozen=True)
class Day:
    date: dt.date
    kind: Kind = "date"
    problem: str | None = None  # if set, `date` means nothing


@dataclass(frozen=True)
class Clock:
    hour: int  # 24 is the midnight that ends the day
    minute: int = 0
    exact: bool = True  # False if it may be before or after noon
    zone: dt.tzinfo | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Repeat:
    frequency: str
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    nth: int | None = None  # which of the month's such weekdays
    monthdays: tuple[int, ...] = ()
    until: dt.date | None = None
    lasting: relativedelta | None = None
    count: int | None = None


@dataclass(frozen=True)
class Piece:
    """Something said of a time. Joined pieces are a piece again."""

    spans: tuple[Span, ...] = ()
    day: Day | None = None
    clock: Clock | None = None
    part: dt.time | None = None  # the usual time of a part of the day
    repeat: Repeat | None = None
    moment: dt.datetime | None = None
    days_off: bool = False  # the moment is, so a time of day beside it can take its hour's place
    shift: relativedelta | None = None  # "two days after", which waits for a day
    weak: bool = False  # a look-alike, unless it touches another piece or stands alone

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


@dataclass(frozen=True)
class Scene:
    plain: Plain
    now: dt.datetime
    day_first: bool

    @property
    def today(self) -> dt.date:
        return self.now.date()

    def follows(self, pattern: str, at: int) -> Match | None:
        """Whether the words just before `at` are these."""
        ending = re.compile(rf"(?<![a-z])(?:{pattern})\s?\Z")
        return ending.search(self.plain.text, max(0, at - NEAR), at)

    def precedes(self, pattern: str, at: int) -> Match | None:
        return re.compile(pattern).match(self.plain.text, at)

    def between(self, first: Piece, second: Piece) -> str:
        return self.plain.text[first.end : second.start]


Reader = Callable[[Match, Scene], Piece | None]
Rule = tuple[re.Pattern[str], Reader]


class Rules:
    """A decorator that collects readers, each with the whole words that it reads."""

    def __init__(self) -> None:
        self.all: list[Rule] = []

    def __call__(self, pattern: str) -> Callable[[Reader], Reader]:
        whole = rf"(?<![\w$€£#/])(?<!\d[.:])(?:{pattern})(?![\w%]|[.:/]\d)"

        def add(reader: Reader) -> Reader:
            self.all.append((re.compile(whole), reader))
            return reader

        return add


def find(rules: Iterable[Rule], scene: Scene) -> list[Piece]:
    """Pieces in order. Of two that overlap the longer wins, then that of the earlier rule."""
    taken = bytearray(len(scene.plain.text))
    kept = []
    for piece in sorted(_candidates(rules, scene), key=lambda p: p.start - p.end):
        if not any(taken[piece.start : piece.end]):
            taken[piece.start : piece.end] = b"\1" * (piece.end - piece.start)
            kept.append(piece)
    return sorted(kept, key=lambda p: p.start)


def _candidates(rules: Iterable[Rule], scene: Scene) -> Iterator[Piece]:
    for pattern, read in rules:
        for match in pattern.finditer(scene.plain.text):
            if piece := read(match, scene):
                yield replace(piece, spans=(match.span(),))
