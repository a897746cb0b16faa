"""Speak: the mouth streams the reply."""

from contextlib import aclosing
from dataclasses import asdict

from lyra.hearing import Outcome
from lyra.llm.gateway import Answering, NoAnswer
from lyra.llm.protocol import BackendError, Finish, Limits, Prompt, Text
from lyra.settings import Role
from lyra.turn.answer import Answer
from lyra.turn.context import Composed, Quoting, TurnContext
from lyra.turn.prompts import render
from lyra.turn.quotes import quote

SHOWN_WITHOUT_MODEL = 5


async def speak(turn: TurnContext) -> None:
    if by_code := turn.noticed.reply:
        _give(turn, by_code)
        return
    try:
        await _stream(turn)
    except Exception as error:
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
    finally:
        _add_asides(turn)


def _give(turn: TurnContext, outcome: Outcome) -> None:
    text = "\n\n".join([outcome.reply or "", *(o.aside for o in turn.noticed.outcomes if o.aside)])
    turn.answer = Answer(text, finish=Finish()) if outcome.kept else Answer(notice=text)
    turn.asides_given = True
    turn.emit(Text(text))


def _add_asides(turn: TurnContext) -> None:
    answer, outcomes = turn.answer, turn.noticed.outcomes
    lines = [outcome.review(answer.text) for outcome in outcomes if outcome.review]
    if not (turn.request.shows_receipts or answer.notice):
        lines.append(" ".join(f"[{news}]" for news in turn.noticed.news))
    text = "".join(f"\n\n{line}" for line in (*lines, *(o.aside for o in outcomes)) if line)
    # A client that asked for JSON, or has a tool to run, could not read the reply with them.
    if not text or answer.tool_calls or answer.cut or turn.request.options.schema:
        return
    if not (answer.notice or answer.text):
        return  # stopped before her first word
    turn.asides_given = True
    if answer.notice:
        answer.notice += text
    else:
        answer.text += text
    turn.emit(Text(text))


async def _stream(turn: TurnContext) -> None:
    step, answer = turn.trace.current, turn.answer
    built: list[Composed] = []

    def build(limits: Limits) -> Prompt:
        if turn.compose_for is None:
            raise BackendError("the prompt could not be composed")
        built.append(turn.compose_for(limits))
        return built[-1].prompt

    async with aclosing(turn.services.gateway.stream(Role.SPEAK, build)) as events:
        async for event in events:
            if isinstance(event, Answering):
                step.backend, step.details["cloud"] = event.backend, not event.local
                step.degraded = "; ".join(event.setbacks) or None
                turn.composed, turn.used = built[-1], built[-1].used
                turn.emit(Quoting(turn.used))
            elif news := answer.take(event):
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
    turn.emit(Quoting(turn.used))
    turn.emit(Text(notice))
