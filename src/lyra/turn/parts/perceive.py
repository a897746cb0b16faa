"""Perceive: what code notices in the message, and does about it."""

import asyncio
from dataclasses import replace
from functools import partial

from lyra.hearing import Outcome
from lyra.language import moments
from lyra.store.work.threads import to_the_end
from lyra.turn.context import TurnContext
from lyra.turn.unrecorded import CONFIRMATION, asks_for_it


async def perceive(turn: TurnContext) -> None:
    off = turn.request.off_the_record
    hear = partial(
        turn.services.listening.hear,
        turn.account,
        turn.message,
        turn.history,
        local_only=turn.local_only,
        off_the_record=off,
        mode=turn.request.mode,
    )
    async with turn.services.listening.seats:
        turn.noticed = await to_the_end(hear)  # listeners write, and the next turn must see it all
    if any(outcome.private for outcome in turn.noticed.outcomes):
        # The message is marked too, or the next turn would show it to a cloud as history.
        turn.local_only, turn.message = True, replace(turn.message, local_only=True)
    if off and asks_for_it(turn.message.content):
        turn.noticed.outcomes.append(Outcome(aside=CONFIRMATION))
    turn.trace.current.degraded = "; ".join(turn.noticed.failures) or None
    turn.moment = await asyncio.to_thread(_moment, turn)  # last: if it fails, the rest stands


def _moment(turn: TurnContext) -> moments.Moment:
    said = turn.message
    earlier = [moments.Before(e.content, said.at - e.at) for e in turn.history if e.role == "user"]
    return moments.read(said.content, turn.services.minilm(), earlier)
