"""Setting, changing and closing reminders, each with a receipt."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import Field

from lyra.actions import Effect, Question, Refusal, Result, Run, Undo, action
from lyra.actions.arguments import Offset, Which, Words, page
from lyra.actions.deleting import FINAL, deleted
from lyra.agenda import inbox
from lyra.agenda.delivery import answers
from lyra.agenda.delivery.courier import Courier
from lyra.agenda.overview import Overview
from lyra.agenda.presence import is_running
from lyra.agenda.reminders import book, editing, repeats, timing, typed, wording
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.shapes import Reminder, Status
from lyra.agenda.saying import Saying
from lyra.clock import localize
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.features.reminders import duplicates
from lyra.language.commitments import Commitment, Kind
from lyra.language.cues import cue
from lyra.language.dates import When
from lyra.language.grounding import named_by
from lyra.store import new_id, preferences, receipts, schema
from lyra.store.receipts import Receipt

NO_CHANNEL = "With no notification channel set, I can only remind you while I am open."
NOT_RUNNING = "Lyra is not running, and delivers nothing until `lyra` is started."
_EITHER_HALF = re.compile(r"(?<![\d:.])(?:1[0-2]|[1-9])(?:[:.]\d\d)?$")
_HALF = cue(r"morning|afternoon|evening|(?:to)?night|in")
Time = Annotated[
    Words, Field(description='ISO 8601, or words such as "tomorrow at 4pm" or "every Monday at 9"')
]


def _undo(run: Run, receipt: Receipt) -> None:
    run.use(Reminders).undo(run.db, run.account, receipt)


def _origin(run: Run, receipt: Receipt) -> Saying:
    return Saying.of("", *filter(None, [book.find(run.db, run.account, receipt.ref)]))


UNDO = Undo(book.RECEIPT, _undo, _origin)


@action(Effect.READ, tool=True, mcp=True)
def list_reminders(run: Run, offset: Offset = 0) -> Result[None]:
    """List the user's open reminders, soonest first, with the time now in their zone."""
    found = [*filter(run.shows, book.still_open(run.db, run.account))]
    found.sort(key=lambda r: (r.due is None, r.due or r.created_at))
    data = page("reminders", [*map(shown, found)], offset)
    return Result(None, Saying.of("", *found), data=data | {"now": run.now.replace(microsecond=0)})


@action(Effect.ADD, UNDO, tool=True, mcp=True)
def set_reminder(
    run: Run,
    text: Words,
    when: Time | None = None,
    *,
    read: When | None = None,
    rrule: str | None = None,
    kind: Kind = "task",
    quote: str = "",
    explicit: bool = True,
    topic: str | None = None,
    local_only: bool = False,
    revises: str | None = None,
    as_given: bool = False,
) -> Result[Reminder]:
    """Set a reminder, which Lyra delivers to the user. Tell them the `due` that comes back."""
    # `read` is `when` already resolved, and `revises` the one that this chat is still settling.
    # `as_given` is for programs: a twin is no duplicate, and a past time comes at once.
    text = text if as_given else " ".join(text.split())
    quote = quote or ("" if run.message_id else text)
    new = Reminder(new_id(), text, quote, _zone(run), run.now, kind, explicit, topic=topic)
    new = replace(new, message_id=run.message_id, local_only=local_only or run.caller.local_only)
    if as_given:
        new = editing.retimed(new, when, rrule, run.now)
        return _kept(run, "Reminder set", None, new, since=min(new.due or run.now, run.now))
    read = read or (editing.read_when(when, run.now) if when else None)
    said = Commitment(text, quote, kind, explicit, read, topic)
    if revises:
        return _renewed(run, _open(run, revises), said, text)
    if old := duplicates.twin(run, said):
        return _renewed(run, old, said, old.text)
    new = (_timed(run, new, timing.with_usual_rule(new, read)) if read else None) or new
    return _kept(run, "Reminder set", None, new, since=run.now)


