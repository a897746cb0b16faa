"""What the model is shown of reminders, and the checks on what it suggests for them."""

from dataclasses import replace
from datetime import timedelta

from lyra.actions import Proposal, Question, Run, Suggestion, Thing
from lyra.actions.feature import Check
from lyra.agenda.reminders import book, timing, wording
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying
from lyra.features.reminders import actions, rules
from lyra.language.closing import standing
from lyra.language.closing.judge import closes, last_mentions
from lyra.language.commitments import Commitment, Kind
from lyra.language.commitments.judging import kind_of
from lyra.language.commitments.signs import APPOINTMENT, OWED
from lyra.language.commitments.titles import shortened
from lyra.language.commitments.vetoes import ruled_out
from lyra.language.cues import cue
from lyra.language.dates import When, checking, dates
from lyra.language.grounding import Talk, Title, share_in
from lyra.language.text.terms import terms

STILL_SETTLING = 6  # messages of the user's
JUST_NUDGED = timedelta(minutes=30)
_REMINDING = cue(r"remind\w*|nudge|ping|to.?do|forget|remember|note to self|mental note|list")
_OFFERS_ONE = cue(r"remind\w*|nudge|ping")


def things(run: Run) -> list[Thing]:
    every = book.still_open(run.db, run.account)
    near = [*_of_this_chat(run, every), *rules.brought_up(run, every, JUST_NUDGED)] if every else []
    return [
        Thing("todo", r.id, r.text, wording.when(r, run.now), r.local_only, r in near)
        for r in reversed(every)
        if rules.subject(r.text) or r not in near  # a model would copy it, where it should name it
    ]


def says_it_is_over(given: Suggestion, title: str) -> bool:
    """Whether the wording leaves room for that. Only English can be judged."""
    mention = last_mentions(given.talk.latest, [title]).get(0)
    if given.talk.language != "en" or not mention:
        return given.asked
    return not standing.barred(mention) or (given.commands and not mention.asks)


def _set(run: Run, given: Suggestion) -> Proposal | None:
    talk = given.talk
    when, timed_now = _when(run, given)
    title = talk.title(given.what)
    if talk.declines:
        return None
    if not title and given.asked and (talk.language != "en" or (timed_now and not talk.hers)):
        # It was translated or made up, so the user's own words serve.
        title = Title(shortened(" ".join(talk.latest.split())), talk.latest.strip(), True)
    every = book.still_open(run.db, run.account)
    named = title and (when or rules.subject(title.text))
    if not named and _takes_up_a_reminder(run, talk, every):
        return Proposal(rules.ask_what(when if when and not when.problem else None), single=True)
    if not title or not (title.is_new or timed_now or talk.agrees):
        return None
    text = _undated(title.text, run) if when and talk.language == "en" else title.text
    said = Commitment(text, title.quote, _kind(given, text, title.quote, when), given.asked, when)
    old = _settling(run, given, said, every)
    if old and run.changed_since(old.id):
        return None
    if not (old or _is_meant(given, said)) or not rules.is_wanted(run, said):
        return None
    if _made_already(run, said, every) or (old and not _adds_to(run, said, old)):
        return None
    if old and rules.subject(text) <= rules.subject(old.text):
        said = replace(said, text=old.text)
    call = rules.setting(said, old.id if old else None)
    return Proposal(
        call, title.quote if title.is_new else "", single=bool(talk.hers and not given.adds)
    )


def _move(run: Run, given: Suggestion) -> Proposal | None:
    old, talk = book.get(run.db, run.account, given.id), given.talk
    when, timed_now = _when(run, given)
    if not when or when is checking.UNCLEAR:
        asked = Saying.of(f"{old.text}: {wording.asking_when(talk.language)}", old)
        wanted = given.commands or talk.language != "en"
        return Proposal(Question(asked, about={"when_of": old.id})) if wanted else None
    if not (talk.agrees or timed_now) or not _retimes(run, when, old):
        return None
    call = actions.move_reminder(old.id, read=when)
    return Proposal(call, talk.source_of(given.when), single=bool(talk.hers and not given.adds))


def _closing(status: str) -> Check:
    def check(run: Run, given: Suggestion) -> Proposal | None:
        old, talk = book.get(run.db, run.account, given.id), given.talk
        if not (share_in(old.text, talk.latest) or given.commands or talk.language != "en"):
            return None
        if not says_it_is_over(given, old.text):
            return None
        if talk.language != "en":  # code cannot tell "paid it" from "have not paid it"
            return Proposal(rules.ask_to_close([old], status))
        if given.commands:
            return Proposal(rules.closing(old, status), talk.source_of(old.text))
        if old in _of_this_chat(run, [old]) and old.timed and status == "done":
            return None  # what is done is setting it: "thanks for booking that"
        if closes(talk.latest, [old.text], run.services.embed()):
            return Proposal(rules.closing(old, status), talk.source_of(old.text))
        return Proposal(rules.ask_to_close([old], status))

    return check


def _rename(run: Run, given: Suggestion) -> Proposal | None:
    title = given.talk.title(given.what)
    if not (title and title.is_new and given.asked):
        return None
    return Proposal(actions.rename_reminder(given.id, title.text), title.quote)


