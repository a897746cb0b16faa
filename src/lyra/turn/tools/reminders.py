"""Setting and listing reminders, and proposing to change one."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, time
from typing import Any, Literal

from lyra.agenda.reminders import book, timing, wording
from lyra.agenda.reminders.acts import Acts
from lyra.agenda.reminders.editing import read_when
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying
from lyra.errors import Conflict, InvalidInput
from lyra.language.commitments import Commitment
from lyra.language.dates import When
from lyra.language.text.clean import one_line
from lyra.language.text.terms import terms
from lyra.store import receipts
from lyra.turn.tools.shapes import (
    Arguments,
    Proposal,
    Refusal,
    Spec,
    Use,
    Words,
    alike,
    lines,
    quoted,
    same,
)


class Set(Arguments):
    """Set a reminder. `when` is local ISO 8601, or words such as "every Monday at 9"."""

    text: Words
    when: Words | None = None


class List(Arguments):
    """List open reminders."""


class Change(Arguments):
    """Move a reminder to `when`, mark it done or cancel it. `reminder` is words from its text."""

    reminder: Words
    action: Literal["move", "done", "cancel"]
    when: Words | None = None


def _set(use: Use, given: Set) -> Saying:
    heard = use.heard
    new = Reminder("", " ".join(given.text.split()), "", str(heard.at.tzinfo), heard.at)
    when = read_when(given.when, heard.at) if given.when else None
    new = _timed(use, new, when) if when else new
    touched = {r.ref for r in receipts.of_message(use.db, heard.account, heard.message_id)}
    for old in book.still_open(use.db, heard.account):
        # Code has read this message too, and its words for the errand may not be the model's.
        at_once = old.due == new.due and bool(old.quote) and (old.timed or not old.due)
        twice = old.id in touched and (alike(old.text, new.text) or at_once)
        if twice or (old.due == new.due and same(old.text, new.text) and use.shows(old)):
            what = f": {_line(use, old)}" if use.shows(old) else ""
            raise Refusal(f"That reminder is set already{what}.", *filter(use.shows, [old]))
    acts = _acts(use)
    made = acts.add(Commitment(new.text, "", explicit=True, when=when))
    use.remarks.extend(acts.remarks)
    return Saying(f"Reminder set: {_line(use, made)}")


def _list(use: Use, given: List) -> Saying:
    found = sorted(_open(use), key=lambda r: (r.due is None, r.due or r.created_at))
    return Saying.of(lines([_line(use, r) for r in found], "No reminder is open."), *found)


def _change(use: Use, given: Change) -> Proposal:
    every, words = _open(use), set(terms(given.reminder))
    found = [r for r in every if same(r.text, given.reminder)]
    found = found or [r for r in every if words and words <= set(terms(r.text))]
    if len(found) != 1:
        raise InvalidInput(f"{len(found)} open reminders have those words. It must be one.")
    old, now = found[0], use.heard.at
    about = {"kind": "reminder", "id": old.id, "action": given.action}
    named = f"“{one_line(old.text, 200)}” ({wording.when(old, now)})"
    question = f"Cancel the reminder {named}?"
    if given.action == "done":
        question = f"Mark {named} as done?"
    elif given.action == "move":
        if not given.when:
            raise InvalidInput("To move a reminder, give `when`.")
        when = read_when(given.when, now)
        due = old.due_in(now.tzinfo)
        hour = when.time or when.usual or (due.time() if due and old.timed else None)
        new = _timed(use, old, replace(when, time=hour))
        question = f"Move {named} to {wording.when(new, now)}?"
        about |= {"day": str(when.date), "time": str(hour or ""), "rrule": when.rrule or ""}
    return Proposal(Saying.of(question, old), about)


def confirmed(use: Use, about: Mapping[str, Any]) -> Saying:
    old, acts = book.find(use.db, use.heard.account, about["id"]), _acts(use)
    if not old or old.status != "open":
        raise Conflict("That reminder is no longer open.")
    if about["action"] == "move":
        hour = time.fromisoformat(about["time"]) if about["time"] else None
        day, rule = date.fromisoformat(about["day"]), about["rrule"] or None
        acts.move(old, replace(When("", (), day, hour, dated=True), rrule=rule))
    else:
        acts.close(old, "done" if about["action"] == "done" else "cancelled")
    return Saying.joined([*acts.done, *acts.remarks]) or Saying("")


def _timed(use: Use, reminder: Reminder, when: When) -> Reminder:
    now = use.heard.at
    new = timing.timed_by(replace(reminder, tz=str(now.tzinfo)), when, now)
    if new.is_past(now):
        raise InvalidInput(f"That time has passed. It is now {now:%Y-%m-%dT%H:%M}.")
    return new


def _open(use: Use) -> list[Reminder]:
    return [r for r in book.still_open(use.db, use.heard.account) if use.shows(r)]


def _line(use: Use, reminder: Reminder) -> str:
    return f"{quoted(reminder.text)} ({one_line(wording.when(reminder, use.heard.at), 120)})"


def _acts(use: Use) -> Acts:
    agenda = use.books.agenda
    return Acts(use.db, use.heard, agenda.reminders, agenda.overview, agenda.outbox)


TOOLS = (
    Spec("set_reminder", Set, _set, "adds", book.RECEIPT),
    Spec("list_reminders", List, _list),
    Spec("change_reminder", Change, _change, "asks"),
)
