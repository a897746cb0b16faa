"""The reminders as an ICS feed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from lyra.agenda.calendars import keys
from lyra.agenda.overview import USUAL_LENGTH
from lyra.agenda.reminders import book, repeats
from lyra.agenda.reminders.shapes import Reminder
from lyra.clock import localize
from lyra.errors import InvalidInput
from lyra.store.accounts import Account
from lyra.store.schema import reminders

if TYPE_CHECKING:
    from icalendar import Calendar, Event, Timezone

HISTORY = timedelta(days=90)  # for which an appointment that took place stays
YEARS_OF_ZONES = 20
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def write(db: Connection, account: Account, now: datetime, *, by_link: bool) -> bytes:
    """A link is often read by a cloud, so it gives neither quotes nor what is local only."""
    r = reminders.c
    took_place = (
        (r.status == "done") & (r.kind == "appointment") & r.due.between(now - HISTORY, now)
    )
    dated = book.where(db, account, r.due.is_not(None), (r.status == "open") | took_place)
    calendar = _calendar(account, dated, now, by_link=by_link)
    calendar.add("x-wr-calname", "Lyra")
    calendar.add("x-published-ttl", "PT1H")
    return bytes(calendar.to_ical())


def write_one(account: Account, reminder: Reminder, now: datetime) -> bytes:
    """Unnamed, so that an app adds it to a calendar and does not start a new one."""
    if not reminder.due:
        raise InvalidInput("That reminder has no date, so it cannot go in a calendar.")
    return bytes(_calendar(account, [replace(reminder, quote="")], now, by_link=False).to_ical())


def _calendar(
    account: Account, dated: Sequence[Reminder], now: datetime, *, by_link: bool
) -> "Calendar":
    from icalendar import Calendar

    events, years = [], dict[ZoneInfo, list[int]]()
    for reminder in dated:
        if reminder.due and not (by_link and reminder.local_only):
            start, rule = _series(reminder, reminder.due)
            event = _event(reminder, start, rule)
            event.add("uid", reminder.id + keys.uid_ending(account))
            event.add("dtstamp", now.astimezone(UTC))
            if not by_link and reminder.quote not in ("", reminder.text):
                event.add("description", _text(reminder.quote))
            if isinstance(start, datetime) and isinstance(start.tzinfo, ZoneInfo):
                years.setdefault(start.tzinfo, [now.year]).append(start.year)
            events.append(event)

    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Lyra//Reminders//EN")
    for zone, used in years.items():
        calendar.add_component(_timezone(zone, min(used) - 1, max(used) + YEARS_OF_ZONES))
    calendar.subcomponents += events
    return calendar


def _event(reminder: Reminder, start: date, rule: str | None) -> "Event":
    from icalendar import Event, vRecur

    event, timed = Event(), isinstance(start, datetime)
    busy = timed and reminder.kind == "appointment"
    event.add("summary", _text(reminder.text))
    event.add("dtstart", start)
    if not timed:
        event.add("dtend", start + timedelta(1))
    elif busy:
        event.add("duration", USUAL_LENGTH)
    if rule:
        event.add("rrule", vRecur.from_ical(rule))
    event.add("transp", "OPAQUE" if busy else "TRANSPARENT")
    return event


def _text(text: str) -> str:
    # icalendar would take a typed backslash-N for a line break; a word joiner parts them unseen.
    return _CONTROLS.sub(" ", text).replace("\\N", "\\\u2060N")


def _series(reminder: Reminder, due: datetime) -> tuple[date, str | None]:
    """DTSTART and RRULE. A calendar takes DTSTART as an occurrence, so it has to be the first."""
    tz, local = reminder.tz, localize(due, reminder.tz)
    said = datetime.fromisoformat(reminder.start) if reminder.rrule and reminder.start else None
    first = said and next(repeats.occurrences(reminder, localize(said, tz) - timedelta(1)), None)
    if not (said and first and reminder.status == "open"):
        # A wall clock cannot name the second 01:30 of the night that the clocks go back.
        return (
            due if local.fold or tz == "UTC" else local
        ) if reminder.timed else local.date(), None

    given, start = repeats.parts(reminder.rrule or ""), localize(first, tz)
    sets_time = "BYHOUR" in given or "BYMINUTE" in given
    timed = reminder.timed or sets_time
    if not sets_time:  # 02:30 stays 02:30, even if the first night has none
        start = datetime.combine(start.date(), said.time(), start.tzinfo)
    if end := repeats.ends_at(given.get("UNTIL"), tz):
        last_day = end.date() - timedelta(end.time() < said.time())
        given["UNTIL"] = f"{end.astimezone(UTC):%Y%m%dT%H%M%SZ}" if timed else f"{last_day:%Y%m%d}"
    given |= repeats.month_end(given, said)
    rule = ";".join(f"{name}={value.strip(',')}" for name, value in given.items())
    if given["FREQ"] in repeats.STEPS or (timed and tz == "UTC"):
        return first, rule  # in UTC, which is elapsed time
    return start if timed else start.date(), rule


def _timezone(zone: ZoneInfo, first_year: int, last_year: int) -> "Timezone":
    """icalendar's own `from_tzid` puts the start of summer time an hour late."""
    from icalendar import Timezone, TimezoneDaylight, TimezoneStandard

    component = Timezone()
    component.add("tzid", zone.key)
    start, end = (datetime(year, 1, 1, tzinfo=UTC) for year in (first_year, last_year))
    for moment in (start, *_changes(zone, start, end)):
        before, after = _offset(zone, moment - timedelta(seconds=1)), _offset(zone, moment)
        summer = (moment.astimezone(zone).dst() or timedelta()) > timedelta()
        part = TimezoneDaylight() if summer else TimezoneStandard()
        part.add("dtstart", (moment + before).replace(tzinfo=None))
        part.add("tzoffsetfrom", before)
        part.add("tzoffsetto", after)
        component.add_component(part)
    return component


def _changes(zone: ZoneInfo, start: datetime, end: datetime) -> Iterator[datetime]:
    week = timedelta(7)
    while start < end:
        low, high, offset = 0, int(week.total_seconds()), _offset(zone, start)
        if _offset(zone, start + week) != offset:
            while high - low > 1:
                middle = (low + high) // 2
                same = _offset(zone, start + timedelta(seconds=middle)) == offset
                low, high = (middle, high) if same else (low, middle)
            yield start + timedelta(seconds=high)
        start += week


def _offset(zone: ZoneInfo, moment: datetime) -> timedelta:
    return moment.astimezone(zone).utcoffset() or timedelta()
