"""A reminder."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from lyra.clock import localize
from lyra.language.commitments.shapes import Kind

Status = Literal["open", "done", "cancelled"]
GRACE = timedelta(minutes=5)


@dataclass(frozen=True)
class Reminder:
    """Its times are in UTC, so that sums and comparisons are right across clock changes."""

    id: str
    text: str
    quote: str
    tz: str
    created_at: datetime
    kind: Kind = "task"
    explicit: bool = True  # it was asked for, so it fires on time whatever the hour
    status: Status = "open"
    someday: bool = False
    topic: str | None = None
    due: datetime | None = None
    timed: bool = False
    rrule: str | None = None
    start: str | None = None
    snoozed_until: datetime | None = None
    next_at: datetime | None = None
    ignored: int = 0
    nudged_at: datetime | None = None
    closed_at: datetime | None = None
    message_id: str | None = None
    local_only: bool = False

    @property
    def local_due(self) -> datetime | None:
        return localize(self.due, self.tz) if self.due else None

    def due_in(self, zone: tzinfo | None) -> datetime | None:
        """A day with no time is that day wherever the user has travelled since."""
        due = self.local_due
        return due and (due.astimezone(zone) if self.timed else due.replace(tzinfo=zone))

    @property
    def happens(self) -> bool:
        """It takes place whether or not the user acts, so it is never overdue."""
        return self.kind in ("appointment", "birthday")

    def is_past(self, now: datetime) -> bool:
        if not self.local_due:
            return False
        if self.timed:
            return self.local_due.timestamp() < now.timestamp()
        return self.local_due.date() < localize(now, self.tz).date()

    def is_late(self, now: datetime) -> bool:
        """Past by more than the moment that a nudge on time takes."""
        return bool(self.due and self.is_past(now) and now - self.due > GRACE)
