"""Short commands about reminders, and answers to her questions. Code gives the whole reply."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter

from lyra.agenda import inbox
from lyra.agenda.reminders import book
from lyra.agenda.reminders.acts import QUESTION, Acts
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying
from lyra.language.claims import Embed
from lyra.language.commitments import Commitment, notice
from lyra.language.cues import cue
from lyra.language.dates import When
from lyra.language.kinds import answers
from lyra.language.talk import agenda as commands
from lyra.language.talk.politeness import bare
from lyra.language.text.terms import terms
from lyra.store import questions, receipts
from lyra.store.schema import inbox as items

_WHEN = TypeAdapter(When)
_DROPS_IT = cue(r"^(?:never ?mind|forget it|nothing|cancel|no|nah|nope|skip it|leave it)")
_AFFIRMS = cue(r"^(?:yes|yeah|yep|yup|y|it is|i did|sure|ok|okay|correct|right|please)")
# Talk that has moved on, and names nothing to be reminded of.
_MOVES_ON = cue(
    r"^(?:(?:thanks|thank you|ok|okay|yes|hi|hello|hey|bye|hm+|lol|cool|great)$|(?:tell|show|give"
    r"|write|help|teach|find) me|explain|what|why|how|who|where|which)"
)
_ORDINALS = ("first", "second", "third")


def ask_what(acts: Acts, when: When | None) -> None:
    when = when and replace(when, text="", spans=())
    question = "What should I remind you of?" if when else "What should I remind you of, and when?"
    acts.ask(question, {"what_for": when and _WHEN.dump_python(when, mode="json")})


def ask_to_close(acts: Acts, among: list[Reminder], status: str) -> None:
    verb = "mark as done" if status == "done" else "cancel"
    names = " or ".join(f'"{reminder.text}"' for reminder in among[:3])
    question = (
        f"Should I {verb} {names}?" if len(among) == 1 else f"Which should I {verb}: {names}?"
    )
    acts.ask(question, {"close": [r.id for r in among[:3]], "status": status}, *among[:3])


def answered(acts: Acts, embed: Embed | None) -> bool:
    """Whether the message answers what she last asked."""
    heard = acts.heard
    about = questions.asked(acts.db, heard.previous and heard.previous.id, QUESTION) or {}
    if "what_for" in about:
        return _what(acts, about["what_for"], embed)
    if "close" in about:
        return _which(acts, about)
    reminder = book.find(acts.db, heard.account, about.get("when_of", ""))
    if (
        reminder
        and reminder.status == "open"
        and (when := commands.only_a_time(heard.text, heard.at))
    ):
        acts.move(reminder, when)
        return True
    return False


def obeyed(acts: Acts, every: list[Reminder]) -> bool:
    """Whether the message is a command to change a reminder."""
    heard = acts.heard
    change = commands.change(heard.text, heard.at)
    if not change:
        # "Actually, 4pm", straight after one was set.
        when = commands.only_a_time(heard.text, heard.at)
        it = when and not when.past and "?" not in heard.text and just_changed(acts, every, 1)
        if when and it and (not it[0].due or bare(heard.text) != heard.text.strip(" .!")):
            acts.move(it[0], when)
            return True
        return False
    if change.every and every:
        about = {"close": [r.id for r in every], "status": "cancelled", "all": True}
        acts.ask(f"Should I cancel every open reminder ({len(every):,})?", about)
        return True
    among = _named(change.thing, every) if change.thing else _it(acts, every, change)
    if change.loose and change.thing:  # "stop the server" is not about "renew the server lease"
        spoken_of = just_changed(acts, every, 1)
        among = [r for r in among if r in spoken_of or {*terms(r.text)} <= {*terms(change.thing)}]
    if not among:
        if change.certain and every and not change.thing:
            acts.remarks.append(Saying("Which reminder? Say it again, naming it."))
        elif change.certain:
            acts.remarks.append(Saying("I have no open reminder like that."))
        return change.certain
    if change.act in ("done", "cancelled") and len(among) > 1:
        ask_to_close(acts, among, change.act)
    elif len(among) > 1:
        names = " or ".join(f'"{reminder.text}"' for reminder in among[:3])
        acts.remarks.append(
            Saying.of(f"Nothing changed. Say it again, naming {names}.", *among[:3])
        )
    elif change.act == "snooze":
        acts.snooze(among[0], change.when)
    elif change.by:
        acts.shift(among[0], change.by)
    elif change.act == "move" and change.when:
        acts.move(among[0], change.when)
    else:
        acts.close(among[0], "done" if change.act == "done" else "cancelled")
    return True


def _what(acts: Acts, stored: Any, embed: Embed | None) -> bool:
    heard = acts.heard
    text = bare(heard.text)
    if _DROPS_IT.search(heard.text.strip()) and len(heard.text.split()) < 4:
        acts.remarks.append(Saying("All right, no reminder."))
        return True
    if not text or "?" in heard.text or _MOVES_ON.match(text):
        return False
    earlier = _WHEN.validate_python(stored) if stored else None
    if when := commands.only_a_time(text, heard.at):
        ask_what(acts, when)
        return True
    lead = "remind me" if text.lower().startswith(("to ", "about ", "that ")) else "remind me to"
    read = [
        found
        for said in (text, f"{lead} {text}")
        for found in notice(said, heard.at, embed).commitments
        if found.explicit and found.text
    ]
    found = read[0] if read else Commitment(text[:100], text, explicit=True)
    when = found.when or earlier
    if found.when and earlier and not found.when.dated:
        when = replace(found.when, date=earlier.date, rrule=earlier.rrule)
    reminder = acts.add(replace(found, quote=heard.text.strip(), when=when))
    if not when and not found.topic:
        acts.ask("When should I remind you?", {"when_of": reminder.id})
    return True


def _which(acts: Acts, about: dict[str, Any]) -> bool:
    heard = acts.heard
    found = [book.find(acts.db, heard.account, reminder_id) for reminder_id in about["close"]]
    among = [reminder for reminder in found if reminder and reminder.status == "open"]
    text = heard.text.strip().lower()
    if not among or len(text.split()) > 6 or "?" in text:
        return False
    if answers.declines(text) or cue(r"not yet|neither|none").match(text):
        acts.remarks.append(Saying("All right, it stays."))
        return True
    if cue(r"but|not|except").search(text):
        return False
    if cue(r"both|all").match(text) or (
        (len(among) == 1 or "all" in about) and _AFFIRMS.match(text)
    ):
        chosen = among
    else:
        chosen = [r for r, place in zip(among, _ORDINALS, strict=False) if place in text.split()]
        chosen = chosen or _named(text.replace(" one", ""), among)
        chosen = chosen if len(chosen) == 1 else []
    for reminder in chosen:
        acts.close(reminder, about["status"])
    return bool(chosen)


def _named(thing: str, among: list[Reminder]) -> list[Reminder]:
    wanted = set(terms(thing))
    return [reminder for reminder in among if wanted and wanted <= set(terms(reminder.text))]


def _it(acts: Acts, every: list[Reminder], change: commands.Change) -> list[Reminder]:
    """What was last changed in this chat, or else what she last brought up."""
    # "Done" and "cancel that" may be about anything, so they reach back less far.
    patience = timedelta(days=1) if change.certain else timedelta(minutes=30)
    changed = just_changed(acts, every, 3 if change.certain or change.when or change.by else 1)
    recent = items.c.at > acts.heard.at - patience, items.c.reminder_id.is_not(None)
    nudged = inbox.where(acts.db, acts.heard.account, *recent, limit=1)
    brought_up = [r for r in every for item in nudged if r.id == item.reminder_id]
    if brought_up and (not changed or change.act in ("snooze", "done")):
        return brought_up if change.certain or change.act != "cancelled" else []
    return changed or (every if change.certain and len(every) == 1 else [])


def just_changed(acts: Acts, every: list[Reminder], messages: int) -> list[Reminder]:
    """By this message, or else by the latest of so many before it."""
    theirs = [said.id for said in acts.heard.earlier if said.role == "user"]
    for message_id in reversed([*theirs[-messages:], acts.heard.message_id]):
        given = receipts.of_message(acts.db, acts.heard.account, message_id)
        refs = {receipt.ref for receipt in given if not receipt.undone}
        if found := [reminder for reminder in every if reminder.id in refs]:
            return found
    return []
