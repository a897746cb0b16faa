"""Speak: the mouth streams the reply. If it cannot, the draft is the reply."""

from contextlib import aclosing
from dataclasses import asdict, dataclass, replace

from lyra.hearing import Outcome
from lyra.language.text import verbatim
from lyra.llm.gateway import Answering, NoAnswer
from lyra.llm.protocol import BackendError, Finish, Limits, Prompt, Text
from lyra.settings import Role
from lyra.turn import starter
from lyra.turn.answer import Answer
from lyra.turn.asides import add_asides
from lyra.turn.context import Composed, Quoting, TurnContext
from lyra.turn.prompting.quotes import quote
from lyra.turn.prompts import render
from lyra.turn.thought import Thought

SHOWN_WITHOUT_MODEL = 5


@dataclass
class _Hold:
    """Words that have gone out cannot be taken back, so some replies are checked first."""

    for_draft: bool  # it has code, links or numbers to keep
    for_starter: Limits | None = None  # of the small model that is answering

    def __bool__(self) -> bool:
        return self.for_draft or self.for_starter is not None


class _AnsweredByCode(Exception):
    """Leaves the gateway, which alone knows what backend would have answered."""


async def speak(turn: TurnContext) -> None:
    if by_code := turn.noticed.reply:
        _give(turn, by_code)
        return
    draft = turn.draft
    held = _Hold(for_draft=bool(draft and verbatim.has_any(draft.text)))
    try:
        if draft and not turn.services.settings.persona_enabled:
            _give_draft(turn, draft)
            return
        await _stream(turn, held)
        if held:
            _release(turn, held)
    except _AnsweredByCode:
        pass
    except Exception as error:
        if draft and (held or not turn.answer.text):
            _give_draft(turn, draft)
            raise
        if held:
            turn.answer = Answer()  # unchecked, and none of it was shown
        cause = str(error) if isinstance(error, BackendError) else "an internal error"
        turn.answer.failure = cause
        if not turn.answer.text:
            refused = isinstance(error, NoAnswer) and error.refused
            _say_so(
                turn,
                f"no language model took this ({cause})"
                if refused
                else f"no language model is reachable ({cause})",
            )
        raise
    except BaseException:
        if held:
            turn.answer = Answer()  # stopped, and none of it was shown
        raise
    finally:
        add_asides(turn)
        if "by_code" in turn.trace.current.details:
            turn.answer.added = len(turn.answer.text)  # so that no voice is trained on it


def _give(turn: TurnContext, outcome: Outcome) -> None:
    text = "\n\n".join([outcome.reply or "", *(o.aside for o in turn.noticed.outcomes if o.aside)])
    turn.answer = Answer(text, finish=Finish()) if outcome.kept else Answer(notice=text)
    turn.asides_given = turn.noticed.outcomes
    turn.emit(Text(text))


def _give_draft(turn: TurnContext, draft: Thought) -> None:
    turn.answer, turn.used = Answer(draft.text, finish=Finish()), draft.sources
    turn.emit(Quoting(turn.used, turn.trace.cloud))
    turn.emit(Text(draft.text))


def _give_instead(turn: TurnContext, composed: Composed, reply: starter.Reply) -> None:
    private = composed.from_local_only or reply.local_only
    # The prompt is kept with the trace, so forgetting must find this turn by its memories too.
    turn.used = [*{m.item.ref: m for m in (*reply.used, *composed.used)}.values()]
    turn.composed = replace(composed, from_local_only=private)
    spent = turn.answer.finish.usage if turn.answer.finish else None
    turn.answer = Answer(reply.text, finish=Finish(usage=spent))
    turn.emit(Quoting(turn.used, turn.trace.cloud))
    turn.emit(Text(reply.text))


def _release(turn: TurnContext, held: _Hold) -> None:
    text, draft, composed = turn.answer.text, turn.draft, turn.composed
    if held.for_starter and composed and (made_up := starter.invented(text, composed.prompt)):
        if draft:
            raise BackendError(f"the mouth made up {made_up}, so the draft is the reply")
        turn.trace.current.details["by_code"] = f"the model made up {made_up}"
        _give_instead(turn, composed, starter.replacement(turn, held.for_starter))
        return
    if draft and held.for_draft:
        text = verbatim.restored(text, draft.text)
        known = "\n".join([turn.message.content, *(memory.item.text for memory in turn.used)])
        if lost := verbatim.altered(text, draft.text, known):
            raise BackendError(f"the mouth altered {lost}, so the draft is the reply")
    turn.answer.text = text
    turn.emit(Text(text))


async def _stream(turn: TurnContext, held: _Hold) -> None:
    step, answer = turn.trace.current, turn.answer
    built: list[Composed] = []

    def build(limits: Limits) -> Prompt:
        if turn.compose_for is None:
            raise BackendError("the prompt could not be composed")
        built.append(turn.compose_for(limits))
        held.for_starter = limits if starter.is_guarded(turn, limits) else None
        if held.for_starter and (reply := starter.from_memory(turn, limits)):
            step.details["by_code"] = "quoted from memory"
            _give_instead(turn, built[-1], reply)
            raise _AnsweredByCode
        turn.trace.note_prompt(built[-1].prompt, limits)
        return built[-1].prompt

    mouths = turn.trial.mouths if turn.trial else turn.mouths or Role.SPEAK
    async with aclosing(turn.services.gateway.stream(mouths, build)) as events:
        async for event in events:
            if isinstance(event, Answering):
                step.backend, step.details["cloud"] = event.backend, not event.local
                step.degraded = "; ".join(event.setbacks) or None
                drawn = (*(turn.draft.sources if turn.draft else ()), *built[-1].used)
                turn.composed, turn.used = built[-1], [*{m.item.ref: m for m in drawn}.values()]
                turn.emit(Quoting(turn.used, turn.trace.cloud))
            elif (news := answer.take(event)) and not held:
                turn.emit(news)
    if answer.finish and answer.finish.usage:
        step.details |= asdict(answer.finish.usage)
    if not answer.text and not answer.tool_calls:
        raise BackendError(f"{step.backend} sent only its thinking")


def _say_so(turn: TurnContext, cause: str) -> None:
    # A client may send a notice on to a cloud, and no mark would follow it there.
    shown = [m for m in turn.recalled or () if turn.local_only or not m.item.local_only]
    turn.used = [] if turn.noticed.news else shown[:SHOWN_WITHOUT_MODEL]
    notice = render("no_reply", cause=cause.rstrip("."))
    if not turn.request.off_the_record:
        notice += " Your message is saved."
    if turn.used:
        quotes = "\n".join(quote(memory, turn.now, user="you", lyra="I") for memory in turn.used)
        notice += "\n\n" + render("no_model_memories", quotes=quotes)
    notice = "\n\n".join([*turn.noticed.news, notice])
    turn.answer.notice = notice
    turn.emit(Quoting(turn.used, turn.trace.cloud))
    turn.emit(Text(notice))
