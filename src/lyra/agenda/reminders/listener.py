"""Reminders in live talk."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from lyra.agenda.briefing import Briefing
from lyra.agenda.inbox import Outbox
from lyra.agenda.overview import Overview, in_words, listed
from lyra.agenda.reminders import book, commanding, noticing, raising
from lyra.agenda.reminders.acts import Acts
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying
from lyra.clock import Clock
from lyra.hearing import Heard, Outcome
from lyra.language.claims import Embed
from lyra.language.closing import touches
from lyra.language.commitments import notice
from lyra.language.kinds.promises import claims_a_reminder
from lyra.language.talk import agenda as commands
from lyra.language.talk.politeness import LONGEST
from lyra.store import Store, receipts

NOT_SET = 'Correction: no reminder was set. To set one, say "remind me to …" and when.'
OFF_THE_RECORD = "No reminder was set, since this chat is off the record and stores nothing."


class ReminderListener:
    def __init__(
        self,
        store: Store,
        reminders: Reminders,
        overview: Overview,
        briefing: Briefing,
        outbox: Outbox,
        embed: Callable[[], Embed | None],
        clock: Clock,
        *,
        in_passing: bool,
    ) -> None:
        self._in_passing = in_passing
        self._store = store
        self._reminders = reminders
        self._overview = overview
        self._briefing = briefing
        self._outbox = outbox
        self._embed = embed
        self._clock = clock

    def listen(self, heard: Heard) -> Outcome | None:
        if shown := self._show(heard):
            return shown
        embed, now = self._embed(), self._clock()
        text = commands.without_warning(heard.text, heard.at)
        noticed = notice(text, heard.at, embed).commitments
        commitments = [found for found in noticed if found.explicit or self._in_passing]
        with self._store.write() as db:
            self._reminders.lock(db)
            every = book.still_open(db, heard.account)
            given = receipts.of_message(db, heard.account, heard.message_id)
            if any(receipt.kind == book.RECEIPT for receipt in given):
                return _again(db, heard, given)
            acts = Acts(db, heard, self._reminders, self._overview, self._outbox)
            live = now - heard.at <= noticing.FRESH
            answer = live and commanding.answered(acts, embed)
            if answer or (live and commanding.obeyed(acts, every)):
                said = Saying.joined([*acts.done, *acts.remarks])
                return said.as_reply(tells=answer) if said and not heard.answered else None
            noticing.act_on(acts, commitments, every, now, embed)
            if not (acts.done or acts.remarks or heard.answered):
                returned = raising.returned_to(db, heard, every, embed)
                raising.raise_now(db, self._reminders, heard, returned)

        remarks = Saying.joined(acts.remarks) or Saying("")
        if acts.done:  # their words are in the receipts
            done = Saying.joined([*(replace(d, text="") for d in acts.done), remarks])
            return (done or remarks).as_aside()
        if remarks.text and len(heard.text) <= LONGEST and commitments:
            # A bare "set a reminder": there is nothing else to say.
            return remarks.as_reply(tells=True)
        return replace(remarks.as_aside(), review=partial(_corrected, heard, every))

    def bring_up(self, heard: Heard) -> Outcome | None:
        if heard.answered:
            return None
        with self._store.read() as db:
            return raising.untold(db, heard)

    def off_the_record(self, heard: Heard) -> Outcome | None:
        if shown := self._show(heard):
            return shown
        if notice(heard.text, heard.at, self._embed()).wants_reminder:
            return Outcome(aside=OFF_THE_RECORD)
        return Outcome(review=lambda reply: claims_a_reminder(reply) and OFF_THE_RECORD)

    def _show(self, heard: Heard) -> Outcome | None:
        look = None if heard.answered else commands.look(heard.text, heard.at)
        if not look:
            return None
        with self._store.read() as db:
            return self._in_words(db, heard, look).as_reply()

    def _in_words(self, db: Connection, heard: Heard, look: commands.Look) -> Saying:
        if look.what == "briefing":
            briefing = self._briefing.write(db, heard.account, heard.at)
            return briefing or Saying("Nothing is planned for today, and nothing is overdue.")
        view = self._overview.view(db, heard.account, heard.at, look.first, look.last)
        if look.what == "someday":
            text = listed("Someday", [reminder.text for reminder in view.someday])
            return Saying.of(text or "Someday is empty.", *view.someday)
        if look.what == "days":
            return Saying.of(in_words(view), *view.entries, *view.overdue)
        view = view.in_brief()
        return Saying.of(in_words(view, undated=True), *view.entries, *view.overdue, *view.undated)


def _again(db: Connection, heard: Heard, given: list[receipts.Receipt]) -> Outcome:
    """For a regenerated reply: nothing is done twice."""
    standing = [r for r in given if r.kind == book.RECEIPT and not r.undone]
    by_code = commands.change(heard.text, heard.at) or commands.only_a_time(heard.text, heard.at)
    # Their receipts are shown again, so the reply is as local as they are.
    about = filter(None, (book.find(db, heard.account, receipt.ref) for receipt in standing))
    said = Saying.of("\n\n".join(r.text for r in standing) if by_code else "", *about)
    return said.as_reply(tells=True) if said.text else said.as_aside()


def _corrected(heard: Heard, every: list[Reminder], reply: str) -> str | None:
    """She may truly speak of one that was set earlier."""
    claim = claims_a_reminder(reply)
    if not claim or touches(f"{claim} {heard.text}", [reminder.text for reminder in every], None):
        return None
    return NOT_SET
