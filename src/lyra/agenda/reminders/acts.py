"""What one message does to the reminders, each change with its receipt."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from lyra.agenda import inbox
from lyra.agenda.inbox import Outbox
from lyra.agenda.overview import Overview
from lyra.agenda.reminders import repeats, timing, wording
from lyra.agenda.reminders.book import Reminders
from lyra.agenda.reminders.shapes import Reminder, Status
from lyra.agenda.saying import Saying
from lyra.errors import InvalidInput
from lyra.hearing import Heard
from lyra.language.commitments import Commitment
from lyra.language.cues import cue
from lyra.language.dates import When
from lyra.store import new_id, preferences, questions

QUESTION = "reminder"
NO_CHANNEL = "With no notification channel set, I can only remind you while I am open."
_EITHER_HALF = re.compile(r"(?<![\d:.])(?:1[0-2]|[1-9])(?:[:.]\d\d)?$")
_HALF = cue(r"morning|afternoon|evening|(?:to)?night|in")


@dataclass
class Acts:
    db: Connection
    heard: Heard
    reminders: Reminders
    overview: Overview
    outbox: Outbox
    done: list[Saying] = field(default_factory=list)  # the words of the receipts
    remarks: list[Saying] = field(default_factory=list)  # questions, clashes and problems

    @property
    def _zone(self) -> str:
        zone = self.heard.at.tzinfo
        return zone.key if isinstance(zone, ZoneInfo) else "UTC"

    def add(self, commitment: Commitment) -> Reminder:
        heard = self.heard
        reminder = Reminder(
            new_id(),
            commitment.text,
            commitment.quote,
            self._zone,
            heard.at,
            commitment.kind,
            commitment.explicit,
            topic=commitment.topic,
            message_id=heard.message_id,
        )
        if when := commitment.when:
            reminder = self._timed(reminder, timing.with_usual_rule(reminder, when)) or reminder
        return self._keep("Reminder set", None, reminder)

    def renew(self, old: Reminder, commitment: Commitment) -> None:
        """It was mentioned again, perhaps with more said about when."""
        new = replace(timing.noticed(old), explicit=old.explicit or commitment.explicit)
        when = commitment.when
        due = old.due_in(self.heard.at.tzinfo)
        if when and not (due and _adds_nothing(when, due, old)):
            kind = commitment.kind if old.kind == "task" else old.kind
            new = self._timed(replace(new, kind=kind), _completed(when, old, self.heard.at)) or new
        new = timing.spoken_of(new, self.heard.at)
        moved = (new.due, new.rrule) != (old.due, old.rrule)
        self._keep("Reminder updated" if moved else "Already on your list", old, new)

    def move(self, old: Reminder, when: When) -> None:
        if new := self._timed(old, _completed(when, old, self.heard.at)):
            self._keep("Reminder moved" if old.due else "Reminder set", old, new)

    def shift(self, old: Reminder, by: timedelta) -> None:
        """Whole days keep the time on the clock."""
        now = self.heard.at
        due = old.due_in(now.tzinfo) or now
        to = (due.astimezone(UTC) + by).astimezone(due.tzinfo) if by.seconds else due + by
        hour = to.time() if old.timed or by.seconds else None
        self.move(old, When("", (), to.date(), hour, dated=to.date() != due.date()))

    def snooze(self, old: Reminder, when: When | None) -> None:
        now = self.heard.at
        if when and not (probe := self._timed(old, replace(when, rrule=None))):
            return
        until = (probe.due if when and probe else None) or timing.snooze_ends(old, now)
        new = self.reminders.snooze(self.db, self.heard.account, old, until)
        self._report(f"Snoozed until {wording.moment(until, now)}: {old.text}", old, new)

    def warn(self, old: Reminder, ahead: timedelta) -> None:
        now = self.heard.at
        if not old.due or old.due - ahead <= now:
            self.remarks.append(
                Saying.of(f"It is too late for that: {wording.line(old, now)}.", old)
            )
            return
        new = replace(old, snoozed_until=old.due - ahead)
        new = self.reminders.save(self.db, self.heard.account, new)
        when = wording.moment(old.due - ahead, now)
        if old.snoozed_until and old.snoozed_until != new.snoozed_until:
            when += f", in place of {wording.moment(old.snoozed_until, now)}"
        self._report(f"Early reminder {when}: {old.text}", old, new)

    def close(self, old: Reminder, status: Status) -> None:
        new = self.reminders.close(self.db, self.heard.account, old, status)
        again = f" (next {wording.when(new, self.heard.at)})" if new.status == "open" else ""
        self._report(f"{status.title()}: {old.text}{again}", old, new)

    def ask(self, question: str, about: dict[str, object], *things: Reminder) -> None:
        if not self.heard.answered:
            questions.ask(self.db, self.heard.account, self.heard.message_id, QUESTION, about)
            self.remarks.append(Saying.of(question, *things))

    def _timed(self, reminder: Reminder, when: When) -> Reminder | None:
        """None if that time cannot be; she says why, and asks for another."""
        try:
            new = timing.timed_by(replace(reminder, topic=None, tz=self._zone), when, self.heard.at)
            if new.is_past(self.heard.at):
                said = wording.capital(wording.when(new, self.heard.at))
                raise InvalidInput(f"{said} has passed.")
        except InvalidInput as error:
            self.ask(f"{error} When should it be?", {"when_of": reminder.id})
            return None
        return new

    def _keep(self, verb: str, old: Reminder | None, new: Reminder) -> Reminder:
        db, account, now = self.db, self.heard.account, self.heard.at
        new = self.reminders.save(db, account, new, since=now if not old else None)
        if old:
            inbox.need_no_telling(db, old.id)
        text = f"{verb}: {wording.line(new, now)}"
        told = preferences.get(db, account, "told of no channel")
        if not told and not self.outbox.has_channels(db, account):
            preferences.put(db, account, "told of no channel", True)
            text += f". {NO_CHANNEL}"
        self._report(text, old, new)
        if not old or old.due != new.due:
            for other in self.overview.clashes(db, account, new)[:3]:
                clash = f"That clashes with {other.text} ({wording.moment(other.start, now)})."
                self.remarks.append(Saying.of(clash, other))
        return new

    def _report(self, text: str, old: Reminder | None, new: Reminder) -> None:
        self.reminders.report(self.db, self.heard.account, text, old, new, self.heard.message_id)
        self.done.append(Saying.of(text, *([old] if old else [])))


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
