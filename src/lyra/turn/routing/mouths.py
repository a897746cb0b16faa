"""Who may speak in a turn: the role's chain, and the account's trained voice."""

from dataclasses import replace

from lyra.settings import Role
from lyra.turn.context import TurnContext


def choose(turn: TurnContext) -> None:
    """The voice joins this turn's gateway alone, and no role's chain names it. Blocking."""
    services, request = turn.services, turn.request
    turn.mouths = usual = tuple(services.settings.roles[Role.SPEAK])
    if not services.settings.persona_enabled or not (voice := services.voice(turn.account)):
        return
    lane, alone = voice
    turn.services = replace(services, gateway=services.gateway.including(lane))
    if alone:
        # It has learnt to phrase talk and nothing else, so for the rest it is the last resort.
        theirs = request.options.tools or request.options.schema or request.message.tool_rounds
        beyond_it = theirs or request.message.images or turn.moment.distress
        turn.mouths = (*usual, lane.backend.name) if beyond_it else (lane.backend.name, *usual)
