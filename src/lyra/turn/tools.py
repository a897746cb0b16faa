"""The actions as tools for the mind's draft. docs/using/tools.md has the rules."""

import asyncio
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python

from lyra.actions import Action, Call, Caller, Effect, Refusal, pending
from lyra.actions.executor import DONE_BEFORE, Report
from lyra.errors import Conflict, InvalidInput, LyraError
from lyra.features.facts.actions import recall, remember
from lyra.hearing import Outcome
from lyra.language.text.clean import clean, one_line
from lyra.llm.protocol import Tool
from lyra.memory.recall import Memory
from lyra.turn.context import TurnContext

log = logging.getLogger(__name__)
LONGEST = 20_000  # characters of arguments
WAITING = "Not done yet. The user will be asked to confirm it below your reply; do not ask too."
# Left out of what a model is shown: they cost tokens, and validation tells it of a limit.
_UNSHOWN = {"title", "default", "minLength", "maxLength", "ge", "le", "minimum", "maximum"}


@dataclass(frozen=True)
class Result:
    text: str
    failed: bool = False
    local_only: bool = False
    memories: Sequence[Memory] = ()  # what it drew on


def offered(turn: TurnContext) -> Sequence[Tool]:
    return [_tool(action) for action, _ in _allowed(turn).values()]


async def use(turn: TurnContext, name: str, arguments: str, *, local: bool) -> Result:
    """`arguments` is JSON as the model wrote it; `local` says where the result will go."""
    if name not in (allowed := _allowed(turn)):
        return _failure(f"There is no such tool here. There are: {', '.join(allowed)}.")
    action, family = allowed[name]
    heard = turn.heard
    caller = Caller(turn.account, heard.at, "tool", heard, local, turn.mind_is_private)
    try:
        call = action.from_json(_parsed(arguments))
        if action.effect is Effect.READ:
            report = await turn.services.acting.executor.call(caller, call)
        else:
            report = await asyncio.to_thread(_change, turn, caller, call, family)
    except LyraError as error:
        return replace(
            _failure(str(error)), local_only=isinstance(error, Refusal) and error.local_only
        )
    except Exception as error:
        log.exception("The tool %s failed", name)
        return _failure(f"The tool broke ({type(error).__name__}).")
    outcomes = turn.noticed.outcomes
    outcomes += [remark.as_aside() for remark in report.remarks]
    for question in report.questions:
        outcomes.append(pending.asking(heard, question))
        return Result(WAITING, local_only=question.said.local_only)
    [result] = report.results
    text = json.dumps(to_jsonable_python(result.data), ensure_ascii=False)
    if action is recall:  # the reply is as local as those of them that it uses
        return Result(text, local_only=result.said.local_only, memories=result.value)
    private = result.said.local_only or (action.effect is not Effect.READ and turn.mind_is_private)
    outcomes.append(Outcome(local_only=private, sources=result.said.sources))
    return Result(text, local_only=private)


def _change(turn: TurnContext, caller: Caller, call: Call[Any], family: str) -> Report:
    acting, this = turn.services.acting, f"{call.action.name} {call.arguments!r}"
    if this in turn.changes:
        raise Conflict(DONE_BEFORE)
    # What she read in memory or a paste is no request. A fact is checked against the message.
    asked = (turn.gate.urgent and family in turn.gate.families) or call.action is remember
    report = acting.executor.use_tool(caller, call, turn.id, asked=asked)
    turn.changes.add(this)
    before = {receipt.id for receipt in turn.noticed.receipts}
    turn.noticed.receipts = acting.receipts_of(turn.heard)
    turn.noticed.by_model |= {receipt.id for receipt in turn.noticed.receipts} - before
    if turn.mind_is_private:
        turn.message = replace(turn.message, local_only=True)
    return report


def _allowed(turn: TurnContext) -> dict[str, tuple[Action[..., Any], str]]:
    return {
        action.name: (action, feature.name)
        for feature in turn.services.acting.executor.features
        if feature.name in turn.mode.tools
        if feature.name != "memory" or turn.services.settings.memory_enabled
        for action in feature.actions
        if action.tool and (action.effect is Effect.READ or not turn.request.off_the_record)
    }


@cache
def _tool(action: Action[..., Any]) -> Tool:
    return Tool(action.name, action.description, _lean(action.schema))


def _lean(schema: Mapping[str, Any]) -> dict[str, Any]:
    """An optional argument is one to leave out, so its null is not spelled out."""
    kept = {key: value for key, value in schema.items() if key not in _UNSHOWN}
    if {"type": "null"} in kept.get("anyOf", ()):
        return _lean(kept["anyOf"][0])
    if "properties" in kept:
        kept["properties"] = {name: _lean(its) for name, its in kept["properties"].items()}
    return kept


def _parsed(arguments: str) -> dict[str, Any]:
    if len(arguments) > LONGEST:
        raise InvalidInput(f"The arguments are over {LONGEST:,} characters.")
    try:
        given = json.loads(arguments.strip() or "{}", parse_float=str)  # so that 0.1 stays exact
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InvalidInput("The arguments must be one JSON object.")
    return given


def _failure(text: str) -> Result:
    return Result(f"Error: {one_line(clean(text), 600)}", failed=True)
