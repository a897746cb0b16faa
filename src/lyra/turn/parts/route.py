"""Route: how much to think, and in what manner to speak."""

from lyra.llm.protocol import BackendError
from lyra.settings import Role
from lyra.turn import routing
from lyra.turn.context import TurnContext
from lyra.turn.thought import Path, Route


async def route(turn: TurnContext) -> None:
    moment, text, acted = turn.moment, turn.message.content, bool(turn.noticed.news)
    suited = routing.registers(moment)
    turn.route = Route(
        await _path(turn, routing.path_for(moment, text, acted=acted)),
        max(suited, key=suited.__getitem__),
        routing.intent_for(moment, text, acted=acted, watch_tilt=turn.mode.watch_tilt),
        turn.bearing.verbosity if turn.bearing else 0.0,
    )
    roles = turn.services.settings.roles
    turn.trace.current.details |= {"mind": [*roles[Role.DRAFT]], "mouth": [*roles[Role.SPEAK]]}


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
