"""Act: what the message asks for is done before she replies, so that she speaks from the result."""

import asyncio
from contextlib import aclosing
from dataclasses import asdict, replace
from functools import partial

from lyra.errors import LyraError
from lyra.hearing import Heard, Outcome
from lyra.llm.gateway import Answering
from lyra.llm.protocol import BackendError, Limits, Prompt
from lyra.settings import EMBEDDED, Role
from lyra.store.work.threads import to_the_end
from lyra.turn import act_job, late
from lyra.turn.answer import Answer
from lyra.turn.context import Thinking, TurnContext
from lyra.turn.unrecorded import CONFIRMATION, asks_for_it
from lyra.understand import model
from lyra.understand.gate import Gate

# Seconds, after which the rules answer. The built-in model's reply would take as long as this call.
PATIENCE, PATIENCE_EMBEDDED = 40.0, 240.0


async def act(turn: TurnContext) -> None:
    acting, request = turn.services.acting, turn.request
    begin = partial(
        acting.begin,
        turn.heard,
        turn.gate,
        may_wait=not (turn.moment.distress or request.message.tool_rounds or request.unfinished),
        tell_later=not request.follows_receipts,
    )
    async with acting.seats:
        turn.noticed = await to_the_end(begin)  # it writes, and the next turn must see it all
    if turn.noticed.held is not None:
        await consult(turn, turn.gate)
    if not (request.off_the_record or request.follows_receipts or turn.noticed.reply):
        with turn.noticed.failure_of("receipts"):
            turn.noticed.outcomes += await asyncio.to_thread(
                late.untold, acting.executor, turn.heard
            )
    if request.off_the_record and asks_for_it(turn.message.content):
        turn.noticed.outcomes.append(Outcome(aside=CONFIRMATION))
    note_outcome(turn)


def note_outcome(turn: TurnContext) -> None:
    if any(outcome.private for outcome in turn.noticed.outcomes):
        # The message is marked too, or the next turn would show it to a cloud as history.
        turn.local_only, turn.message = True, replace(turn.message, local_only=True)
    step = turn.trace.current
    step.degraded = "; ".join(filter(None, (step.degraded, *turn.noticed.failures))) or None
    turn.noticed.failures.clear()


async def consult(turn: TurnContext, gate: Gate) -> None:
    """Ask the model now. If it fails the rules answer, and a job asks it again later."""
    acting, noticed, step = turn.services.acting, turn.noticed, turn.trace.current
    heard, answer = turn.heard, None
    view = model.View(heard, gate, (), (), {})
    noticed.consulted = True
    try:
        if chain := await _capable(turn, heard):
            turn.emit(Thinking("act", "Reading"))
            await _catch_up(turn, chain)
            view, answer = await _ask(
                turn, chain, await asyncio.to_thread(acting.look, heard, gate)
            )
        noticed.later = False
    except LyraError as error:
        acting.model_works = False
        step.degraded = f"the rules answered, since the model did not ({error})"
    finally:
        settle = partial(late.settle, jobs=acting.jobs, noticed=noticed)
        checked = await to_the_end(partial(acting.finish, noticed, view, answer, begin=settle))
    if answer and answer.kind != "request" and turn.gate.kind == "asks" and not noticed.news:
        turn.gate = replace(turn.gate, kind="tells")  # it only looked like one to the gate
    step.details |= {"by": "model" if answer else "rules", "refused": [*checked.refused]}


async def _catch_up(turn: TurnContext, chain: tuple[str, ...]) -> None:
    """The message before may still wait for the model, and this one may be about what it told."""
    acting, heard = turn.services.acting, turn.heard
    if not heard.previous:
        return
    work = await asyncio.to_thread(act_job.waiting, acting, turn.account, heard.previous.id)
    if work and (heard.local_only or not work.view.heard.local_only):
        acting.overtaken.add(heard.previous.id)
        try:
            view, answer = await _ask(turn, chain, work.view)
            await to_the_end(partial(act_job.finish, acting, replace(work, view=view), answer))
        finally:
            acting.overtaken.discard(heard.previous.id)


async def _capable(turn: TurnContext, heard: Heard) -> tuple[str, ...]:
    """The backends that may act. It raises if there could be one, but none is ready."""
    gateway, chain, causes = turn.services.gateway, list[str](), list[str]()
    for name in turn.services.settings.roles[Role.ACT]:
        backend = gateway.backends[name]
        if heard.local_only and not backend.local:
            continue
        try:
            if (status := backend.status()).state != "ok":
                causes.append(status.detail)
            elif not (await asyncio.wait_for(backend.limits(), PATIENCE)).small:
                chain.append(name)
        except (BackendError, TimeoutError) as error:
            causes.append(str(error) or f"{name} did not answer")
    if causes and not chain:
        raise BackendError("; ".join(cause.rstrip(".") for cause in causes))
    return tuple(chain)


async def _ask(
    turn: TurnContext, chain: tuple[str, ...], whole: model.View
) -> tuple[model.View, model.Answer]:
    step, answer, shown = turn.trace.current, Answer(), [whole]

    def build(limits: Limits) -> Prompt:
        shown.append(whole.for_backend(limits))
        prompt = model.prompt(shown[-1], limits)
        turn.trace.note_prompt(prompt, limits)
        return prompt

    patience = PATIENCE_EMBEDDED if chain[0] == EMBEDDED else PATIENCE
    step.details["calls"] = step.details.get("calls", 0) + 1
    try:
        async with (
            asyncio.timeout(patience),
            aclosing(turn.services.gateway.stream(chain, build)) as events,
        ):
            async for event in events:
                if isinstance(event, Answering):
                    step.backend, step.details["cloud"] = event.backend, not event.local
                    step.degraded = "; ".join(event.setbacks) or None
                else:
                    answer.take(event)
    except TimeoutError:
        raise BackendError(f"it took over {patience:g} seconds") from None
    if answer.finish and answer.finish.usage:
        step.details |= asdict(answer.finish.usage)
    return shown[-1], model.parse(answer.text)
