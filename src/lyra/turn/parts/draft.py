"""Draft: the content of the reply, without personality, by a bounded loop over tools."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError

from lyra.language.text.clean import json_in
from lyra.language.text.tokens import shorten
from lyra.llm.protocol import Limits, Message, Tool, ToolCall
from lyra.settings import Role
from lyra.turn.context import TurnContext
from lyra.turn.mind import asking
from lyra.turn.mind.asking import Consulted
from lyra.turn.mind.confidence import confidence
from lyra.turn.prompting.building import Brief
from lyra.turn.prompts import render
from lyra.turn.thought import Thought
from lyra.turn.tools import Result, offered, use

MOST_ROUNDS, MOST_CALLS = 4, 10
RESULT_TOKENS, CHOICE_TOKENS = 1500, 1000
Done = tuple[ToolCall, Result]


class _Choice(BaseModel):
    tool: str
    arguments: dict[str, Any] = {}


async def draft(turn: TurnContext) -> None:
    tools, rounds = offered(turn), list[list[Done]]()
    by_json = False  # once a backend has refused tools, it is not offered them again
    while True:
        done = [pair for pairs in rounds for pair in pairs]
        if len(rounds) >= MOST_ROUNDS or len(done) >= MOST_CALLS:
            tools = ()
        said = await asking.consult(turn, Role.DRAFT, partial(_brief, turn, tools, rounds, by_json))
        by_json = said.composed.prompt.schema is not None
        calls = _chosen(said, len(rounds)) if by_json else said.answer.tool_calls if tools else []
        if calls:
            rounds.append(
                [await _run(turn, said, call) for call in calls[: MOST_CALLS - len(done)]]
            )
        elif by_json:
            tools = ()
        else:
            break

    written = asking.prose(said, whole=not said.limits.small)
    found = [*written.sources, *(memory for _, result in done for memory in result.memories)]
    sources = list({memory.item.ref: memory for memory in found}.values())
    results = "\n".join(result.text for _, result in done if not result.failed)
    sure = confidence(written.text, turn.message.content, sources, results)
    turn.draft = turn.first_draft = replace(written, sources=sources, confidence=sure)
    if done:
        turn.findings = Thought(_told(done), any(result.local_only for _, result in done))
    turn.trace.current.details |= {"sources": [m.item.ref for m in sources], "confidence": sure}


async def _run(turn: TurnContext, said: Consulted, call: ToolCall) -> Done:
    turn.mind_is_private |= said.composed.from_local_only
    result = await use(turn, call.name, call.arguments, local=said.limits.local)
    turn.mind_is_private |= result.local_only
    known = any(tool.name == call.name for tool in offered(turn))
    noted = {"name": call.name if known else "unknown", "failed": result.failed}
    turn.trace.current.details.setdefault("tools", []).append(noted)
    # The call is shown with its result, and its arguments may repeat what was in view.
    text = shorten(result.text, RESULT_TOKENS)
    return call, replace(result, text=text, local_only=turn.mind_is_private)


def _brief(
    turn: TurnContext,
    tools: Sequence[Tool],
    rounds: list[list[Done]],
    by_json: bool,
    limits: Limits,
) -> Brief:
    given = [("private_notes", turn.reflection), ("private_plan", turn.plan)]
    done = [pair for pairs in rounds for pair in pairs]
    native = bool(tools) and limits.tools and not by_json
    if done and not native:  # some servers refuse tool messages in a prompt that offers no tools
        private = any(result.local_only for _, result in done)
        given.append(("tool_results", Thought(_told(done), private)))
    brief = asking.brief("draft", limits, turn.request.options.sampling.max_tokens, given)
    asked = (
        shorten(turn.request.instructions, 500)
        if not turn.services.settings.persona_enabled
        else ""
    )
    brief = replace(brief, manner=" ".join(filter(None, (turn.mode.guidance, asked))))
    if native:
        options = replace(brief.options, tools=tuple(tools))
        return replace(
            brief, options=options, rounds=[m for pairs in rounds for m in _messages(pairs)]
        )
    if not tools or limits.small:
        return brief
    listed = "\n".join(f"- {_signature(tool)}: {tool.description}" for tool in tools)
    opening = f"{render('draft')}\n\n{render('choose_tool', tools=listed)}"
    none = Tool("none", "", {"type": "object", "properties": {}, "additionalProperties": False})
    schema: dict[str, object] = {"type": "object", "anyOf": [*map(_call_of, (*tools, none))]}
    # The client's bound is for the reply. It would cut the JSON short.
    options = asking.brief("draft", limits, CHOICE_TOKENS, ()).options
    brief = replace(brief, opening=lambda tokens: shorten(opening, tokens), options=options)
    return asking.with_schema(brief, schema)


def _signature(tool: Tool) -> str:
    """Far shorter than its schema, so that every tool fits a context of 4,096 tokens."""
    needed = tool.parameters.get("required", ())
    each = [
        name + "?" * (name not in needed) + (f": {'|'.join(its['enum'])}" if "enum" in its else "")
        for name, its in tool.parameters["properties"].items()
    ]
    return f"{tool.name}({', '.join(each)})"


def _call_of(tool: Tool) -> dict[str, object]:
    fields = {"tool": {"enum": [tool.name]}, "arguments": tool.parameters}
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": fields, "required": [*fields]}


def _chosen(said: Consulted, number: int) -> list[ToolCall]:
    try:
        choice = _Choice.model_validate_json(json_in(said.answer.text))
    except ValidationError:
        return []
    call = ToolCall(f"call_{number}", choice.tool, json.dumps(choice.arguments))
    return [] if choice.tool == "none" else [call]


def _messages(pairs: Sequence[Done]) -> list[Message]:
    private = any(result.local_only for _, result in pairs)
    return [
        Message("assistant", "", tool_calls=tuple(call for call, _ in pairs)),
        *(Message("tool", r.text, tool_call_id=call.id, local_only=private) for call, r in pairs),
    ]


def _told(done: Sequence[Done]) -> str:
    return "\n".join(f"{call.name}({shorten(call.arguments, 100)}): {r.text}" for call, r in done)
