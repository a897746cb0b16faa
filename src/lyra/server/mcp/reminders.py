"""Listing, setting and completing reminders."""

from pydantic import Field

from lyra.agenda.presence import is_running
from lyra.agenda.reminders import book, editing
from lyra.agenda.reminders.shapes import Reminder
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.server.mcp.shapes import Answer, Caller, Offset, Tool, page
from lyra.store import new_id
from lyra.turn.tools.shapes import Arguments, Words


class List(Arguments):
    """List the user's open reminders, soonest first, with the time now in their zone."""

    offset: Offset = 0


class Set(Arguments):
    """Set a reminder, which Lyra delivers to the user. Tell them the `due` that comes back."""

    text: Words = Field(description='What to do, such as "call Ada"')
    when: Words | None = Field(
        None, description='ISO 8601, or words such as "tomorrow at 4pm" or "every Monday at 9"'
    )


class Complete(Arguments):
    """Mark a reminder as done. Of a repeating one, only one occurrence is."""

    id: Words


def shown(reminder: Reminder) -> Answer:
    due = reminder.local_due
    when = due.date() if due and not reminder.timed else due
    plain = {name: getattr(reminder, name) for name in ("id", "text", "rrule", "status")}
    return plain | {"due": when}


def _list(caller: Caller, given: List) -> Answer:
    with caller.lyra.store.read() as db:
        found = [*filter(caller.shows, book.still_open(db, caller.account))]
    found.sort(key=lambda r: (r.due is None, r.due or r.created_at))
    now = caller.lyra.now(caller.account).replace(microsecond=0)
    return page("reminders", [*map(shown, found)], given.offset) | {"now": now}


def _set(caller: Caller, given: Set) -> Answer:
    lyra, text = caller.lyra, " ".join(given.text.split())
    now, local = lyra.clock(), lyra.now(caller.account)
    new = Reminder(new_id(), text, text, str(local.tzinfo), now, local_only=caller.local)
    new = editing.retimed(new, given.when, None, now)
    if new.is_past(now) and not new.rrule:
        raise InvalidInput(f"That time has passed. It is now {local:%Y-%m-%dT%H:%M}.")
    with lyra.store.write() as db:
        lyra.agenda.reminders.lock(db)
        every = filter(caller.shows, book.still_open(db, caller.account))
        twins = (r for r in every if (r.text, r.due, r.rrule) == (text, new.due, new.rrule))
        answer = shown(next(twins, None) or lyra.agenda.reminders.save(db, caller.account, new))
    if not (lyra.settings.database_url or is_running(lyra.settings.home)):
        answer["warning"] = "Lyra is not running, and delivers nothing until `lyra` is started."
    return answer


def _complete(caller: Caller, given: Complete) -> Answer:
    keeper = caller.lyra.agenda.reminders
    with caller.lyra.store.write() as db:
        keeper.lock(db)
        old = book.find(db, caller.account, given.id)
        if not (old and caller.shows(old)):
            raise NotFound("No reminder has that id. list_reminders shows them.")
        if old.status != "open":
            raise Conflict(f"That reminder is {old.status} already.")
        return shown(keeper.close(db, caller.account, old, "done"))


TOOLS = (
    Tool("list_reminders", List, _list, in_project=False),
    Tool("set_reminder", Set, _set, "adds", in_project=False),
    Tool("complete_reminder", Complete, _complete, "changes", in_project=False),
)
