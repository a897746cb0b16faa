"""What she brings up in a chat: nudges not yet told, and reminders whose topic has come back."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from lyra.actions import Run
from lyra.agenda import inbox, preferences
from lyra.agenda.inbox import Item
from lyra.agenda.overview import USUAL_LENGTH
from lyra.agenda.reminders import book, timing, wording
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying
from lyra.hearing import Heard, Outcome
from lyra.language.claims import Embed
from lyra.language.closing import touches
from lyra.language.commitments import notice
from lyra.store import new_id, schema

MOST_TOLD = 3
SAME_TALK = timedelta(hours=1)
OFF_THE_RECORD = "No reminder was set, since this chat is off the record and stores nothing."


def context(run: Run) -> list[Outcome]:
    db, heard, embed = run.db, run.heard, run.services.embed()
    if heard.off_the_record:
        wanted = notice(heard.text, heard.at, embed).wants_reminder
        return [Outcome(aside=OFF_THE_RECORD, refused=OFF_THE_RECORD)] if wanted else []
    every = book.still_open(db, run.account)
    _keep_in_mind(run, [reminder for reminder in every if reminder.created_at <= heard.at])
    if heard.answered:
        return []
    if not (run.questions or any(receipt.kind == book.RECEIPT for receipt in run.receipts())):
        _raise_now(db, run.use(Reminders), heard, _returned_to(db, heard, every, embed))
    return [*filter(None, [_untold(db, heard)])]


def _keep_in_mind(run: Run, among: list[Reminder]) -> None:
    """An overdue errand that the user still speaks of is not for Someday yet."""
    late = [r for r in among if timing.spoken_of(r, run.now) != r]
    for which in (
        touches(run.heard.text, [r.text for r in late], run.services.embed()) if late else ()
    ):
        run.use(Reminders).save(run.db, run.account, timing.spoken_of(late[which], run.now))


def _returned_to(
    db: Connection, heard: Heard, every: list[Reminder], embed: Embed | None
) -> list[Reminder]:
    """Undated reminders whose topic this message takes up anew."""
    waiting = [r for r in every if not r.due and not r.someday and _rested(db, heard, r)]
    topics = [reminder.topic or reminder.text for reminder in waiting]
    return [waiting[which] for which in touches(heard.text, topics, embed)] if waiting else []


def _raise_now(db: Connection, reminders: Reminders, heard: Heard, found: list[Reminder]) -> None:
    """Into the inbox alone: the user is here, so no channel is needed."""
    account, now = heard.account, heard.at
    cap = preferences.load(db, account).daily_cap
    for reminder in found[:MOST_TOLD]:
        asked = bool(reminder.topic) and not reminder.nudged_at
        if asked or inbox.unasked_today(db, account, now) < cap:
            inbox.add(
                db, account, Item(new_id(), reminder.id, wording.nudge(reminder, now), now, asked)
            )
            ignored = reminder.ignored + 1
            someday = ignored >= len(timing.UNDATED_WAITS)
            reminders.save(
                db, account, replace(reminder, ignored=ignored, nudged_at=now, someday=someday)
            )


def _untold(db: Connection, heard: Heard) -> Outcome | None:
    account, i = heard.account, schema.inbox.c
    waiting = inbox.where(db, account, ~i.told, ~i.read, i.reminder_id.is_not(None), limit=500)
    latest = list({item.reminder_id: item for item in reversed(waiting)}.values())[::-1]
    if not latest:
        return None
    those = schema.reminders.c.id.in_([item.reminder_id for item in latest])
    known = {reminder.id: reminder for reminder in book.where(db, account, those)}
    pairs = [(item, known[item.reminder_id]) for item in latest if item.reminder_id in known]
    news = [(line, r) for item, r in pairs if (line := _retold(item, r, heard.at))]
    lines = [f"Reminder: {line}" for line, _ in news[:MOST_TOLD]]
    if (more := len(news) - MOST_TOLD) > 0:
        lines.append(f"{more} more {'is' if more == 1 else 'are'} in your inbox.")
    about = [reminder for _, reminder in news[:MOST_TOLD]]
    ids = [item.id for item in waiting]
    told = Saying.of("\n\n".join(lines), *about).as_aside()
    return replace(told, given=lambda db: inbox.mark(db, account, ids, told=True))


def _retold(item: Item, reminder: Reminder, now: datetime) -> str | None:
    """A nudge may have waited for days. None if its time was changed, or it has taken place."""
    if item.due and item.due != reminder.due and not reminder.rrule:
        return None
    then = replace(reminder, due=item.due)
    if not then.is_late(now) or then.is_late(item.at):
        return item.text
    over = reminder.kind == "appointment" and then.is_past(now - USUAL_LENGTH)
    return None if over else wording.nudge(then, now)


def _rested(db: Connection, heard: Heard, reminder: Reminder) -> bool:
    if reminder.nudged_at:
        return heard.at - reminder.nudged_at > timing.DAY * (1 << max(reminder.ignored - 1, 0))
    if heard.at - reminder.created_at > SAME_TALK:
        return True
    said_in = select(schema.messages.c.session_id).filter_by(id=reminder.message_id or "")
    return bool(db.scalar(said_in) != heard.session_id)
