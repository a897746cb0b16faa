"""What a line typed as a reminder asks for: `lyra remind`, and quick add on the page."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from lyra.agenda.reminders import editing, timing, wording
from lyra.agenda.reminders.shapes import Reminder
from lyra.errors import InvalidInput
from lyra.language.commitments import Commitment, notice
from lyra.language.dates import When, dates
from lyra.language.talk import agenda as commands
from lyra.store import new_id

_LEAD = re.compile(r"(?:me(?: |$))?(?:(?:to|that|about) )?", re.IGNORECASE)
# "notes from yesterday"
_TOPIC = re.compile(r"\b(?:about|from|of|since|for) \S*(?: \S+){0,2}$", re.IGNORECASE)


def requests_in(words: str, at: str | None, repeat: str | None, now: datetime) -> list[Commitment]:
    """With `at`, the words are kept as they are. Raises unless every one can be set."""
    text = _LEAD.sub("", words, count=1)
    found = () if at else notice(f"remind me to {text}", now, None).commitments
    if not found or not all(each.when or each.topic for each in found):
        # The whole line is one request, whatever it would mean in the middle of a chat.
        rest, when = (text, editing.read_when(at, now)) if at else _split(text, now)
        found = [Commitment(rest, text, when=when)]
    if len(found) == 1 and found[0].kind == "task":
        # Read as a remark, "dentist appointment at 4" shows its kind, and so can clash.
        remarks = notice(f"{text} {at or ''}", now, None).commitments
        found = [replace(found[0], kind=remarks[0].kind)] if remarks else found
    asked = [
        replace(
            each,
            quote=text,
            explicit=True,
            when=_repeating(each.when, repeat, now) if repeat else each.when,
        )
        for each in found
    ]
    for each in asked:
        preview(each, now)
    return asked


def without_time(words: str, at: str | None, now: datetime) -> tuple[str, When | None]:
    """Parts "the permit for 20 minutes" into which reminder, and until when."""
    if at:
        return words, editing.read_when(at, now)
    every = words.split()
    for n in range(1, len(every)):
        tail = re.sub(r"^(?:for|by) ", "in ", " ".join(every[n:]))
        if when := commands.only_a_time(re.sub(r"^(?:until|till|to) ", "", tail), now):
            return " ".join(every[:n]), when
    return words, None


def snoozed_until(reminder: Reminder, when: When | None, now: datetime) -> datetime:
    if not when:
        return timing.snooze_ends(reminder, now)
    until = timing.due_of(when, str(now.tzinfo), now)
    if until <= now:
        raise InvalidInput("That time has passed, so nothing was snoozed.")
    return until


def _split(text: str, now: datetime) -> tuple[str, When | None]:
    meant = [w for w in dates(text, now) if not (w.past and _TOPIC.search(text[: w.spans[0][1]]))]
    when = min(meant, key=lambda when: when.past, default=None)
    for start, end in sorted(when.spans if when else (), reverse=True):
        text = text[:start] + text[end:]
    return " ".join(text.split()).strip(" ,"), when


def preview(asked: Commitment, now: datetime) -> Reminder:
    """What setting it would make."""
    if not asked.text:
        raise InvalidInput("Say what to remind you of, as in: call Ada tomorrow at 4")
    when, made = asked.when, now.astimezone(UTC)
    new = Reminder(new_id(), asked.text, asked.quote, str(now.tzinfo), made, asked.kind)
    if not when:
        return replace(new, topic=asked.topic)
    new = timing.timed_by(new, timing.with_usual_rule(new, when), now)
    if new.is_past(now) and not new.rrule:
        said = wording.capital(wording.when(new, now))
        raise InvalidInput(f"{said} has passed, so nothing was set.")
    return new


def _repeating(when: When | None, repeat: str, now: datetime) -> When:
    if "=" in repeat:
        return replace(when or When("", (), now.date()), rrule=repeat)
    said = commands.only_a_time(repeat, now) or commands.only_a_time(f"every {repeat}", now)
    if not (said and said.rrule):
        raise InvalidInput(
            f'{repeat[:80]!r} is not a repeat that I can read. Try "every monday", "weekly" or '
            "FREQ=WEEKLY;BYDAY=MO."
        )
    return replace(when, rrule=said.rrule, time=when.time or said.time) if when else said
