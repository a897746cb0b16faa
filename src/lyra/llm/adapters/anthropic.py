"""Anthropic's Messages API."""

import json
import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any, Literal
from urllib.parse import quote

from lyra.llm.adapters.adapter import Adapter, Model
from lyra.llm.adapters.failures import Rejection
from lyra.llm.adapters.http import SlowAnswer
from lyra.llm.adapters.shaping import (
    Systems,
    arguments_object,
    calls_as_text,
    fold,
    inline_image,
    schema_in_words,
)
from lyra.llm.adapters.values import count, dig, text, tool_call
from lyra.llm.protocol import BackendError, Event, Finish, Message, Prompt, Text, Usage, Working

VERSION = "2026-10-21"
CONTEXT = 200_000
MAX_TOKENS = 4096
GO_ON = "(Continue.)"
_CACHED = {"cache_control": {"type": "ephemeral"}}
_CHOICES = {"auto": "auto", "none": "none", "required": "any"}
_REASONS: dict[str, Literal["length", "content_filter"]] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


class Anthropic(Adapter):
    async def describe(self) -> Model:
        name, told = self.settings.name, None
        if not (model := self.settings.model):
            raise BackendError(f"{name} needs the name of a model: set LLM_{name}_MODEL.")
        self.http.headers["anthropic-version"] = VERSION
        if not self.settings.context:
            with suppress(SlowAnswer):
                told = await self.http.ask(f"{self.address.api}/models/{quote(model, safe='')}")
        usual = 0 if self.settings.local else CONTEXT
        return Model(model, count(dig(told, "max_input_tokens")) or usual)

    async def models(self) -> list[str]:
        self.http.headers["anthropic-version"] = VERSION
        return await super().models()

    async def stream(self, prompt: Prompt, model: Model) -> AsyncGenerator[Event, None]:
        while True:
            reply = _Reply()
            chunks = self.http.events(f"{self.address.api}/messages", _body(prompt, model.name))
            try:
                async with aclosing(chunks):
                    async for chunk in chunks:
                        for event in reply.read(chunk):
                            yield event
                return
            except Rejection as rejection:
                # Only some models take a schema, and only some schemas.
                about_schema = rejection.status == 400 and rejection.says(r"output.(config|format)")
                if rejection.in_stream or prompt.schema is None or not about_schema:
                    raise
                prompt = schema_in_words(prompt)


def _body(prompt: Prompt, model: str) -> dict[str, Any]:
    messages = [
        message
        for message in (prompt.messages if prompt.tools else calls_as_text(prompt.messages))
        if message.content.strip() or message.images or message.tool_calls or message.tool_call_id
    ]
    turns = fold(messages, Systems.FIRST)
    body: dict[str, Any] = {
        "model": model,
        "max_tokens": prompt.sampling.max_tokens or MAX_TOKENS,
        "stream": True,
    }
    if turns and turns[0].role == "system":
        body["system"] = [{"type": "text", "text": turns.pop(0).content, **_CACHED}]
    if not turns or turns[-1].role == "assistant":
        turns.append(Message("user", GO_ON))
    wire: list[dict[str, Any]] = []
    for turn in turns:
        role = "assistant" if turn.role == "assistant" else "user"
        if not wire or wire[-1]["role"] != role:
            wire.append({"role": role, "content": []})
        wire[-1]["content"] += _blocks(turn)
    if len(wire) > 1:
        # The last message holds this turn's recall. All before it comes again next turn.
        wire[-2]["content"][-1] |= _CACHED
    body["messages"] = wire
    if stops := [stop for stop in prompt.sampling.stop if stop.strip()]:
        body["stop_sequences"] = stops
    if prompt.schema is not None:
        schema = _closed(dict(prompt.schema))
        body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    if prompt.tools:
        body["tools"] = [
            {
                "name": tool.name,
                "description": tool.description,
                "input_schema": {"type": "object", **tool.parameters},
            }
            for tool in prompt.tools
        ]
        if choice := prompt.tool_choice:
            named = {"type": "tool", "name": choice}
            body["tool_choice"] = {"type": _CHOICES[choice]} if choice in _CHOICES else named
    return body


def _blocks(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        content = _blocks(replace(message, role="user"))
        id = _id(message.tool_call_id or "")
        return [{"type": "tool_result", "tool_use_id": id, "content": content}]
    blocks: list[dict[str, Any]] = []
    for url in message.images:
        source = {"type": "url", "url": url}
        if image := inline_image(url):
            source = {"type": "base64", "media_type": image[0], "data": image[1]}
        blocks.append({"type": "image", "source": source})
    if message.content.strip():
        blocks.append({"type": "text", "text": message.content})
    for call in message.tool_calls:
        given = arguments_object(call.arguments)
        blocks.append({"type": "tool_use", "id": _id(call.id), "name": call.name, "input": given})
    return blocks


def _id(id: str) -> str:
    """A call may have come from another backend, with characters that Anthropic refuses."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", id)


def _closed(schema: Any) -> Any:
    """Anthropic wants every object to forbid further properties."""
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closed = schema.get("type") == "object" and "properties" in schema
    inner = {key: _closed(value) for key, value in schema.items()}
    return {"additionalProperties": False, **inner} if closed else inner


class _Reply:
    def __init__(self) -> None:
        self._calls: dict[int, dict[str, Any]] = {}
        self._counts: dict[str, int] = {}
        self._reason = ""

    def read(self, chunk: dict[str, Any]) -> Iterator[Event]:
        for name, figure in (chunk.get("usage") or dig(chunk, "message", "usage") or {}).items():
            self._counts[name] = count(figure) or self._counts.get(name, 0)
        match chunk.get("type"):
            case "content_block_start":
                yield self._block(chunk["index"], chunk["content_block"])
            case "content_block_delta":
                delta = chunk["delta"]
                if delta["type"] == "input_json_delta" and chunk["index"] in self._calls:
                    self._calls[chunk["index"]]["json"] += text(delta["partial_json"])
                yield Text(text(delta["text"])) if delta["type"] == "text_delta" else Working()
            case "message_delta":
                self._reason = text(chunk["delta"].get("stop_reason")) or self._reason
            case "message_stop":
                yield from self._finish()
            case "message":  # not streamed after all
                yield from (self._block(*numbered) for numbered in enumerate(chunk["content"]))
                self._reason = text(chunk.get("stop_reason"))
                yield from self._finish()

    def _block(self, index: int, block: dict[str, Any]) -> Event:
        if block["type"] == "tool_use":
            self._calls[index] = block | {"json": ""}
        return Text(text(block["text"])) if block["type"] == "text" else Working()

    def _finish(self) -> Iterator[Event]:
        # A call that the token limit cut short must not be run.
        calls = [] if self._reason in _REASONS else list(self._calls.values())
        for call in calls:
            arguments = call["json"] or json.dumps(call.get("input") or {}, ensure_ascii=False)
            yield tool_call(call.get("id"), call["name"], arguments)
        fresh, written, cached, output = (
            self._counts.get(f"{kind}_tokens", 0)
            for kind in ("input", "cache_creation_input", "cache_read_input", "output")
        )
        reason = _REASONS.get(self._reason)
        usage = Usage(fresh + written + cached, output, cached)
        yield Finish(reason or ("tool_calls" if calls else "stop"), usage)