def _when(run: Run, given: Suggestion) -> tuple[When | None, bool]:
    """And whether the latest message gives some of it."""
    talk = given.talk
    sentence = talk.source_of(given.what)
    when = checking.resolved(given.when, talk.texts, talk.language, run.now, sentence)
    if talk.language != "en":
        return when, bool(when)
    own = checking.only_one(talk.latest, run.now)
    hers = checking.only_one(talk.hers[0], run.now) if talk.hers else None
    # In an answer, what the user says now amends what she proposed, whatever the model copied.
    if talk.hers and own:
        return checking.completed(own, hers if talk.agrees or given.corrects else None, when), True
    if talk.agrees and hers and not dates(talk.latest, run.now):
        return checking.completed(hers, when), False
    if own and (not when or when is checking.UNCLEAR) and own.text in sentence:
        return own, True
    if when is checking.UNCLEAR and not dates(given.when, run.now):
        return (when if given.asked and not talk.hers else None), False
    return when, bool(when and when.spans) or checking.mentions(given.when, talk.latest)


def _kind(given: Suggestion, text: str, quote: str, when: When | None) -> Kind:
    if not when:
        return "task"
    if given.talk.language != "en":
        if timing.YEARLY.search(text) and not when.time:
            return "birthday"
        return "appointment" if when.time and not given.asked else "task"
    kind = kind_of(f"{text} {quote}", bool(when.time))
    return (
        "task" if given.asked and kind == "appointment" and not APPOINTMENT.search(text) else kind
    )


def _is_meant(given: Suggestion, said: Commitment) -> bool:
    """For a new one. Not every order is an errand, and the rules' vetoes hold for the model too."""
    talk, when = given.talk, said.when
    if talk.language != "en":
        return given.asked or bool(when and not when.problem and not when.past)
    if given.asked:
        offer = talk.hers[0] if talk.agrees and talk.hers else ""
        return bool(
            when or (rules.subject(said.text) and _REMINDING.search(f"{talk.latest} {offer}"))
        )
    if (when.problem or when.past) if when else not OWED.search(talk.latest):
        return False
    words = said.quote.replace(when.text, "THEDAY") if when and when.text else said.quote
    return not ruled_out(words, talk.latest.partition(said.quote)[2])


def _of_this_chat(run: Run, every: list[Reminder]) -> list[Reminder]:
    """The latest changed first."""
    changed = run.lately_changed(STILL_SETTLING)[1:]
    return [reminder for ids in changed for reminder in every if reminder.id in ids]


def _takes_up_a_reminder(run: Run, talk: Talk, every: list[Reminder]) -> bool:
    offered = talk.agrees and talk.hers and _OFFERS_ONE.search(talk.hers[0][-200:])
    return bool(offered) and not _of_this_chat(run, every)


def _settling(
    run: Run, given: Suggestion, said: Commitment, every: list[Reminder]
) -> Reminder | None:
    """A thing that is agreed over several messages ends as one reminder. In doubt it is another."""
    talk, new = given.talk, rules.subject(said.text)
    if given.adds or not (talk.hers or given.corrects or not new):
        return None
    own = {receipt.ref for receipt in run.receipts()}
    for old in (r for r in _of_this_chat(run, every) if r.id not in own):
        its, due, when = rules.subject(old.text), old.due_in(run.now.tzinfo), said.when
        if not (its and new):
            return old if talk.hers or given.corrects else None
        if due and when and old.timed and (when.date, when.time) == (due.date(), due.time()):
            return old
        if _brings_up(talk, new - its) and not (given.corrects and given.commands):
            continue
        if its & new or (talk.hers and share_in(" ".join(its), talk.hers[0]) >= 0.5):
            return old
    return None


def _brings_up(talk: Talk, subject: set[str]) -> bool:
    """Whether the latest message is the first to speak of it."""
    before = set(terms("\n".join([*talk.earlier, *talk.hers])))
    return bool(subject & set(terms(talk.latest)) - before)


def _adds_to(run: Run, said: Commitment, old: Reminder) -> bool:
    return bool(rules.subject(said.text) - rules.subject(old.text)) or _retimes(run, said.when, old)


def _retimes(run: Run, when: When | None, old: Reminder) -> bool:
    due = old.due_in(run.now.tzinfo)
    if not (when and due):
        return bool(when)
    same_day = when.date == due.date() or not when.dated
    same_time = when.time is None or (old.timed and when.time == due.time())
    return not (same_day and same_time and when.rrule in (None, old.rrule))


def _made_already(run: Run, said: Commitment, every: list[Reminder]) -> bool:
    """The rules may have acted on this message before the model read it."""
    own, when = {receipt.ref for receipt in run.receipts()}, said.when
    for old in (reminder for reminder in every if reminder.id in own):
        due, named = old.due_in(run.now.tzinfo), share_in(said.text, old.quote) >= 0.5
        same_day = not (due and when) or when.date == due.date()
        at_once = due and when and old.timed and when.time == due.time()
        if same_day and (named or at_once):
            return True
    return False


def _undated(title: str, run: Run) -> str:
    """Without a time at its end, which the model may have copied along."""
    found = dates(title, run.now)
    if not found or max(end for _, end in found[-1].spans) < len(title):
        return title
    return title[: min(start for start, _ in found[-1].spans)].strip(" ,") or title


CHECKS: dict[tuple[str, str | None], Check] = {
    ("todo", None): _set,
    ("move", "todo"): _move,
    ("done", "todo"): _closing("done"),
    ("cancel", "todo"): _closing("cancelled"),
    ("delete", "todo"): _closing("cancelled"),
    ("rename", "todo"): _rename,
}
