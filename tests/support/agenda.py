"""Reading the agenda, and letting time pass."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from lyra.store.schema import jobs
from tests.support.calls import get, say

TZ = "Europe/Lisbon"


def local(text, tz=TZ):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(tz)).astimezone(UTC)


def reminders(api, status="open"):
    return get(api, "/api/reminders", status=status)["reminders"][::-1]


def inbox(api):
    return get(api, "/api/inbox")["items"][::-1]


def go_to(api, clock, text, tz=TZ):
    clock.set(local(text, tz))
    api.settle()


def live_until(api, clock, text, tz=TZ):
    """Stop at each moment that something is planned for, as a running server would."""
    end = local(text, tz)
    coming = select(func.min(jobs.c.run_at)).where(jobs.c.kind.in_(api.app.agenda.on_time))
    while True:
        with api.app.store.read() as db:
            at = db.scalar(coming)
        if at is None or at > end:
            return go_to(api, clock, text, tz)
        clock.set(max(at, clock() + timedelta(seconds=1)))
        api.settle()


class Chat:
    def __init__(self, api, tz=TZ):
        self.api, self.tz, self.id = api, tz, None

    def __call__(self, message):
        reply = say(self.api, message, session_id=self.id, tz=self.tz)
        self.id = reply["session_id"]
        return reply
