"""Reflect: the private monologue, which may adjust the manner and call for a plan."""

from dataclasses import replace
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from lyra.language.text.clean import json_in
from lyra.llm.protocol import BackendError
from lyra.settings import Role
from lyra.turn.context import TurnContext
from lyra.turn.mind import asking
from lyra.turn.routing import rules
from lyra.turn.thought import Intent, Register

_DEPTHS = {"short": -0.4, "medium": 0.0, "deep": 0.4}
_FIELDS = {
    "notes": {"type": "string"},
    "intent": {"type": "string", "enum": [*get_args(Intent)]},
    "tone": {"type": "string", "enum": [*get_args(Register)]},
    "depth": {"type": "string", "enum": [*_DEPTHS]},
    "consult_executive": {"type": "boolean"},
}
SCHEMA = {
    "type": "object",
    "properties": _FIELDS,
    "required": [*_FIELDS],
    "additionalProperties": False,
}


class _Monologue(BaseModel):
    """Lenient, since not every backend enforces a schema."""

    notes: str | list[str] = ""
    intent: Any = None
    tone: Any = None
    depth: Any = None
    consult_executive: bool = False


async def reflect(turn: TurnContext) -> None:
    said = await asking.consult(
        turn,
        Role.REFLECT,
        lambda limits: asking.with_schema(asking.brief("reflect", limits, 700, ()), SCHEMA),
    )
    try:
        found = _Monologue.model_validate_json(json_in(said.answer.text))
    except ValidationError:
        found = _Monologue()
    if not found.model_fields_set:
        raise BackendError("the model's answer was not the JSON that was asked for")
    notes = found.notes if isinstance(found.notes, str) else "\n".join(found.notes)
    turn.reflection, turn.wants_plan = said.thought(notes.strip()), found.consult_executive

    route = turn.route
    # It may choose among what suits the moment, but not undo ratings, code's care or its warning.
    suited, settled = rules.registers(turn.moment), route.intent in ("console", "push_back")
    turn.route = replace(
        route,
        register=found.tone if str(found.tone) in suited and not route.learned else route.register,
        intent=found.intent if found.intent in get_args(Intent) and not settled else route.intent,
        verbosity=route.verbosity + _DEPTHS.get(str(found.depth), 0.0),
    )
