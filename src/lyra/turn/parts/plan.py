"""Plan: the executive's private steps, when the monologue asks for them."""

from lyra.settings import Role
from lyra.turn.context import TurnContext
from lyra.turn.mind import asking


async def plan(turn: TurnContext) -> None:
    given = [("private_notes", turn.reflection)]
    said = await asking.consult(
        turn, Role.PLAN, lambda limits: asking.brief("plan", limits, 700, given)
    )
    turn.plan = asking.prose(said, whole=False)
