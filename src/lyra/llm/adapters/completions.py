"""The wire format of OpenAI's Chat Completions."""

import json
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import Any, Literal

from lyra.llm.adapters.http import DONE
from lyra.llm.adapters.values import count, dig, text, tool_call
from lyra.llm.protocol import Event, Finish, Message, Text, Tool, Usage, Working

_REASONS: dict[str, Literal["length", "content_filter"]] = {
    "length": "length",
    "model_length": "length",
    "content_filter": "content_filter",
}


def write_message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.images:
        words = [{"type": "text", "text": message.content}] if message.content else []
        images = [{"type": "image_url", "image_url": {"url": url}} for url in message.images]
        wire["content"] = [*words, *images]
    if message.tool_calls:
        wire["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for c in message.tool_calls
        ]
    if message.tool_call_id:
        wire["tool_call_id"] = message.tool_call_id
    return wire


def write_tool(tool: Tool) -> dict[str, Any]:
    parameters = dict(tool.parameters) or {"type": "object", "properties": {}}
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


async def read_reply(chunks: AsyncGenerator[dict[str, Any], None]) -> AsyncGenerator[Event, None]:
    reason, usage, calls, begun = "", None, _Calls(), False
    async with aclosing(chunks):
        async for chunk in chunks:
            if chunk is DONE:
                reason = reason or ("stop" if begun else "")
                break
            if counts := chunk.get("usage"):
                usage = Usage(
                    count(dig(counts, "prompt_tokens")),
                    count(dig(counts, "completion_tokens")),
                    count(dig(counts, "prompt_tokens_details", "cached_tokens")),
                )
            for choice in (chunk.get("choices") or [])[:1]:
                begun, whole = True, "delta" not in choice and "message" in choice
                delta = choice["message"] if whole else choice.get("delta") or {}
                reason = text(choice.get("finish_reason")) or ("stop" if whole else reason)
                for fragment in delta.get("tool_calls") or ():
                    calls.add(fragment)
                for event in _shown(delta):
                    yield event
    if reason and reason != "error":
        # A call that the token limit cut short must not be run.
        made = [] if reason in _REASONS else calls.whole()
        for call in made:
            yield call
        yield Finish(_REASONS.get(reason) or ("tool_calls" if made else "stop"), usage)


def _shown(delta: dict[str, Any]) -> Iterator[Event]:
    if any(map(delta.get, ("reasoning_content", "reasoning", "reasoning_details", "tool_calls"))):
        yield Working()
    content = delta.get("content") or delta.get("refusal")
    for part in content if isinstance(content, list) else [{"type": "text", "text": content}]:
        if part["type"] != "text":
            yield Working()
        elif words := text(part["text"]):
            yield Text(words)


class _Calls:
    """Joins fragments by index. Some servers give no index, or the same one to every call."""

    def __init__(self) -> None:
        self._calls: list[dict[str, str]] = []
        self._open: dict[object, dict[str, str]] = {}

    def add(self, fragment: dict[str, Any]) -> None:
        function, index = fragment.get("function") or {}, fragment.get("index")
        id, name = text(fragment.get("id")), text(function.get("name"))
        call = self._open.get(index)
        if call is None or (name and (id != call["id"] if id and call["id"] else index is None)):
            call = self._open[index] = {"id": "", "name": "", "arguments": ""}
            self._calls.append(call)
        piece = function.get("arguments")
        call["id"], call["name"] = call["id"] or id, call["name"] or name
        call["arguments"] += json.dumps(piece) if isinstance(piece, dict) else text(piece)

    def whole(self) -> list[Event]:
        return [tool_call(**call) for call in self._calls]
