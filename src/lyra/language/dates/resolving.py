"""From what was said to a date and a time: which half of the day, and which day."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from lyra.language.dates import rrules
from lyra.language.dates.pieces import NEAR, Clock, Piece, Repeat, Scene
from lyra.language.dates.reckoning import elapsed
from lyra.language.dates.shapes import When

_EARLY = re.compile(r"\b(?:wake|waking|alarm|get up|be up|breakfast|sunrise)\b")
_LATE = re.compile(
    r"\b(?:dinner|supper|drinks|party|concert|gig|movie|pub|bed|bedtime|table|restaurant|shuts"
    r"|closes)\b"
)
_BRIEF = {"HOURLY": timedelta(hours=1), "MINUTELY": timedelta(minutes=1)}


def resolve(piece: Piece, scene: Scene) -> When:
    spans = tuple(scene.plain.source(span) for span in piece.spans)
    text = " ".join(scene.plain.original[start:end] for start, end in spans)
    when = When(text, spans, None, dated=bool(piece.day or piece.repeat or piece.moment))
    for said in (piece.day, piece.clock):
        if said and said.problem:
            return replace(when, problem=said.problem)
    if piece.moment:
        return _at(when, piece.moment, scene)
    if piece.repeat:
        return _repeating(when, piece, rrules.anchored(piece.repeat, piece.day), scene)
    days = _days(piece, scene)
    if piece.clock:
        return _at(when, _soonest(piece, piece.clock, days, scene), scene)
    day = piece.day.date if piece.day else days[bool(piece.part and _is_over(piece.part, scene))]
    return replace(when, date=day, usual=piece.part, past=day < scene.today)


def _is_over(part: time, scene: Scene) -> bool:
    return part <= scene.now.time()


def _at(when: When, moment: datetime, scene: Scene) -> When:
    past = moment.timestamp() < scene.now.replace(second=0, microsecond=0).timestamp()
    return replace(when, date=moment.date(), time=moment.time(), past=past)


def _days(piece: Piece, scene: Scene) -> list[date]:
    """The days that may be meant, earliest first."""
    today = scene.today
    if not piece.day:
        if piece.clock and piece.clock.zone:
            today = scene.now.astimezone(piece.clock.zone).date()
        return [today, today + timedelta(1)]
    if piece.day.kind == "weekday" and piece.day.date == today + timedelta(7):
        return [today, piece.day.date]
    if piece.day.date == today and piece.part and piece.part.hour >= 20 and scene.now.hour < 4:
        small_hours = piece.clock and piece.clock.hour % 12 < 5 and piece.clock.hour % 12
        return [today - timedelta(1), today] if small_hours else [today]
    return [piece.day.date]


def _hours(piece: Piece, clock: Clock, scene: Scene) -> list[int]:
    """The hours that may be meant, likeliest first. From 24 on they are in the night after."""
    low, part = clock.hour % 12, piece.part
    night = bool(part and part.hour >= 20 and not piece.repeat)
    if clock.exact:
        hour = clock.hour + 24 * (night and clock.hour < 5)
        return [hour % 24 if piece.repeat and not piece.repeat.weekdays else hour]
    if part:
        if part.hour >= 20 and low < 5:
            return [low + 24 * night]
        if part.hour == 12:
            return [low if low >= 10 else low + 12]
        return [low + 12 * (part.hour > 12)]
    around = scene.plain.text[max(0, piece.start - NEAR) : piece.end + NEAR]
    if low and _EARLY.search(around):
        return [low, low + 12] if low > 3 else [low + 12, low]
    if low < 7 or _LATE.search(around):
        return [low + 12]
    return [low] if piece.repeat else [low, low + 12]


def _soonest(piece: Piece, clock: Clock, days: list[date], scene: Scene) -> datetime:
    hours = _hours(piece, clock, scene)
    if piece.day and len(days) > 1:
        hours = hours[:1]
    elif not piece.day and len(hours) > 1 and hours[0] in (4, 5, 6):
        hours = hours[:1]  # an alarm
    moments = [_moment(day, hour, clock, scene) for day in days for hour in hours]
    ahead = (moment for moment in moments if moment.timestamp() > scene.now.timestamp())
    return next(ahead, moments[-len(hours)])


def _moment(day: date, hour: int, clock: Clock, scene: Scene) -> datetime:
    midnight = datetime.combine(day, time(), clock.zone or scene.now.tzinfo)
    wall = midnight + timedelta(hours=hour, minutes=clock.minute)
    # By way of UTC, a time that the clocks skip becomes a real one.
    return wall.astimezone(UTC).astimezone(scene.now.tzinfo)


def _repeating(when: When, piece: Piece, repeat: Repeat, scene: Scene) -> When:
    now, clock = scene.now, piece.clock
    start = piece.day.date if piece.day else scene.today
    if repeat.frequency in _BRIEF:
        if clock or start > scene.today:
            first = _soonest(piece, clock or Clock(9), _days(piece, scene), scene)
        else:
            first = elapsed(now, _BRIEF[repeat.frequency] * repeat.interval)
        return replace(_at(when, first, scene), rrule=rrules.written(repeat, first))
    if piece.day and piece.day.kind == "weekday" and repeat.frequency == "WEEKLY":
        start = _days(piece, scene)[0]
    start = max(start, scene.today) if repeat.frequency != "YEARLY" else start
    while start < scene.today:
        start = rrules.first_day(repeat, start, inclusive=False)
    days = [rrules.first_day(repeat, start, inclusive) for inclusive in (True, False)]
    if clock:
        first = _soonest(piece, clock, days, scene)
        if repeat.weekdays:  # midnight, or another zone, may fall on another weekday
            slip = min(((first.date() - day).days for day in days), key=abs)
            repeat = replace(repeat, weekdays=tuple((d + slip) % 7 for d in repeat.weekdays))
        return replace(_at(when, first, scene), rrule=rrules.written(repeat, first))
    named = piece.day and piece.day.kind != "weekday"
    still_today = named or (piece.part and not _is_over(piece.part, scene))
    day = days[days[0] == scene.today and not still_today]
    rrule = rrules.written(repeat, datetime.combine(day, time(), now.tzinfo))
    return replace(when, date=day, usual=piece.part, rrule=rrule)
