"""Compose: the mouth's prompt. It is shown the draft, but never the monologue or the plan."""

import asyncio
import tomllib
from functools import cache, partial
from importlib.resources import files
from typing import Any

from lyra.agenda.delivery.courier import Courier
from lyra.identity import anchor
from lyra.language.text.tokens import count_tokens, shorten
from lyra.language.text.verbatim import blocks, with_stand_ins
from lyra.llm.protocol import Limits
from lyra.turn import prompts
from lyra.turn.acting import caller_of
from lyra.turn.context import Composed, TurnContext
from lyra.turn.prompting.building import Brief, assemble
from lyra.turn.prompts import render
from lyra.turn.routing import rules

UNSURE = 0.4  # a draft less confident than this is given with a doubt


async def compose(turn: TurnContext) -> None:
    turn.compose_for = partial(_fit, turn, "")  # she still speaks if the database fails here
    turn.compose_for = partial(_fit, turn, await asyncio.to_thread(_reach, turn))


def _reach(turn: TurnContext) -> str:
    """What differs from one set-up to another."""
    if turn.request.off_the_record:
        return str(_wording()["reach"]["off_the_record"])
    with turn.services.acting.executor.reading(caller_of(turn.heard)) as run:
        channels = run.use(Courier).has_channels(run.db, turn.account)
    return str(_wording()["reach"]["channels" if channels else "page"])


def _fit(turn: TurnContext, reach: str, limits: Limits) -> Composed:
    material, draft = "", turn.draft
    if draft:
        notes = [_wording()["draft"]["code"]] if blocks(draft.text) else []
        notes += [_wording()["draft"]["unsure"]] if draft.confidence < UNSURE else []
        material = render("voice", rules=" ".join(notes), draft=with_stand_ins(draft.text))
    brief = Brief(
        partial(_opening, turn, reach, limits),
        turn.request.options,
        speaks=True,
        manner=_manner(turn, limits),
        material=material,
        private=limits.private or bool(draft and draft.local_only),
    )
    return assemble(turn, limits, brief)


def _opening(turn: TurnContext, reach: str, limits: Limits, tokens: int) -> str:
    persona, bearing = "", turn.bearing
    if turn.services.settings.persona_enabled:
        persona = bearing.anchor if bearing else anchor(small=False)
        if limits.small or count_tokens(persona) > tokens // 2:
            persona = shorten(bearing.small_anchor if bearing else anchor(small=True), tokens // 2)
    # A client's own tools may do what she cannot.
    if persona and not (
        limits.trained or turn.request.options.tools or turn.request.options.schema
    ):
        can = render("abilities", small=limits.small, reach=reach)
        persona += f"\n\n{can}" * (count_tokens(persona + can) < tokens * 3 // 4)
    instructions = shorten(turn.request.instructions, tokens - count_tokens(persona) - 2)
    return f"{persona}\n\n{instructions}".strip()


def _manner(turn: TurnContext, limits: Limits) -> str:
    words, route = _wording(), turn.route
    if turn.request.options.schema:
        return ""
    care = [words["distress"]] if turn.moment.distress else []
    if not turn.services.settings.persona_enabled:
        return " ".join(care)
    if limits.trained:  # as in `rehearsal`, but no tone is worth going along with a rash act
        rash = [words["small"]["push_back"]] if route.intent == "push_back" else []
        return " ".join([tone(route.register), *(care or rash)])
    if limits.small:  # it would recite anything longer
        return " ".join(care or filter(None, [words["small"].get(route.intent)]))
    length = {-1: "terse", 1: "full"}.get(rules.length(route.verbosity), "")
    lines = [
        turn.bearing.mood if turn.bearing else "",
        tone(route.register),
        *(care or [words["intent"][route.intent]]),
        words["length"].get(length, ""),
        turn.mode.guidance,
    ]
    return " ".join(filter(None, lines))


def tone(register: str) -> str:
    return str(_wording()["register"][register])


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(files(prompts).joinpath("manner.toml").read_text(encoding="utf-8"))
