"""Reminders as routes and commands set and change them."""

from dataclasses import replace
from datetime import date, datetime

from lyra.agenda.reminders import timing
from lyra.agenda.reminders.shapes import Reminder
from lyra.clock import localize
from lyra.errors import InvalidInput
from lyra.language.dates import When
from lyra.language.talk import agenda as commands

MAX_TEXT = 500


def read_when(said: str, now: datetime) -> When:
    """ISO 8601, or words such as "tomorrow at 4". `now` is in the zone to read it in."""
    said = said.strip()
    if not (said[:4].isdigit() and said[4:5] == "-"):
        if when := commands.only_a_time(said, now):
            return when
        raise InvalidInput(
            f'{said[:80]!r} is not a time that I can read. Try "tomorrow at 4pm", or ISO 8601.'
        )
    try:
        if len(said) <= len("2026-01-01"):
            localize(datetime.fromisoformat(said), str(now.tzinfo))  # checks the year
            return When(said, (), date.fromisoformat(said))
        moment = localize(datetime.fromisoformat(said), str(now.tzinfo))
    except ValueError as error:
        raise InvalidInput(f"{said[:80]!r} is not a real date: {error}.") from None
    return When(said, (), moment.date(), moment.time())


def retimed(reminder: Reminder, due: str | None, rrule: str | None, now: datetime) -> Reminder:
    """A rule with no `due` counts from now."""
    if not (due or rrule):
        cleared = replace(reminder, due=None, timed=False, rrule=None, start=None)
        return replace(timing.noticed(cleared), snoozed_until=None)
    local = localize(now, reminder.tz)
    when = read_when(due or local.replace(microsecond=0).isoformat(), local)
    return timing.timed_by(
        replace(reminder, topic=None), replace(when, rrule=rrule or when.rrule), now
    )
