"""Two pieces as one."""

from dataclasses import replace
from datetime import date, datetime, time

from dateutil.relativedelta import relativedelta

from lyra.language.dates.pieces import Day, Piece, Repeat
from lyra.language.dates.reckoning import day_of, in_week
from lyra.language.dates.shapes import Span


def covering(first: Piece, second: Piece) -> tuple[Span, ...]:
    """The spans of both, with what lies between them."""
    return (*first.spans[:-1], (first.spans[-1][0], second.spans[0][1]), *second.spans[1:])


def merged(first: Piece, second: Piece, today: date) -> Piece | None:
    """What both say together, or None if they speak of different occasions."""
    first, second = _beside(first, second), _beside(second, first)
    if first.moment or second.moment or second.shift or (first.clock and second.clock):
        return None
    day, repeat = first.day or second.day, first.repeat or second.repeat
    if first.day and second.day:
        day = _narrowed(first.day, second.day, today) or _narrowed(second.day, first.day, today)
        if not day:
            return None
    if first.repeat and second.repeat:
        repeat = _refined(first.repeat, second.repeat) or _refined(second.repeat, first.repeat)
        if not repeat:
            return None
    spans = tuple(sorted(first.spans + second.spans))
    return Piece(spans, day, first.clock or second.clock, first.part or second.part, repeat)


def shifted(shift: relativedelta, piece: Piece, today: date) -> Piece | None:
    """What `piece` says, moved by "two days before" or "an hour after"."""
    day, clock = piece.day, piece.clock
    if (day and day.problem) or (clock and clock.problem) or piece.repeat:
        return None
    if not (shift.hours or shift.minutes or shift.seconds):
        return replace(piece, day=Day(day.date + shift, "named")) if day else None
    if not clock:  # from a day with no time, only the whole days can be counted
        days = relativedelta(years=shift.years, months=shift.months, days=shift.days)
        return shifted(days, piece, today) if days else None
    moved = datetime.combine(day.date if day else today, time()) + shift
    moved += relativedelta(hours=clock.hour, minutes=clock.minute)
    clock = replace(clock, hour=moved.hour if clock.exact else moved.hour % 12 or 12)
    day = day and replace(day, date=moved.date())
    return replace(piece, day=day, clock=replace(clock, minute=moved.minute))


def _beside(piece: Piece, other: Piece) -> Piece:
    """In "in 2.5 days at 4pm" the length gives only the day."""
    if piece.moment and piece.days_off and (other.clock or other.part) and not other.day:
        return Piece(piece.spans, Day(piece.moment.date(), "offset"))
    return piece


def _narrowed(wide: Day, narrow: Day, today: date) -> Day | None:
    if wide.kind in ("week", "offset") and narrow.kind == "weekday":
        day = in_week(narrow.date.weekday(), wide.date)
        return narrow if day < today <= wide.date else Day(day, "named")
    if wide.kind == "month" and narrow.kind == "ordinal" and not narrow.problem:
        return day_of(today, wide.date.month, narrow.date.day, wide.date.year)
    if wide.kind == "year" and narrow.kind in ("date", "month") and not narrow.problem:
        return day_of(today, narrow.date.month, narrow.date.day, wide.date.year)
    if wide.kind in ("weekday", "week", "named") and narrow.kind in ("date", "ordinal"):
        return narrow
    if wide.kind == "weekday" and narrow.kind == "named":
        return narrow if wide.date.weekday() == narrow.date.weekday() else None
    if wide.kind == "week" and narrow.kind == "named":
        return narrow
    return narrow if wide.date == narrow.date else None


def _refined(wide: Repeat, narrow: Repeat) -> Repeat | None:
    if set() < set(narrow.weekdays) < set(wide.weekdays):
        return narrow
    if wide.weekdays or wide.monthdays:
        return None
    if wide.frequency in ("HOURLY", "MINUTELY") and not narrow.nth:
        return replace(wide, weekdays=narrow.weekdays)
    if wide.frequency == narrow.frequency:
        return replace(narrow, interval=max(wide.interval, narrow.interval))
    return narrow if wide.frequency == "DAILY" and narrow.weekdays else None
