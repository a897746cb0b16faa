"""When a reminder is due, and when she brings it up. Pure functions."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from lyra.agenda.reminders import repeats
from lyra.agenda.reminders.shapes import Reminder
from lyra.clock import localize
from lyra.errors import InvalidInput
from lyra.language.dates import When

MORNING, EVENING = time(9), time(18)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
SNOOZE = HOUR
UNDATED_WAITS = (3, 7, 14, 14)  # days before each nudge, and then before Someday
OVERDUE_FOR = 7 * DAY  # and then, if it was only mentioned, Someday
PATIENCE = 2  # after so many ignored nudges, only the last before the due time is made
YEARLY = re.compile(
    r"\b(?:birthdays?|b-?day|anniversary)\b|cumpleaños|geburtstag|anniversaire|compleanno"
    r"|aniversário|verjaardag|fødselsdag|födelsedag|doğum günü|urodziny|день рождения|生日",
    re.IGNORECASE,
)


def at(day: date, hour: time, tz: str) -> datetime:
    return localize(datetime.combine(day, hour), tz).astimezone(UTC)


def due_of(when: When, tz: str, now: datetime) -> datetime:
    """A day with no time means its morning, or, if that is over, an hour from now."""
    if when.problem or not when.date:
        raise InvalidInput(when.problem or "No day was given.")
    due = at(when.date, when.time or when.usual or MORNING, tz)
    if when.time is None and due <= now and when.date == localize(now, tz).date():
        return min(now.astimezone(UTC) + HOUR, at(when.date, time(23, 59, 59), tz))
    return due


def with_usual_rule(reminder: Reminder, when: When) -> When:
    """A birthday comes every year, whether or not that was said."""
    yearly = reminder.kind == "birthday" and YEARLY.search(reminder.text)
    return replace(when, rrule=when.rrule or "FREQ=YEARLY") if yearly else when


def timed_by(reminder: Reminder, when: When, now: datetime) -> Reminder:
    """With that due time and rule, as if nothing had been said of it yet."""
    due, rule = due_of(when, reminder.tz, now), when.rrule and repeats.checked(when.rrule)
    # The wall clock as it was said: 02:30 does not exist on the night that the clocks go forward.
    start = datetime.combine(when.date or due.date(), when.time or when.usual or MORNING)
    fresh = replace(
        noticed(reminder),
        due=due,
        timed=when.time is not None or repeats.parts(rule or "").get("FREQ") in repeats.STEPS,
        rrule=rule or None,
        start=start.isoformat() if rule else None,
        snoozed_until=None,
    )
    if not rule or (when.time is None and when.date == localize(now, reminder.tz).date()):
        return fresh
    first = next(repeats.occurrences(fresh, max(now, due) - timedelta(seconds=1)), None)
    if first is None:
        raise InvalidInput("That repeat has no occurrence still to come.")
    return replace(fresh, due=first)


def noticed(reminder: Reminder) -> Reminder:
    """The user has shown that it still matters."""
    return replace(reminder, ignored=0, someday=False)


def spoken_of(reminder: Reminder, now: datetime) -> Reminder:
    """Its wait for Someday starts again, as it does when she brings it up herself."""
    if not (shelved_at(reminder) and reminder.is_past(now)):
        return reminder
    return replace(reminder, nudged_at=max(now.astimezone(UTC), reminder.nudged_at or now))


def snooze_ends(reminder: Reminder, now: datetime) -> datetime:
    """With no time given. A task that is not due yet is put off from its due time."""
    waiting = reminder.due if reminder.kind == "task" and not reminder.rrule else None
    return max(now, waiting or now).astimezone(UTC) + SNOOZE


def moments(reminder: Reminder) -> list[datetime]:
    """When to bring up its present occurrence, in order."""
    due, local = reminder.due, reminder.local_due
    if not due or not local:
        return []

    def days_before(days: int, hour: time = MORNING) -> datetime:
        return at(local.date() - timedelta(days), hour, reminder.tz)

    if reminder.rrule and repeats.parts(reminder.rrule)["FREQ"] not in ("MONTHLY", "YEARLY"):
        early = []
    elif reminder.kind == "deadline":
        just_said = days_before(3) <= reminder.created_at + 18 * HOUR
        early = [days_before(1)] if just_said else [days_before(3), days_before(1)]
    elif reminder.kind == "birthday":
        early = [days_before(3)]
    elif reminder.kind == "appointment" or (local.time() < MORNING and not reminder.explicit):
        early = [days_before(1, EVENING)]
    else:
        early = []
    lead = (
        {"appointment": HOUR, "deadline": 2 * HOUR}.get(reminder.kind) if reminder.timed else None
    )
    # What was said a moment ago needs no warning.
    ahead = [m for m in early if m > reminder.created_at + 6 * HOUR and reminder.ignored < PATIENCE]
    if not lead or due - lead < reminder.created_at + HOUR / 4:
        return [*ahead, due]
    return sorted([*ahead, due - lead, *([due] if reminder.explicit else [])])


def planned(reminder: Reminder, now: datetime) -> Reminder:
    """With the next time after `now` that it needs looking at."""
    if reminder.status == "open" and reminder.rrule and reminder.due and reminder.due <= now:
        reminder = rolled(reminder, now)  # reopened or restored: it must not stop there
    return replace(reminder, next_at=_next_look(reminder, now))


def rolled(reminder: Reminder, after: datetime) -> Reminder:
    """At its first occurrence after that time; those missed are passed over."""
    due = next(repeats.occurrences(reminder, after), None)
    return replace(reminder, due=due, ignored=0) if due else replace(reminder, rrule=None)


def lapses(reminder: Reminder) -> datetime | None:
    """The morning after: she asks once about what is overdue, and closes what has taken place."""
    due = reminder.local_due
    return at(due.date() + DAY, MORNING, reminder.tz) if due else None


def shelved_at(reminder: Reminder) -> datetime | None:
    """When what was only mentioned has been overdue, and left unanswered, for long enough."""
    over = lapses(reminder)
    if not over or reminder.explicit or reminder.happens or reminder.rrule:
        return None
    return max(over, reminder.nudged_at or over) + OVERDUE_FOR


def _next_look(reminder: Reminder, now: datetime) -> datetime | None:
    if reminder.status != "open":
        return None
    snoozed = reminder.snoozed_until
    if not reminder.due:
        if snoozed or reminder.someday or reminder.topic:
            return snoozed
        wait = timedelta(UNDATED_WAITS[min(reminder.ignored, len(UNDATED_WAITS) - 1)])
        return at(localize(now, reminder.tz).date() + wait, time(10), reminder.tz)
    coming = moments(reminder)
    if snoozed:  # it puts off the warnings, but not the last word before the time itself
        last = [*coming[-1:], *([reminder.due] if reminder.rrule else [])]
        return min([snoozed, *(m for m in last if m > now)])
    if reminder.rrule:
        coming.append(reminder.due)  # to move on to the next occurrence
    elif reminder.happens or (not reminder.explicit and reminder.ignored <= PATIENCE):
        coming.append(lapses(reminder) or now)
    return next((m for m in (*coming, shelved_at(reminder)) if m and m > now), None)
