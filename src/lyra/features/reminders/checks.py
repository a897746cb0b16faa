"""What the model is shown of reminders, and the checks on what it suggests for them."""

from dataclasses import replace
from datetime import timedelta

from lyra.actions import Proposal, Question, Run, Suggestion, Thing
from lyra.actions.feature import Check
from lyra.agenda.reminders import book, wording
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying
from lyra.features.reminders import actions, rules
from lyra.language.closing import standing
from lyra.language.closing.judge import closes, last_mentions
from lyra.language.commitments import Commitment
from lyra.language.commitments.judging import kind_of
from lyra.language.commitments.signs import APPOINTMENT
from lyra.language.commitments.titles import shortened
from lyra.language.commitments.vetoes import ruled_out
from lyra.language.dates import When, checking, dates
from lyra.language.grounding import Talk, Title, share_in
from lyra.language.text.terms import terms

STILL_SETTLING = 6  # messages of the user's
JUST_NUDGED = timedelta(minutes=30)


def things(run: Run) -> list[Thing]:
    every = book.still_open(run.db, run.account)
    near = [*_of_this_chat(run, every), *rules.brought_up(run, every, JUST_NUDGED)] if every else []
    return [
        Thing("todo", r.id, r.text, wording.when(r, run.now), r.local_only, r in near)
        for r in reversed(every)
    ]


def says_it_is_over(given: Suggestion, title: str) -> bool:
    """Whether the wording leaves room for that. Only English can be judged."""
    mention = last_mentions(given.talk.latest, [title]).get(0)
    if given.talk.language != "en" or not mention:
        return given.asked
    return not standing.barred(mention) or (given.asked and not mention.asks)


def _set(run: Run, given: Suggestion) -> Proposal | None:
    talk = given.talk
    when = checking.resolved(given.when, talk.texts, talk.language, run.now)
    timed_now = bool(when) and (talk.language != "en" or _is_new(given, when))
    title = talk.title(given.what)
    if not title and given.asked and (timed_now or talk.language != "en"):
        # It was translated or made up, so the user's own words serve.
        title = Title(shortened(" ".join(talk.latest.split())), talk.latest.strip(), True)
    if not title or not (title.is_new or timed_now or talk.agrees):
        return None
    if not when and talk.language == "en" and title.is_new:
        when = _only_date(title.quote, run)
    text = _undated(title.text, run) if when and talk.language == "en" else title.text
    kind = kind_of(f"{text} {title.quote}", bool(when and when.time)) if when else "task"
    if talk.language != "en" or (
        given.asked and not APPOINTMENT.search(text) and kind != "birthday"
    ):
        kind = "task" if given.asked or not (when and when.time) else "appointment"
    said = Commitment(text, title.quote, kind, given.asked, when)
    if not given.asked and (when is checking.UNCLEAR or _is_ruled_out(talk, said, run)):
        return None
    every = book.still_open(run.db, run.account)
    old = _settling(run, given, said, every)
    if not rules.is_wanted(run, said) or _made_already(run, said, every):
        return None
    if old and not _adds_to(run, said, old):
        return None
    if old and (share_in(text, old.text) == 1 or not talk.title(given.what)):
        said = replace(said, text=old.text)
    return Proposal(
        rules.setting(said, old.id if old else None), title.quote if title.is_new else ""
    )


def _move(run: Run, given: Suggestion) -> Proposal | None:
    old, talk = book.get(run.db, run.account, given.id), given.talk
    when = checking.resolved(given.when, talk.texts, talk.language, run.now)
    if not when or when is checking.UNCLEAR:
        asked = Saying.of(f"{old.text}: {wording.asking_when(talk.language)}", old)
        return Proposal(Question(asked, about={"when_of": old.id})) if given.asked else None
    if not (talk.agrees or talk.language != "en" or _is_new(given, when)):
        return None
    if not _adds_to(run, Commitment("", "", when=when), old):
        return None
    return Proposal(actions.move_reminder(old.id, read=when), talk.source_of(given.when))


def _closing(status: str) -> Check:
    def check(run: Run, given: Suggestion) -> Proposal | None:
        old, talk = book.get(run.db, run.account, given.id), given.talk
        if not (share_in(old.text, talk.latest) or given.commands):
            return None
        if not says_it_is_over(given, old.text):
            return None
        plain = given.commands or talk.language != "en"
        if plain or closes(talk.latest, [old.text], run.services.embed()):
            return Proposal(rules.closing(old, status), talk.source_of(old.text))
        return Proposal(rules.ask_to_close([old], status))

    return check


def _rename(run: Run, given: Suggestion) -> Proposal | None:
    title = given.talk.title(given.what)
    if not (title and title.is_new and given.asked):
        return None
    return Proposal(actions.rename_reminder(given.id, title.text), title.quote)


def _of_this_chat(run: Run, every: list[Reminder]) -> list[Reminder]:
    """The latest changed first."""
    changed = run.lately_changed(STILL_SETTLING)[1:]
    return [reminder for ids in changed for reminder in every if reminder.id in ids]


def _settling(
    run: Run, given: Suggestion, said: Commitment, every: list[Reminder]
) -> Reminder | None:
    """One thing that is agreed over several messages ends as one reminder."""
    if not (given.talk.hers or given.corrects):
        return None
    own = {receipt.ref for receipt in run.receipts()}
    for old in (r for r in _of_this_chat(run, every) if r.id not in own):
        shared = set(terms(old.text)) & set(terms(said.text))
        due, when = old.due_in(run.now.tzinfo), said.when
        at_once = due and when and old.timed and (when.date, when.time) == (due.date(), due.time())
        # "Also" asks for another, whatever words the two share.
        if (shared or at_once) and not given.adds:
            return old
    return None


def _adds_to(run: Run, said: Commitment, old: Reminder) -> bool:
    due, when = old.due_in(run.now.tzinfo), said.when
    if said.text and share_in(said.text, old.text) < 1:
        return True
    if not (when and due):
        return bool(when)
    same_day = when.date == due.date() or not when.dated
    same_time = when.time is None or (old.timed and when.time == due.time())
    return not (same_day and same_time and when.rrule in (None, old.rrule))


def _made_already(run: Run, said: Commitment, every: list[Reminder]) -> bool:
    """The rules may have acted on this message before the model read it."""
    own, when = {receipt.ref for receipt in run.receipts()}, said.when
    for old in (reminder for reminder in every if reminder.id in own):
        due = old.due_in(run.now.tzinfo)
        if share_in(said.text, f"{old.text} {old.quote}") >= 0.5:
            return True
        if due and when and when.date == due.date() and when.time in (None, due.time()):
            return True
    return False


def _is_new(given: Suggestion, when: When | None) -> bool:
    """Whether the latest message gives some of the time."""
    return bool(when and when.spans) or checking.mentions(given.when, given.talk.latest)


def _is_ruled_out(talk: Talk, said: Commitment, run: Run) -> bool:
    """For a passing remark: the rules' vetoes hold for the model too."""
    if talk.language != "en":
        return False
    if said.when and said.when.past:
        return True
    after = talk.latest.partition(said.quote)[2]
    words = (
        said.quote.replace(said.when.text, "THEDAY") if said.when and said.when.text else said.quote
    )
    return ruled_out(words, after)


def _only_date(quote: str, run: Run) -> When | None:
    found = [when for when in dates(quote, run.now) if not when.past]
    return found[0] if len(found) == 1 else None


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
