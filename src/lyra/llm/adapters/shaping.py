"""Reshapes a conversation for models that cannot take it as it is. No text is dropped."""

import json
from collections.abc import Iterable
from dataclasses import replace
from enum import IntEnum
from typing import Any

from lyra.llm.protocol import Message, Prompt, Tool

OPENER = "(The conversation begins.)"
ALPACA_STOPS = ("### Instruction:", "### Response:")
_ALPACA_PREAMBLE = "Below is a conversation. Write the next response."


class Systems(IntEnum):
    """Where a model takes system messages. All but ANYWHERE also get alternating turns."""

    NOWHERE = 0
    FIRST = 1
    ANYWHERE = 2


def fold(messages: Iterable[Message], systems: Systems) -> list[Message]:
    """A late system message joins the user's next one, so the cached prefix stays the same."""
    if systems is Systems.ANYWHERE:
        return list(messages)
    turns: list[Message] = []
    for message in messages:
        leading = not turns or turns[-1].role == "system"
        if message.role == "system" and not (leading and systems is Systems.FIRST):
            message = replace(message, role="user")
        if message.role == "assistant" and leading:
            turns.append(Message("user", OPENER))
        if message.role == "tool" and len(turns) > 1 and turns[-1].role == "user":
            # Nothing may stand between a call and its result.
            answers = turns[-2].tool_calls or turns[-2].role == "tool"
            turns.insert(len(turns) - bool(answers), message)
        elif turns and turns[-1].role == message.role != "tool":
            turns[-1] = _joined(turns[-1], message)
        else:
            turns.append(message)
    if turns and turns[-1].role == "system":
        turns.append(Message("user", OPENER))
    return turns


def _joined(first: Message, second: Message) -> Message:
    return replace(
        first,
        content="\n\n".join(filter(None, (first.content, second.content))),
        images=first.images + second.images,
        tool_calls=first.tool_calls + second.tool_calls,
    )


def calls_as_text(messages: Iterable[Message]) -> list[Message]:
    """Earlier tool use, for a model that knows no tools."""
    plain = []
    for message in messages:
        if message.role == "tool":
            message = Message("user", f"(Tool result: {message.content})", message.images)
        elif message.tool_calls:
            calls = [f"(Called {call.name} with {call.arguments})" for call in message.tool_calls]
            message = Message("assistant", "\n".join([message.content, *calls]).strip())
        plain.append(message)
    return plain


def alpaca(messages: Iterable[Message]) -> str:
    turns = fold(calls_as_text(messages), Systems.FIRST)
    parts = [turns.pop(0).content if turns and turns[0].role == "system" else _ALPACA_PREAMBLE]
    for turn in turns:
        heading = "### Response:" if turn.role == "assistant" else "### Instruction:"
        parts.append(f"{heading}\n{turn.content}")
    if not turns or turns[-1].role != "assistant":
        parts.append("### Response:\n")
    return "\n\n".join(parts)


def schema_in_words(prompt: Prompt) -> Prompt:
    """For a server that cannot enforce a schema. The caller validates the reply in any case."""
    if prompt.schema is None:
        return prompt
    wish = Message("system", f"Reply with only JSON of this schema: {json.dumps(prompt.schema)}")
    return replace(prompt, schema=None, messages=(*prompt.messages, wish))


def offered(prompt: Prompt) -> tuple[Tool, ...]:
    """The tools that `tool_choice` leaves, for servers that cannot be told a name."""
    if prompt.tool_choice in (None, "auto", "required"):
        return prompt.tools
    return tuple(tool for tool in prompt.tools if tool.name == prompt.tool_choice)


def arguments_object(arguments: str) -> dict[str, Any]:
    """Some APIs want an object, even where the model wrote something else."""
    try:
        value = json.loads(arguments or "{}")
    except (ValueError, RecursionError):
        value = None
    return value if isinstance(value, dict) else {"arguments": arguments}


def inline_image(url: str) -> tuple[str, str] | None:
    """The media type and base64 text of a data: URL."""
    head, found, data = url.partition(";base64,")
    return (head[5:].partition(";")[0], data) if found and head.startswith("data:") else None
