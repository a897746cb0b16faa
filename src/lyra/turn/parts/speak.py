"""Speak: the mouth streams the reply."""

from contextlib import aclosing
from dataclasses import asdict

from lyra.language.clean import clean
from lyra.llm.gateway import Answering
from lyra.llm.protocol import BackendError, Finish, Limits, Prompt, Text
from lyra.settings import Role
from lyra.turn.context import Composed, Quoting, TurnContext
from lyra.turn.prompts import render
from lyra.turn.quotes import quote

SHOWN_WITHOUT_MODEL = 5


async def speak(turn: TurnContext) -> None:
    try:
        await _stream(turn)
    except Exception as error:
        if not turn.reply:
            _say_so(turn, str(error) if isinstance(error, BackendError) else "an internal error")
        raise


async def _stream(turn: TurnContext) -> None:
    step = turn.trace.current
    built: list[Composed] = []

    def build(limits: Limits) -> Prompt:
        if turn.compose_for is None:
            raise BackendError("the prompt could not be composed")
        built.append(turn.compose_for(limits))
        return built[-1].prompt

    async with aclosing(turn.services.gateway.stream(Role.SPEAK, build)) as events:
        async for event in events:
            match event:
                case Answering(backend, local):
                    step.backend, step.details["cloud"] = backend, not local
                    turn.prompt, turn.used = built[-1].prompt, built[-1].used
                    turn.emit(Quoting(turn.used))
                case Text(text):
                    turn.reply += clean(text)
                    turn.emit(Text(clean(text)))
                case Finish(usage=usage):
                    turn.finish = event
                    step.details |= asdict(usage) if usage else {}
    if not turn.reply:
        raise BackendError(f"{step.backend} sent an empty reply")


def _say_so(turn: TurnContext, cause: str) -> None:
    turn.used = (turn.recalled or [])[:SHOWN_WITHOUT_MODEL]
    turn.notice = render("no_model", cause=cause.rstrip("."))
    if turn.used:
        quotes = "\n".join(quote(memory, turn.now, user="you", lyra="I") for memory in turn.used)
        turn.notice += "\n\n" + render("no_model_memories", quotes=quotes)
    turn.emit(Quoting(turn.used))
    turn.emit(Text(turn.notice))
