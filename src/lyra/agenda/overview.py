"""What is on: reminders and calendar events over some days, and what clashes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, islice, takewhile

from sqlalchemy import Connection

from lyra.agenda.reminders import book, repeats, wording
from lyra.agenda.reminders.shapes import Reminder
from lyra.clock import localize
from lyra.store.accounts import Account

USUAL_LENGTH = timedelta(hours=1)  # of an appointment, since people seldom say
MOST_REPEATS = 62  # of one reminder in one view
MOST_LINES = 40  # of one list in words


@dataclass(frozen=True)
class Entry:
    """An occurrence of a reminder, or an event in a calendar."""

    text: str
    start: datetime
    end: datetime | None = None  # set if it takes up time, and so can clash
    timed: bool = True
    reminder: Reminder | None = None
    local_only: bool = False

    @property
    def message_id(self) -> str | None:
        return self.reminder.message_id if self.reminder else None


# The events that overlap a stretch of time, in the zone of its start.
Events = Callable[[Connection, Account, datetime, datetime], Sequence[Entry]]


@dataclass(frozen=True)
class View:
    now: datetime
    first: date
    last: date
    entries: Sequence[Entry]
    overdue: Sequence[Reminder]
    undated: Sequence[Reminder]
    someday: Sequence[Reminder]

    def in_brief(self) -> "View":
        """Each reminder once, and the calendar for a week."""
        first = {e.reminder.id: e for e in reversed(self.entries) if e.reminder}
        soon = self.first + timedelta(7)
        kept = [
            e
            for e in self.entries
            if (first[e.reminder.id] is e if e.reminder else e.start.date() < soon)
        ]
        return replace(self, entries=kept)


class Overview:
    def __init__(self, events: Events) -> None:
        self._events = events

    def view(
        self, db: Connection, account: Account, now: datetime, first: date, last: date
    ) -> View:
        """`now` is in the user's zone."""
        start, end = (datetime.combine(d, time(), now.tzinfo) for d in (first, last + timedelta(1)))
        every = book.still_open(db, account)
        overdue = [r for r in every if r.is_past(now) and not (r.happens or r.rrule)]
        late = {reminder.id for reminder in overdue}
        entries = [e for r in every if r.id not in late for e in _entries(r, start, end)]
        entries += self._events(db, account, start, end)
        return View(
            now,
            first,
            last,
            sorted(entries, key=lambda e: (e.start.date(), e.timed, e.start.timestamp())),
            sorted(overdue, key=lambda r: r.due or now),
            [r for r in every if not r.due and not r.someday],
            [r for r in every if not r.due and r.someday],
        )

    def clashes(self, db: Connection, account: Account, reminder: Reminder) -> list[Entry]:
        start = reminder.local_due
        if not (start and reminder.timed and reminder.kind == "appointment"):
            return []
        day, end = start.date(), start.astimezone(UTC) + USUAL_LENGTH
        near = self.view(db, account, start, day - timedelta(1), day + timedelta(1)).entries
        others = [e for e in near if not e.reminder or e.reminder.id != reminder.id]
        return [e for e in others if e.timed and e.end and e.start < end and start < e.end]


def _entries(reminder: Reminder, start: datetime, end: datetime) -> list[Entry]:
    if not reminder.due:
        return []
    here = start.tzinfo
    if not reminder.timed:  # it stays on its day, wherever the user has travelled since
        start, end = (localize(edge.replace(tzinfo=None), reminder.tz) for edge in (start, end))
    since = max(start.astimezone(UTC), reminder.due) - timedelta(microseconds=1)
    coming = takewhile(lambda at: at < end, repeats.occurrences(reminder, since))
    # One that comes every few hours is listed once.
    often = repeats.parts(reminder.rrule or "").get("FREQ") in repeats.STEPS
    takes_time = reminder.kind == "appointment" and reminder.timed
    return [
        Entry(
            reminder.text,
            at.astimezone(start.tzinfo).replace(tzinfo=here),
            (at + USUAL_LENGTH).astimezone(here) if takes_time else None,
            reminder.timed,
            reminder,
            reminder.local_only,
        )
        for at in islice(coming, 1 if often else MOST_REPEATS)
    ]


def in_words(view: View, *, undated: bool = False) -> str:
    """As Markdown that also reads well as plain text."""
    today = view.now.date()
    sections = []
    if view.first <= today:
        sections.append(listed("Overdue", [wording.line(r, view.now) for r in view.overdue]))
    for day, entries in groupby(view.entries[: MOST_LINES * 3], lambda e: e.start.date()):
        lines = [f"{e.start:%H:%M} {e.text}" if e.timed else e.text for e in entries]
        name = wording.day(day, today)
        sections.append(listed(name[0].upper() + name[1:], lines))
    if (more := len(view.entries) - MOST_LINES * 3) > 0:
        sections.append(f"And {more} more after that.")
    if not view.entries:
        first, last = (wording.day(day, today) for day in (view.first, view.last))
        span = f"for {first}" if first == last else f"from {first} to {last}"
        sections.append("Nothing has a date." if undated else f"Nothing is planned {span}.")
    if undated:
        waiting = [wording.line(r, view.now) if r.topic else r.text for r in view.undated]
        sections.append(listed("With no date", waiting))
    return "\n\n".join(filter(None, sections))


def listed(heading: str, lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - MOST_LINES} more"] if len(lines) > MOST_LINES else []
    shown = [f"- {' '.join(line.split())}" for line in (*lines[:MOST_LINES], *more)]
    return "\n".join([f"{heading}:", *shown]) if lines else ""
