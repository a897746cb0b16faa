"""Plan: the executive's private steps, when the monologue asks for them."""

from lyra.settings import Role
from lyra.turn import mind
from lyra.turn.context import TurnContext


async def plan(turn: TurnContext) -> None:
    given = [("private_notes", turn.reflection)]
    said = await mind.consult(
        turn, Role.PLAN, lambda limits: mind.brief("plan", limits, 700, given)
    )
    turn.plan = mind.prose(said, whole=False)
