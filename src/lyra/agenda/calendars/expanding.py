"""When an event takes place, within limits that hold for any rule."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from dateutil.rrule import rrulestr

from lyra.agenda.calendars.reading import When
from lyra.agenda.calendars.zones import Unusable, Zones
from lyra.agenda.reminders.repeats import parts

BACK, AHEAD = timedelta(days=35), timedelta(days=731)
MOST_TIMES = 2_500  # of one event
MOST_STEPS = 100_000  # of one rule, from its start
_DAY = timedelta(1)
_BAD_RULE = "its repeat rule cannot be used"
_TOO_OFTEN = "it repeats too often"


class Span(NamedTuple):
    start: datetime
    end: datetime
    timed: bool
    floating: bool  # the times are a wall clock's, written as UTC


class _Moment(NamedTuple):
    wall: datetime
    zone: tzinfo | None
    timed: bool

    def instant(self, otherwise: tzinfo | None) -> datetime:
        return self.wall.replace(tzinfo=self.zone or otherwise or UTC).astimezone(UTC)


def spans(when: When, zones: Zones, now: datetime) -> tuple[list[Span], bool]:
    """Those of the weeks past and the two years ahead, and whether more may follow."""
    try:
        return _spans(when, zones, now)
    except Unusable:
        raise
    except (ValueError, OverflowError):
        raise Unusable("a date cannot be read") from None


def _spans(when: When, zones: Zones, now: datetime) -> tuple[list[Span], bool]:
    def moments(name: str) -> list[_Moment]:
        return [_moment(text, tz, zones) for text, tz in _values(when, name)]

    if not (starts := moments("DTSTART")):
        raise Unusable("it has no start")
    first, zone = starts[0], starts[0].zone
    days, exact = _length(when, first, moments("DTEND"))
    since = (now - BACK - days - exact - _DAY).replace(tzinfo=None)

    every, endless = [first, *moments("RDATE")], False
    for rule, _ in when.get("RRULE", [])[:4]:
        walls = _repeats(rule, first, zones, (now + AHEAD).replace(tzinfo=None))
        every += [first._replace(wall=wall) for wall in walls if wall >= since]
        endless |= _until(rule, first, zones) >= since
    every = [moment for moment in every if moment.wall >= since]
    if len(every) > MOST_TIMES:
        raise Unusable(_TOO_OFTEN)

    gaps = moments("EXDATE")
    gone_days = {gap.wall.date() for gap in gaps if not (gap.timed and first.timed)}
    gone = {gap.instant(zone) for gap in gaps if gap.timed and first.timed}
    periods = _periods(when, zones, zone)
    found = {}
    for moment in every:
        if first.timed and not moment.timed:
            moment = first._replace(wall=datetime.combine(moment.wall, first.wall.time()))
        elif not first.timed:
            moment = first._replace(wall=datetime.combine(moment.wall, time()))
        start = moment.instant(zone)
        if start not in gone and moment.wall.date() not in gone_days:
            end = (
                periods.get(start) or moment._replace(wall=moment.wall + days).instant(zone) + exact
            )
            found[start] = Span(start, max(start, end), first.timed, zone is None)
    if any(span.end.year >= 9999 for span in found.values()):
        raise OverflowError
    return sorted(found.values()), endless


def _values(when: When, name: str) -> list[tuple[str, str]]:
    return [
        (v.strip(), tz) for line, tz in when.get(name, []) for v in line.split(",") if v.strip()
    ]


def _moment(text: str, tz: str, zones: Zones) -> _Moment:
    text = text.partition("/")[0].upper()
    value, timed = (
        datetime.fromisoformat(text.removesuffix("Z") if len(text) < 10 else text),
        "T" in text,
    )
    zone = value.tzinfo or (zones(tz) if tz and timed else None)
    return _Moment(value.replace(tzinfo=None), zone, timed)


def _duration(text: str) -> timedelta:
    from icalendar import vDuration

    length: timedelta = vDuration.from_ical(text.upper())
    return length


def _length(when: When, first: _Moment, ends: list[_Moment]) -> tuple[timedelta, timedelta]:
    """Days on the calendar and elapsed time, which differ when the clocks change."""
    length = timedelta()
    if ends:
        length = max(length, ends[0].instant(first.zone) - first.instant(None))
    elif "DURATION" in when:
        text = when["DURATION"][0][0]
        length = max(length, _duration(text))
        if first.timed and "D" in text.upper():
            return timedelta(length.days), length - timedelta(length.days)
    return (
        (timedelta(), length) if first.timed else (max(_DAY, timedelta(length.days)), timedelta())
    )


def _periods(when: When, zones: Zones, zone: tzinfo | None) -> dict[datetime, datetime]:
    """The ends of those extra dates that give their own."""
    found = {}
    for text, tz in _values(when, "RDATE"):
        if end := text.partition("/")[2]:
            start = _moment(text, tz, zones).instant(zone)
            found[start] = (
                start + _duration(end) if "P" in end else _moment(end, tz, zones).instant(zone)
            )
    return found


def _until(rule: str, first: _Moment, zones: Zones) -> datetime:
    """On the event's wall clock."""
    if not (value := parts(rule.upper()).get("UNTIL")) or value >= "9":
        return datetime.combine(date.max, time())
    end = _moment(value, "", zones)
    if end.zone and first.zone:
        return end.instant(None).astimezone(first.zone).replace(tzinfo=None)
    return end.wall if end.timed else datetime.combine(end.wall, time.max)


def _repeats(rule: str, first: _Moment, zones: Zones, horizon: datetime) -> Iterator[datetime]:
    given = {k: v for k, v in parts(rule.upper().replace(" ", "")).items() if k[:2] != "X-"}
    end, often = min(horizon, _until(rule, first, zones)), given.get("FREQ")
    given.pop("UNTIL", None)
    if often in ("SECONDLY", "MINUTELY"):
        raise Unusable(_TOO_OFTEN)
    if not given.get("INTERVAL", "1").lstrip("0").isdecimal() or len(rule) > 1000:
        raise Unusable(_BAD_RULE)
    if "BYSETPOS" in given and often in ("HOURLY", "DAILY"):
        raise Unusable(_BAD_RULE)
    if first.wall > end:
        return
    # dateutil searches until the year 9999 for a day that never comes. The calendar repeats
    # every 400 years, so the search is made in the last such cycle.
    shift = (9998 - horizon.year) // 400 * 400
    try:
        start = first.wall.replace(year=first.wall.year + shift)
        text = ";".join(f"{name}={value}" for name, value in given.items())
        for step, shifted in enumerate(rrulestr(f"RRULE:{text}", dtstart=start)):
            if (wall := shifted.replace(year=shifted.year - shift)) > end:
                return
            if step > MOST_STEPS:
                raise Unusable(_TOO_OFTEN)
            yield wall
    except Unusable:
        raise
    except (ValueError, TypeError, LookupError):
        raise Unusable(_BAD_RULE) from None
