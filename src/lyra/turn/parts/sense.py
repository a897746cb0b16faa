"""Sense: how she is, now that she has heard the message."""

import asyncio

from lyra.identity import character, mood, selves, tone
from lyra.identity.bearing import Bearing
from lyra.store import traces
from lyra.turn.context import TurnContext
from lyra.turn.mode import take_mode


async def sense(turn: TurnContext) -> None:
    turn.mode = await asyncio.to_thread(take_mode, turn)
    turn.bearing = await asyncio.to_thread(_bearing, turn)


def _bearing(turn: TurnContext) -> Bearing:
    store, account, moment = turn.services.store, turn.account, turn.moment
    with store.read() as db:
        who, levels = character.get(db, account), selves.levels(db, account, turn.now)
        heard_before = traces.was_taken(db, account.id, turn.message.session_id, turn.message.id)
    pushes = mood.stirred_by(moment, len(turn.noticed.news))
    # A stored mood would carry a hint of private talk into prompts for a cloud.
    if turn.request.off_the_record or turn.local_only or turn.message.local_only:
        levels = mood.moved(levels, pushes)
    elif not heard_before:
        levels = selves.feel(store, account, pushes, turn.now)
    return Bearing(
        who.opening(small=False),
        who.opening(small=True),
        tone.sentence(levels, moment),
        tone.verbosity(levels, moment),
    )
