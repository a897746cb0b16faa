"""Forgetting in chat: a request gets a preview, and a yes in the next message carries it out."""

from collections.abc import Mapping, Sequence
from typing import Any

from lyra.actions import Effect, Feature, Question, Reading, Result, Run, action
from lyra.actions.deleting import FINAL
from lyra.agenda.saying import Saying
from lyra.custody import asking
from lyra.custody.forgetting import Forgetting
from lyra.custody.matching import Words
from lyra.custody.wording import listing, tally
from lyra.errors import InvalidInput, NotFound
from lyra.language.text.clean import one_line
from lyra.memory import forgotten, journal
from lyra.memory.sessions import TITLE_CHARS
from lyra.store.forgettable import Found

SHOWN = 12
CANCELLED = "Nothing was forgotten."


def _preview(run: Run, request: str, *, found: Sequence[Found] = ()) -> Question:
    heard, words = run.heard, _words(run.heard.text)
    own = {("message", request, heard.text)}
    own.add(("title", heard.session_id, one_line(heard.text, TITLE_CHARS)))
    if others := [thing for thing in found if thing not in own]:
        note = run.use(Forgetting).report(run.account, others).note
        text = (
            f"This would go for good ({tally(others)}), and your request with it:\n\n"
            f"{listing(others, SHOWN)}\n\n{_narrowing(words)}{note} "
            'Say "yes" to forget it. Anything else keeps it.'
        )
    else:
        text = (
            f'Nothing that I keep holds the words "{words}", apart from your request. '
            'Try other words, or say "yes" to forget the request.'
        )
    # It quotes what is to go, and a client will send it back as her words.
    digest = journal.digest(run.account, "assistant", text)
    forgotten.keep(run.services.store, run.db, run.account, [digest])
    return Question(Saying(text), [forget(request)], CANCELLED, CANCELLED, unkept=True)


@action(Effect.DESTROY, FINAL, ask=_preview, standalone=True)
def forget(run: Run, request: str, *, found: Sequence[Found] = ()) -> Result[None]:
    """`request` is the message that asked, which holds the words. `found` is for the preview."""
    with run.services.store.read() as db:
        asked = journal.find(db, run.account, request)
    if not asked:
        raise NotFound("The request has been deleted.")
    report = run.use(Forgetting).forget(
        run.account, _words(asked.content), [request], confirmed_in=run.message_id
    )
    return Result(None, Saying(f"Forgotten: {tally(report.found)}. {report.note}"))


def _commands(run: Run, about: Mapping[str, Any]) -> Reading | None:
    heard = run.heard
    if heard.answered or not (words := _words(heard.text)):
        return None
    try:
        own = [] if heard.off_the_record else [heard.message_id]
        found = run.use(Forgetting).preview(run.account, words, own)
    except InvalidInput as error:  # left to the model, she would say that it is done
        return Reading(reply=Saying(f"{CANCELLED} {error}"))
    if asking.topic(heard.text) or (found if heard.off_the_record else _is_knowledge(found)):
        return Reading([forget(heard.message_id, found=found)], failure=CANCELLED)
    return None


def _words(message: str) -> str:
    return asking.topic(message) or asking.thing(message) or ""


def _is_knowledge(found: Sequence[Found]) -> bool:
    """ "Forget the dentist" drops an errand, and "forget the allotment" what she knows."""
    kinds = {thing.kind for thing in found}
    return "fact" in kinds and not kinds & {"reminder", "task"}


def _narrowing(words: str) -> str:
    if len(given := Words(words).given) < 2:
        return ""
    each = " and ".join(f'"{word}"' for word in given)
    return f"I looked for {each} together; fewer words would reach more. "


FEATURE = Feature(
    "forgetting",
    [forget],
    commands=_commands,
    off_the_record=f"{CANCELLED} This chat is off the record, so it stores nothing and changes "
    "nothing. To remove what I kept earlier, ask in another chat.",
)