@action(Effect.CHANGE, UNDO, tool=True)
def move_reminder(
    run: Run,
    id: Which,
    when: Time | None = None,
    *,
    read: When | None = None,
    by: timedelta | None = None,
) -> Result[Reminder]:
    """Move a reminder. It keeps the day or the time that `when` leaves out."""
    old = _open(run, id)
    if by:  # whole days keep the time on the clock
        due = old.due_in(run.now.tzinfo) or run.now
        to = (due.astimezone(UTC) + by).astimezone(due.tzinfo) if by.seconds else due + by
        hour = to.time() if old.timed or by.seconds else None
        read = When("", (), to.date(), hour, dated=to.date() != due.date())
    read = read or editing.read_when(when or "", run.now)
    if not (new := _timed(run, old, _completed(read, old, run.now))):
        return Result(old)
    return _kept(run, "Reminder moved" if old.due else "Reminder set", old, new)


@action(Effect.CHANGE, UNDO)
def rename_reminder(run: Run, id: Which, text: Words) -> Result[Reminder]:
    old = _open(run, id)
    return _kept(run, "Reminder renamed", old, replace(old, text=text[: editing.MAX_TEXT]))


@action(Effect.CHANGE, UNDO)
def snooze_reminder(run: Run, id: Which, *, until: When | datetime | None) -> Result[Reminder]:
    """With no time, for an hour."""
    old = _open(run, id)
    if isinstance(until, When) and run.door == "talk":
        if not (probe := _timed(run, old, replace(until, rrule=None))):
            return Result(old)
        until = probe.due
    if not isinstance(until, datetime):
        until = typed.snoozed_until(old, until, run.now)
    new = run.use(Reminders).snooze(run.db, run.account, old, until)
    return _reported(run, f"Snoozed until {_moment(run, until)}: {old.text}", old, new)


@action(Effect.CHANGE, UNDO)
def warn_ahead(run: Run, *, ahead: timedelta) -> Result[None]:
    """An early nudge for the reminder that was just spoken of."""
    latest = just_changed(run, book.still_open(run.db, run.account), 2)
    for old, due in [(r, r.due) for r in latest if r.due][-1:]:
        if due - ahead <= run.now:
            run.remarks.append(Saying.of(f"It is too late for that: {_line(run, old)}.", old))
            break
        new = run.use(Reminders).save(run.db, run.account, replace(old, snoozed_until=due - ahead))
        when = _moment(run, due - ahead)
        if old.snoozed_until and old.snoozed_until != new.snoozed_until:
            when += f", in place of {_moment(run, old.snoozed_until)}"
        done = _reported(run, f"Early reminder {when}: {old.text}", old, new)
        return Result(None, done.said, done.receipt)
    return Result(None)


@action(Effect.CHANGE, UNDO, tool=True, mcp=True)
def complete_reminder(run: Run, id: Which) -> Result[Reminder]:
    """Mark a reminder as done. Of a repeating one, only one occurrence is."""
    return _closed(run, _open(run, id), "done")


@action(Effect.CHANGE, UNDO, tool=True)
def cancel_reminder(run: Run, id: Which) -> Result[Reminder]:
    """Cancel a reminder, with all its repeats."""
    return _closed(run, _open(run, id), "cancelled")


@action(Effect.CHANGE, UNDO)
def clear_someday(run: Run, *, ids: Collection[str]) -> Result[int]:
    """Cancels them, so each can be reopened. One that has left Someday meanwhile is spared."""
    r, chosen = schema.reminders.c, set(ids)
    shelved = book.where(run.db, run.account, r.someday, r.status == "open")
    return Result(len([_closed(run, old, "cancelled") for old in shelved if old.id in chosen]))


@action(Effect.CHANGE, UNDO)
def edit_reminder(run: Run, id: str, *, given: Mapping[str, Any]) -> Result[Reminder]:
    """A null `due` or `rrule` removes it. A new `tz` keeps the time on the clock."""
    old, keeper = book.get(run.db, run.account, id), run.use(Reminders)
    plain = {n: given[n] for n in ("text", "tz", "kind", "someday") if given.get(n) is not None}
    new = replace(timing.noticed(old) if given.get("someday") is False else old, **plain)
    localize(run.now, new.tz)
    if given.keys() & {"due", "rrule", "tz"}:
        due = given["due"] if "due" in given else _on_the_clock(old)
        rule = given.get("rrule") if "rrule" in given or not due else repeats.remaining(old)
        new = editing.retimed(new, due, rule, run.now)
    if given.get("someday"):
        new = replace(editing.retimed(new, None, None, run.now), someday=True)
    if (status := given.get("status")) and status != old.status:
        new = keeper.close(run.db, run.account, new, status)
    else:
        new = keeper.save(run.db, run.account, new)
    return _reported(run, f"Reminder changed: {_line(run, new)}", old, new)


