"""English rules for reminders: commands, answers to her questions, and ordinary talk."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from pydantic import TypeAdapter

from lyra.actions import Call, Proposal, Question, Reading, Run
from lyra.agenda import inbox
from lyra.agenda.briefing import Briefing
from lyra.agenda.overview import Overview, in_words, listed
from lyra.agenda.reminders import book, timing
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying
from lyra.features.reminders import actions, duplicates
from lyra.features.reminders.actions import just_changed
from lyra.features.reminders.duplicates import FRESH
from lyra.language.closing import closes
from lyra.language.commitments import Commitment, notice
from lyra.language.commitments.titles import leans
from lyra.language.cues import cue
from lyra.language.dates import When
from lyra.language.kinds import answers
from lyra.language.talk import agenda as agenda_talk
from lyra.language.talk.politeness import LONGEST, bare
from lyra.language.text.terms import terms
from lyra.store.schema import inbox as items

UNDATED_KEEPS = timedelta(days=7)
STAYS = "All right, it stays."
_WHEN = TypeAdapter(When)
_DROPS_IT = cue(r"^(?:never ?mind|forget it|nothing|cancel|no|nah|nope|skip it|leave it)")
_AFFIRMS = cue(r"^(?:yes|yeah|yep|yup|y|it is|i did|sure|ok|okay|correct|right|please)")
# Talk that has moved on, and names nothing to be reminded of.
_MOVES_ON = cue(
    r"^(?:(?:thanks|thank you|ok|okay|yes|hi|hello|hey|bye|hm+|lol|cool|great)$|(?:tell|show|give"
    r"|write|help|teach|find) me|explain|what|why|how|who|where|which)"
)
_ORDINALS = ("first", "second", "third")
# A title of only these words says that something is to be set, and not yet what.
_UNNAMED = frozenset(
    terms(
        "add book booking make set schedule create put new want like need go get find visit see "
        "appointment event calendar reminder remind reservation slot time date one please "
        "check open avail"
    )
)


def commands(run: Run, about: Mapping[str, Any]) -> Reading | None:
    heard = run.heard
    if look := None if heard.answered else agenda_talk.look(heard.text, heard.at):
        return Reading(reply=_listing(run, look))
    if run.services.clock() - heard.at > FRESH:
        return None
    if answer := _answer(run, about):
        return replace(answer, tells=True)
    return _change(run)


def remarks(run: Run) -> list[Proposal]:
    """What ordinary talk sets, repeats or closes."""
    heard, embed = run.heard, run.services.embed()
    noticed = notice(agenda_talk.without_warning(heard.text, heard.at), heard.at, embed)
    found, spared = list[Proposal](), set[str]()
    for each in noticed.commitments:
        if not is_wanted(run, each):
            continue
        if not each.text:
            found.append(Proposal(ask_what(each.when), each.quote, len(heard.text) <= LONGEST))
            continue
        spared.update(old.id for old in [duplicates.twin(run, each)] if old)
        leaning = leans(each.text)
        named = bool(subject(each.text)) and not leaning
        whole = each.explicit and bool(each.when or each.topic) and named
        found.append(
            Proposal(
                setting(each), each.quote, sure=whole, leans=leaning, passing=not each.explicit
            )
        )
    if ahead := agenda_talk.warning(heard.text, heard.at):
        found.append(Proposal(actions.warn_ahead(ahead=ahead), sure=True))

    # An old message cannot be about a newer reminder.
    every = book.still_open(run.db, run.account)
    older = [r for r in every if r.id not in spared and r.created_at <= heard.at]
    closed = closes(heard.text, [reminder.text for reminder in older], embed) if older else []
    found += [Proposal(closing(older[c.which], c.status), sure=True) for c in closed if c.sure]
    if unsure := [c for c in closed if not c.sure]:
        found.append(Proposal(ask_to_close([older[c.which] for c in unsure], unsure[0].status)))
    return found


def subject(title: str) -> set[str]:
    return set(terms(title)) - _UNNAMED


def is_wanted(run: Run, said: Commitment) -> bool:
    """Not if it is over, having been said long ago, nor in passing while memory is off."""
    if not (said.explicit or run.services.settings().memory_enabled):
        return False
    when, now = said.when, run.services.clock()
    age = now - run.now
    if not when or not when.date or when.problem or when.rrule:
        return age <= UNDATED_KEEPS
    if said.explicit and age <= FRESH:
        return True  # if that time has passed, she says so
    ends = timing.at(when.date, when.time or datetime.max.time(), str(run.now.tzinfo))
    return ends >= (now if age > FRESH else run.now)


def setting(said: Commitment, revises: str | None = None) -> Call[Reminder]:
    return actions.set_reminder(
        said.text,
        read=said.when,
        kind=said.kind,
        quote=said.quote,
        explicit=said.explicit,
        topic=said.topic,
        revises=revises,
    )


def closing(reminder: Reminder, status: str) -> Call[Reminder]:
    return (actions.complete_reminder if status == "done" else actions.cancel_reminder)(reminder.id)


def ask_to_close(among: list[Reminder], status: str) -> Question:
    verb, among = "mark as done" if status == "done" else "cancel", among[:3]
    names = " or ".join(f'"{reminder.text}"' for reminder in among)
    asked = f"Should I {verb} {names}?" if len(among) == 1 else f"Which should I {verb}: {names}?"
    yes = [closing(among[0], status)] if len(among) == 1 else []
    about = {"close": [reminder.id for reminder in among], "status": status}
    return Question(Saying.of(asked, *among), yes, STAYS, about=about)


def brought_up(run: Run, every: list[Reminder], within: timedelta) -> list[Reminder]:
    """The one of her latest nudge."""
    recent = items.c.at > run.now - within, items.c.reminder_id.is_not(None)
    nudged = inbox.where(run.db, run.account, *recent, limit=1)
    return [r for r in every for item in nudged if r.id == item.reminder_id]


def ask_what(when: When | None) -> Question:
    when = when and replace(when, text="", spans=())
    asked = "What should I remind you of?" if when else "What should I remind you of, and when?"
    return Question(
        Saying(asked), about={"what_for": when and _WHEN.dump_python(when, mode="json")}
    )


def _listing(run: Run, look: agenda_talk.Look) -> Saying:
    if look.what == "briefing":
        briefing = run.use(Briefing).write(run.db, run.account, run.now)
        return briefing or Saying("Nothing is planned for today, and nothing is overdue.")
    view = run.use(Overview).view(run.db, run.account, run.now, look.first, look.last)
    if look.what == "someday":
        text = listed("Someday", [reminder.text for reminder in view.someday])
        return Saying.of(text or "Someday is empty.", *view.someday)
    if look.what == "days":
        return Saying.of(in_words(view), *view.entries, *view.overdue)
    view = view.in_brief()
    return Saying.of(in_words(view, undated=True), *view.entries, *view.overdue, *view.undated)


def _answer(run: Run, about: Mapping[str, Any]) -> Reading | None:
    """To what she last asked."""
    if "what_for" in about:
        return _what(run, about["what_for"])
    if "close" in about:
        return _which(run, about)
    if "when_of" in about:
        reminder = book.find(run.db, run.account, about["when_of"])
        when = agenda_talk.only_a_time(run.heard.text, run.now)
        if reminder and reminder.status == "open" and when:
            return Reading([actions.move_reminder(reminder.id, read=when)])
    return None


def _change(run: Run) -> Reading | None:
    text = run.heard.text
    if not (change := agenda_talk.change(text, run.now)):
        # "Actually, 4pm", straight after one was set.
        when = agenda_talk.only_a_time(text, run.now)
        if not when or when.past or "?" in text:
            return None
        it = just_changed(run, book.still_open(run.db, run.account), 1)
        if it and (not it[0].due or bare(text) != text.strip(" .!")):
            return Reading([actions.move_reminder(it[0].id, read=when)])
        return None
    every = book.still_open(run.db, run.account)
    if change.every and every:
        asked = Saying(f"Should I cancel every open reminder ({len(every):,})?")
        about = {"close": [r.id for r in every], "status": "cancelled", "all": True}
        return Reading([Question(asked, about=about)])
    among = _named(change.thing, every) if change.thing else _it(run, every, change)
    if change.loose and change.thing:  # "stop the server" is not about "renew the server lease"
        spoken_of = just_changed(run, every, 1)
        among = [r for r in among if r in spoken_of or {*terms(r.text)} <= {*terms(change.thing)}]
    if not among:
        said = "I have no open reminder like that."
        said = "Which reminder? Say it again, naming it." if every and not change.thing else said
        return Reading(reply=Saying(said), unsure=True) if change.certain else None
    if len(among) > 1:
        if change.act in ("done", "cancelled"):
            return Reading([ask_to_close(among, change.act)])
        names = " or ".join(f'"{reminder.text}"' for reminder in among[:3])
        said = f"Nothing changed. Say it again, naming {names}."
        return Reading(reply=Saying.of(said, *among[:3]))
    if change.act == "snooze":
        return Reading([actions.snooze_reminder(among[0].id, until=change.when)])
    if change.by or (change.act == "move" and change.when):
        return Reading([actions.move_reminder(among[0].id, read=change.when, by=change.by)])
    return Reading([closing(among[0], change.act)])


def _what(run: Run, stored: Any) -> Reading | None:
    heard = run.heard
    text = bare(heard.text)
    if _DROPS_IT.search(heard.text.strip()) and len(heard.text.split()) < 4:
        return Reading(reply=Saying("All right, no reminder."))
    if not text or "?" in heard.text or _MOVES_ON.match(text):
        return None
    earlier = _WHEN.validate_python(stored) if stored else None
    if when := agenda_talk.only_a_time(text, heard.at):
        return Reading([ask_what(when)])
    lead = "remind me" if text.lower().startswith(("to ", "about ", "that ")) else "remind me to"
    read = [
        found
        for said in (text, f"{lead} {text}")
        for found in notice(said, heard.at, run.services.embed()).commitments
        if found.explicit and found.text
    ]
    found = read[0] if read else Commitment(text[:100], text, explicit=True)
    when = found.when or earlier
    if found.when and earlier and not found.when.dated:
        when = replace(found.when, date=earlier.date, rrule=earlier.rrule)
    steps: list[Call[Any] | Question] = [
        setting(replace(found, quote=heard.text.strip(), when=when))
    ]
    if not when and not found.topic:  # a bare time then goes to the one that was just set
        steps.append(Question(Saying("When should I remind you?")))
    return Reading(steps)


def _which(run: Run, about: Mapping[str, Any]) -> Reading | None:
    found = [book.find(run.db, run.account, reminder_id) for reminder_id in about["close"]]
    among = [reminder for reminder in found if reminder and reminder.status == "open"]
    text = run.heard.text.strip().lower()
    if not among or len(text.split()) > 6 or "?" in text:
        return None
    if answers.declines(text) or cue(r"not yet|neither|none").match(text):
        return Reading(reply=Saying(STAYS))
    if cue(r"but|not|except").search(text):
        return None
    if cue(r"both|all").match(text) or (
        (len(among) == 1 or "all" in about) and _AFFIRMS.match(text)
    ):
        chosen = among
    else:
        chosen = [r for r, place in zip(among, _ORDINALS, strict=False) if place in text.split()]
        chosen = chosen or _named(text.replace(" one", ""), among)
        chosen = chosen if len(chosen) == 1 else []
    return Reading([closing(reminder, about["status"]) for reminder in chosen]) if chosen else None


def _named(thing: str, among: list[Reminder]) -> list[Reminder]:
    wanted = set(terms(thing))
    return [reminder for reminder in among if wanted and wanted <= set(terms(reminder.text))]


def _it(run: Run, every: list[Reminder], change: agenda_talk.Change) -> list[Reminder]:
    """What was last changed in this chat, or else what she last brought up."""
    # "Done" and "cancel that" may be about anything, so they reach back less far.
    nudged = brought_up(run, every, timedelta(days=1) if change.certain else timedelta(minutes=30))
    changed = just_changed(run, every, 3 if change.certain or change.when or change.by else 1)
    if nudged and (not changed or change.act in ("snooze", "done")):
        return nudged if change.certain or change.act != "cancelled" else []
    return changed or (every if change.certain and len(every) == 1 else [])
