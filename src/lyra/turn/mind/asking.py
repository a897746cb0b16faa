"""Asking one of the mind's roles. Its words go to other parts, never straight to the user."""

import re
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import asdict, replace
from typing import NamedTuple

from lyra.llm.gateway import Answering
from lyra.llm.protocol import BackendError, Limits, Prompt, Sampling
from lyra.settings import Role
from lyra.turn.answer import Answer
from lyra.turn.context import Composed, TurnContext
from lyra.turn.prompting.building import Brief, assemble
from lyra.turn.prompts import render
from lyra.turn.thought import Thought

_NOT_PROSE = re.compile(r"\s*(?:<!doctype|<html|\{\s*(?:\"|\}|$)|\[\s*\{|<tool_call|<\|)", re.I)


class Consulted(NamedTuple):
    answer: Answer
    composed: Composed
    limits: Limits

    def thought(self, text: str) -> Thought:
        return Thought(text, self.composed.from_local_only, self.composed.used)


def brief(
    name: str, limits: Limits, most_tokens: int | None, given: Sequence[tuple[str, Thought | None]]
) -> Brief:
    """`given` is what earlier parts wrote, each with a tag. A cloud sees nothing private."""
    shown = [(tag, it) for tag, it in given if it and (limits.local or not it.local_only)]
    # A reasoning model spends an unknown number of tokens before its first word.
    sampling = Sampling(max_tokens=None if limits.thinks else most_tokens, temperature=0.3)
    return Brief(
        lambda _: render(name),
        Prompt((), sampling),
        material="\n".join(f"<{tag}>\n{it.text}\n</{tag}>" for tag, it in shown),
        private=any(it.local_only for _, it in shown),
    )


async def consult(turn: TurnContext, role: Role, brief_for: Callable[[Limits], Brief]) -> Consulted:
    step, answer = turn.trace.current, Answer()
    built: list[tuple[Composed, Limits]] = []

    def build(limits: Limits) -> Prompt:
        built.append((assemble(turn, limits, brief_for(limits)), limits))
        turn.trace.note_prompt(built[-1][0].prompt, limits)
        return built[-1][0].prompt

    step.details["calls"] = step.details.get("calls", 0) + 1
    async with aclosing(turn.services.gateway.stream(role, build)) as events:
        async for event in events:
            if isinstance(event, Answering):
                step.backend = event.backend
                step.details["cloud"] = step.details.get("cloud") or not event.local
                step.degraded = "; ".join(event.setbacks) or step.degraded
            else:
                answer.take(event)
    if answer.finish and answer.finish.usage:
        for name, tokens in asdict(answer.finish.usage).items():
            step.details[name] = step.details.get(name, 0) + tokens
    return Consulted(answer, *built[-1])


def prose(said: Consulted, *, whole: bool = True) -> Thought:
    """Raises if it is rubbish, or, where it must be `whole`, if it ran out of tokens."""
    text, finish = said.answer.text.strip(), said.answer.finish
    words = text.split()
    triples = list(zip(words, words[1:], words[2:], strict=False))
    if not any(map(str.isalnum, text)) or _NOT_PROSE.match(text):
        raise BackendError("the model's answer was not prose")
    if len(triples) > 40 and len(set(triples)) < len(triples) / 5:
        raise BackendError("the model only repeated itself")
    if whole and finish and finish.reason == "length":
        raise BackendError("the model ran out of tokens")
    return said.thought(text)


def with_schema(given: Brief, schema: dict[str, object]) -> Brief:
    return replace(given, options=replace(given.options, schema=schema))