def _ask_to_delete(run: Run, id: Which) -> Question:
    old = _find(run, id)
    asked = Saying.of(f'Delete the reminder “{old.text}” for good? Say "yes" to go ahead.', old)
    return Question(asked, [delete_reminder(old.id)])


@action(Effect.DESTROY, FINAL, ask=_ask_to_delete)
def delete_reminder(run: Run, id: Which) -> Result[str]:
    """The message that set it stays."""
    gone = _find(run, id).id
    run.use(Reminders).remove(run.db, run.account, [gone])
    receipts.drop(run.db, run.account, [gone])
    return deleted(run, "The reminder", gone)


@action(Effect.CHANGE)
def answer_nudge(run: Run, id: str, answer: str) -> Result[str]:
    """Done, Snooze or Dismiss on an item of the inbox."""
    return Result(answers.answer(run.db, run.use(Reminders), run.account, id, answer, run.now))


def shown(reminder: Reminder) -> dict[str, Any]:
    due = reminder.local_due
    when = due.date() if due and not reminder.timed else due
    plain = {name: getattr(reminder, name) for name in ("id", "text", "rrule", "status")}
    return plain | {"due": when}


def just_changed(run: Run, among: list[Reminder], messages: int) -> list[Reminder]:
    """By this message, or else by the latest of so many before it."""
    found = ([r for r in among if r.id in ids] for ids in run.lately_changed(messages))
    return next(filter(None, found), [])


def _find(run: Run, which: str) -> Reminder:
    found = book.find(run.db, run.account, which)
    if not found and run.door != "direct":
        every = [*filter(run.shows, book.still_open(run.db, run.account))]
        found = named_by(which, every, lambda reminder: reminder.text)
    if not (found and run.shows(found)):
        raise NotFound("No reminder has that id.")
    return found


def _open(run: Run, which: str) -> Reminder:
    if (found := _find(run, which)).status != "open":
        raise Conflict(f"That reminder is {found.status} already.")
    return found


def _renewed(run: Run, old: Reminder, said: Commitment, text: str) -> Result[Reminder]:
    """It was mentioned again, perhaps with more said about when."""
    if run.door == "tool":
        raise Refusal(f"That reminder is set already: {_line(run, old)}.", old)
    if old.created_at > run.now and run.services.clock() - run.now > duplicates.FRESH:
        return Result(old)  # what was said later stands
    new = replace(timing.noticed(old), text=text, explicit=old.explicit or said.explicit)
    when, due = said.when, old.due_in(run.now.tzinfo)
    if when and not (due and _adds_nothing(when, due, old)):
        kind = said.kind if old.kind == "task" else old.kind
        new = _timed(run, replace(new, kind=kind), _completed(when, old, run.now)) or new
    new = timing.spoken_of(new, run.now)
    changed = (new.text, new.due, new.rrule) != (old.text, old.due, old.rrule)
    return _kept(run, "Reminder updated" if changed else "Already on your list", old, new)


def _closed(run: Run, old: Reminder, status: Status) -> Result[Reminder]:
    new = run.use(Reminders).close(run.db, run.account, old, status)
    when = wording.when(new, run.now, run.caller.language)
    again = f" (next {when})" if new.status == "open" else ""
    return _reported(run, f"{status.title()}: {old.text}{again}", old, new)


