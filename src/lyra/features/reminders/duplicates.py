"""Whether a reminder that is asked for is one that is set already. Every door asks here."""

from datetime import timedelta

from lyra.actions import Run
from lyra.agenda.reminders import book, timing
from lyra.agenda.reminders.shapes import Reminder
from lyra.hearing import Heard
from lyra.language.claims import Embed
from lyra.language.closing import names_it, same_thing, touches
from lyra.language.commitments import Commitment, words_of_moving
from lyra.language.cues import cue
from lyra.language.grounding import alike, same

FRESH = timedelta(minutes=5)  # a message older than this was not said just now
_STILL = cue(r"still|yet|again|that|keep")
_CORRECTS = cue(r"instead|actually|now")


def twin(run: Run, said: Commitment) -> Reminder | None:
    """In talk other words may name it. Elsewhere it has the same words and time."""
    every = [*filter(run.shows, book.still_open(run.db, run.account))]
    when = said.when if said.when and said.when.date and not said.when.problem else None
    due = timing.due_of(when, str(run.now.tzinfo), run.now) if when else None
    its_own = {receipt.ref for receipt in run.receipts()}
    for old in every:
        at_once = old.due == due and (old.rrule == (when and when.rrule) or old.id in its_own)
        if at_once and same(old.text, said.text) and old.topic == said.topic:
            return old
        # An interpreter has read this message too, and its words may not be the mind's.
        reworded = alike(old.text, said.text) or (at_once and old.quote and (old.timed or not due))
        if reworded and old.id in its_own and run.door == "tool":
            return old
    if run.door != "talk":
        return None
    others = [old for old in every if old.id not in its_own]
    return _mentioned_before(said, run.heard, others, run.services.embed())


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
