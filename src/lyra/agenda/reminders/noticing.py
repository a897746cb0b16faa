"""Reminders that ordinary talk sets, repeats or closes."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from lyra.agenda.reminders import book, commanding, timing
from lyra.agenda.reminders.acts import Acts
from lyra.agenda.reminders.shapes import Reminder
from lyra.hearing import Heard
from lyra.language.claims import Embed
from lyra.language.closing import closes, names_it, same_thing, touches
from lyra.language.commitments import Commitment, words_of_moving
from lyra.language.cues import cue
from lyra.language.talk import agenda as commands

FRESH = timedelta(minutes=5)  # a message older than this was not said just now
UNDATED_KEEPS = timedelta(days=7)
_STILL = cue(r"still|yet|again|that|keep")
_CORRECTS = cue(r"instead|actually|now")


def act_on(
    acts: Acts,
    commitments: Sequence[Commitment],
    every: list[Reminder],
    now: datetime,
    embed: Embed | None,
) -> None:
    heard, spared = acts.heard, set[str]()
    ahead = commands.warning(heard.text, heard.at)
    for commitment in commitments:
        if is_stale(commitment, heard, now):
            continue
        if not commitment.text:
            commanding.ask_what(acts, commitment.when)
        elif old := _mentioned_before(commitment, heard, every, embed):
            spared.add(old.id)
            if old.created_at <= heard.at or now - heard.at <= FRESH:  # what was said later stands
                acts.renew(old, commitment)
        else:
            acts.add(commitment)
    if ahead:
        latest = commanding.just_changed(acts, book.still_open(acts.db, heard.account), 2)
        for reminder in [reminder for reminder in latest if reminder.due][-1:]:
            acts.warn(reminder, ahead)

    # An old message cannot be about a newer reminder.
    older = [r for r in every if r.id not in spared and r.created_at <= heard.at]
    found = closes(heard.text, [reminder.text for reminder in older], embed) if older else []
    for closing in found:
        if closing.sure:
            acts.close(older[closing.which], closing.status)
    if (unsure := [closing for closing in found if not closing.sure]) and not acts.remarks:
        commanding.ask_to_close(acts, [older[c.which] for c in unsure], unsure[0].status)
    closed = {closing.which for closing in found if closing.sure}
    _keep_in_mind(acts, [r for n, r in enumerate(older) if n not in closed], embed)


def _keep_in_mind(acts: Acts, among: list[Reminder], embed: Embed | None) -> None:
    """An overdue errand that the user still speaks of is not for Someday yet."""
    heard = acts.heard
    late = [r for r in among if timing.spoken_of(r, heard.at) != r]
    for which in touches(heard.text, [reminder.text for reminder in late], embed) if late else ():
        # Read again, as this message may have changed it.
        present = book.get(acts.db, heard.account, late[which].id)
        acts.reminders.save(acts.db, heard.account, timing.spoken_of(present, heard.at))


def is_stale(commitment: Commitment, heard: Heard, now: datetime) -> bool:
    when, age = commitment.when, now - heard.at
    if not when or not when.date or when.problem or when.rrule:
        return age > UNDATED_KEEPS
    if commitment.explicit and age <= FRESH:
        return False  # if that time has passed, she says so
    ends = timing.at(when.date, when.time or datetime.max.time(), str(heard.at.tzinfo))
    return ends < (now if age > FRESH else heard.at)


def _mentioned_before(
    commitment: Commitment, heard: Heard, every: list[Reminder], embed: Embed | None
) -> Reminder | None:
    """The same thing at another time is another reminder, unless it is said to have moved."""
    when, moved = commitment.when, words_of_moving(heard.text)

    def could_be(old: Reminder) -> bool:
        due = old.due_in(heard.at.tzinfo)
        if not (when and old.due and due):
            return True
        if when.time and old.timed:
            said = timing.due_of(when, str(heard.at.tzinfo), heard.at) if when.date else old.due
            return abs(said - old.due) < timedelta(minutes=2)
        return when.date == due.date()

    def is_retimed(old: Reminder) -> bool:
        # In "move the car" the word is the errand's own.
        return bool(corrects or moved - words_of_moving(old.text) or old.is_past(heard.at))

    corrects = _CORRECTS.search(heard.text)
    groups = [[r for r in every if could_be(r)], [r for r in every if is_retimed(r)]]
    for group in filter(None, groups):
        if (which := same_thing(commitment.text, [r.text for r in group], embed)) is not None:
            return group[which]
    if when and moved and not commitment.explicit:  # "the vet moved my appointment"
        dated = [r for r in every if r.due and r.kind == commitment.kind != "task" and not r.rrule]
        named = [r for r in dated if names_it(commitment.text, r.text)]
        return named[0] if len(named) == 1 else None
    if when or commitment.explicit:
        return None
    # "Still haven't done the permit" names it loosely.
    near = touches(commitment.text, [reminder.text for reminder in every], embed)
    return every[near[0]] if near and _STILL.search(commitment.quote) else None