def _timed(run: Run, reminder: Reminder, when: When) -> Reminder | None:
    """If that time cannot be, she says why and asks for another. Other doors are refused."""
    try:
        new = timing.timed_by(replace(reminder, topic=None, tz=_zone(run)), when, run.now)
        if new.is_past(run.now):
            said = wording.capital(wording.when(new, run.now))
            if run.door != "talk":
                said = f"It is now {run.now:%Y-%m-%dT%H:%M}. {said}"
            raise InvalidInput(f"{said} has passed.")
    except InvalidInput as error:
        if run.door != "talk":
            raise
        asked = f"{error} {wording.asking_when(run.caller.language)}".strip()
        run.questions.append(Question(Saying(asked), about={"when_of": reminder.id}))
        return None
    return new


def _kept(
    run: Run, verb: str, old: Reminder | None, new: Reminder, since: datetime | None = None
) -> Result[Reminder]:
    """What falls due at `since` or after it is not missed."""
    db, account = run.db, run.account
    new = run.use(Reminders).save(db, account, new, since and since - timedelta(seconds=1))
    if old:
        inbox.need_no_telling(db, old.id)
    text = f"{verb}: {_line(run, new)}"
    if run.message_id:
        told = preferences.get(db, account, "told of no channel")
        if not told and not run.use(Courier).has_channels(db, account):
            preferences.put(db, account, "told of no channel", True)
            text += f". {NO_CHANNEL}"
        moved = not old or old.due != new.due
        clashes = run.use(Overview).clashes(db, account, new)[:3] if moved else []
        for other in clashes:
            clash = f"That clashes with {other.text} ({_moment(run, other.start)})."
            run.remarks.append(Saying.of(clash, other))
        if clashes and run.heard.answered:  # no reply will carry those
            text = f"{text.rstrip('.')}. It clashes with something else."
    return _reported(run, text, old, new)


def _reported(run: Run, text: str, old: Reminder | None, new: Reminder) -> Result[Reminder]:
    receipt = run.receipt(book.RECEIPT, text, new.id, **book.way_back(old, new))
    data, settings = shown(new), run.services.settings()
    waits = run.door == "mcp" and new.status == "open"
    if waits and not (settings.database_url or is_running(settings.home)):
        data["warning"] = NOT_RUNNING
    return Result(new, Saying.of(text, *filter(None, [old])), receipt, data)


def _zone(run: Run) -> str:
    return run.now.tzinfo.key if isinstance(run.now.tzinfo, ZoneInfo) else "UTC"


def _line(run: Run, reminder: Reminder) -> str:
    return wording.line(reminder, run.now, run.caller.language)


def _moment(run: Run, at: datetime) -> str:
    return wording.moment(at, run.now, language=run.caller.language)


def _on_the_clock(reminder: Reminder) -> str | None:
    due = reminder.local_due
    return (due.replace(tzinfo=None) if reminder.timed else due.date()).isoformat() if due else None


def _adds_nothing(when: When, due: datetime, old: Reminder) -> bool:
    same_time = when.time is None or (old.timed and when.time == due.time())
    return when.date == due.date() and same_time and when.rrule in (None, old.rrule)


def _completed(when: When, old: Reminder, now: datetime) -> When:
    """ "Make that 4pm" keeps the day, and "make that Friday" the time."""
    due = old.due_in(now.tzinfo)
    if not due or when.problem:
        return when
    if when.time and old.timed and _EITHER_HALF.search(when.text) and not _HALF.search(when.text):
        hour = min((when.time.hour % 12, when.time.hour % 12 + 12), key=lambda h: abs(h - due.hour))
        when = replace(when, time=when.time.replace(hour=hour))
    still_to_come = when.time and (due.date(), when.time) > (now.date(), now.time())
    if still_to_come and not when.dated and not when.text.lower().startswith("in "):
        when = replace(when, date=due.date())
    if not (when.time or when.usual) and old.timed:
        when = replace(when, time=due.time())
    if old.rrule and not when.rrule:
        weekly = "FREQ=WEEKLY" in old.rrule and when.dated and "," not in old.rrule
        left = repeats.remaining(old) or ""
        kept = [p for p in left.split(";") if not (weekly and p.startswith("BYDAY"))]
        if when.dated and not weekly:
            kept = [p for p in kept if not p.startswith("BYMONTH")]
        when = replace(when, rrule=";".join(kept))
    return when
