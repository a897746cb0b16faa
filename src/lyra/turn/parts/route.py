"""Route: how much to think, and in what manner to speak."""

import asyncio
from dataclasses import replace

from lyra.errors import StoreError
from lyra.identity.learning.weights import Weights
from lyra.llm.protocol import BackendError
from lyra.settings import Role
from lyra.turn.context import TurnContext
from lyra.turn.routing import mouths, rating, rules, trials
from lyra.turn.thought import Path, Route


async def route(turn: TurnContext) -> None:
    moment, text, acted = turn.moment, turn.message.content, bool(turn.noticed.news)
    weights = await _weights(turn)
    turn.route = Route(
        await _path(turn, rules.path_for(moment, text, acted=acted, depth=weights.depth)),
        rules.register_for(moment, weights),
        rules.intent_for(moment, text, acted=acted, watch_tilt=turn.mode.watch_tilt),
        rules.verbosity_for(moment, turn.bearing.verbosity if turn.bearing else 0.0, weights),
        learned=rules.situation(moment) in weights.registers,
    )
    await asyncio.to_thread(mouths.choose, turn)
    mind = turn.services.settings.roles[Role.DRAFT]
    turn.trace.current.details |= {"mind": [*mind], "mouth": [*(turn.mouths or ())]}
    turn.trial = await asyncio.to_thread(trials.draw, turn)
    if turn.trial:
        turn.trace.current.details["mouth"] = [*turn.trial.mouths]
        if turn.trial.single:
            turn.route = replace(turn.route, path="fast")


async def _weights(turn: TurnContext) -> Weights:
    try:
        return await asyncio.to_thread(rating.learn, turn)
    except StoreError as error:
        turn.trace.current.degraded = f"what she has learned is left out ({error})"
        return Weights()


async def _path(turn: TurnContext, wanted: Path) -> Path:
    request, settings = turn.request, turn.services.settings
    # A client's own tools, schema or half-written reply need the answer of one model, as it comes.
    theirs = request.options.tools or request.options.schema or request.unfinished
    if turn.noticed.reply or theirs or request.message.tool_rounds or not settings.cortex_enabled:
        return "fast"
    if forced := request.path or settings.path:
        return forced
    if wanted == "fast" or request.message.images:
        return "fast"
    try:
        mind = await turn.services.gateway.limits(Role.DRAFT)
    except BackendError as error:
        turn.trace.current.degraded = f"the mind is not reachable ({error})"
        return "fast"
    private = turn.local_only or turn.message.local_only
    return "fast" if mind is None or mind.small or (private and not mind.local) else wanted
