"""Speak: the mouth streams the reply. If it cannot, the draft is the reply."""

from contextlib import aclosing
from dataclasses import asdict

from lyra.hearing import Outcome
from lyra.language.text import verbatim
from lyra.llm.gateway import Answering, NoAnswer
from lyra.llm.protocol import BackendError, Finish, Limits, Prompt, Text
from lyra.settings import Role
from lyra.turn.answer import Answer
from lyra.turn.asides import add_asides
from lyra.turn.context import Composed, Quoting, TurnContext
from lyra.turn.prompting.quotes import quote
from lyra.turn.prompts import render
from lyra.turn.thought import Thought

SHOWN_WITHOUT_MODEL = 5


async def speak(turn: TurnContext) -> None:
    if by_code := turn.noticed.reply:
        _give(turn, by_code)
        return
    draft = turn.draft
    # Words that have gone out cannot be taken back, so these are checked first.
    held = bool(draft and verbatim.has_any(draft.text))
    try:
        if draft and not turn.services.settings.persona_enabled:
            _give_draft(turn, draft)
            return
        await _stream(turn, held=held)
        if draft and held:
            _release(turn, draft)
    except Exception as error:
        if draft and (held or not turn.answer.text):
            _give_draft(turn, draft)
            raise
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


def _give(turn: TurnContext, outcome: Outcome) -> None:
    text = "\n\n".join([outcome.reply or "", *(o.aside for o in turn.noticed.outcomes if o.aside)])
    turn.answer = Answer(text, finish=Finish()) if outcome.kept else Answer(notice=text)
    turn.asides_given = turn.noticed.outcomes
    turn.emit(Text(text))


def _give_draft(turn: TurnContext, draft: Thought) -> None:
    turn.answer, turn.used = Answer(draft.text, finish=Finish()), draft.sources
    turn.emit(Quoting(turn.used, turn.trace.cloud))
    turn.emit(Text(draft.text))


def _release(turn: TurnContext, draft: Thought) -> None:
    text = verbatim.restored(turn.answer.text, draft.text)
    known = "\n".join([turn.message.content, *(memory.item.text for memory in turn.used)])
    if lost := verbatim.altered(text, draft.text, known):
        raise BackendError(f"the mouth altered {lost}, so the draft is the reply")
    turn.answer.text = text
    turn.emit(Text(text))


async def _stream(turn: TurnContext, *, held: bool) -> None:
    step, answer = turn.trace.current, turn.answer
    built: list[Composed] = []

    def build(limits: Limits) -> Prompt:
        if turn.compose_for is None:
            raise BackendError("the prompt could not be composed")
        built.append(turn.compose_for(limits))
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
