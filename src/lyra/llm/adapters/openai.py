"""OpenAI, and the many servers that copy its API."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

from lyra.llm.adapters.adapter import Adapter, Model, chosen, named_as_thinker
from lyra.llm.adapters.address import Address
from lyra.llm.adapters.completions import read_reply, write_message, write_tool
from lyra.llm.adapters.failures import Rejection, unsupported
from lyra.llm.adapters.http import EMBED_SECONDS, Http, SlowAnswer
from lyra.llm.adapters.shaping import Systems, fold, schema_in_words
from lyra.llm.adapters.values import count, dig, objects, vectors
from lyra.llm.protocol import Event, Prompt
from lyra.settings import BackendSettings
from lyra.settings.backends import OPENAI_HOST, OPENAI_MODEL

OPENAI_CONTEXT = 128_000
OPENAI_STOPS = 4
_CONTEXT_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")
_ESSENTIAL = ("model", "messages", "stream", "tools", "tool_choice")
_UNKNOWN = (
    r"unsupported|not support|unknown|unrecogni[sz]ed|not permitted|extra_forbidden|unavailable"
)
_TEMPLATE = (
    r"must alternate|system (role|message|prompt)s? (is |are )?(not |must|can only)"
    r"|only user and assistant roles|unexpected role|does not support 'system'"
    r"|(developer|system) instruction is not enabled|expected last role|successive user"
)
# Their templates or hosts move, drop or refuse a late system message, not always with an error.
_ONE_SYSTEM = re.compile(r"gemma|gemini|claude|mi[sx]tral|deepseek|gpt-oss|llama-?2", re.IGNORECASE)


class OpenAI(Adapter):
    def __init__(self, settings: BackendSettings, address: Address, http: Http) -> None:
        super().__init__(settings, address, http)
        self._official = address.host == OPENAI_HOST or address.host.endswith(".openai.azure.com")
        self._refused: set[str] = set() if settings.local else {"top_k", "min_p"}
        if self._official:
            self._refused.add("max_tokens")

    async def describe(self) -> Model:
        name = self.settings.model or ""
        if self._official:
            return Model(name or OPENAI_MODEL, OPENAI_CONTEXT)
        entry = {} if name and self.settings.context else await self.listing()
        name = name or str(entry.get("id") or "")
        sizes = [*map(entry.get, _CONTEXT_FIELDS), dig(entry, "meta", "n_ctx")]
        return Model(
            name,
            context=next(filter(None, map(count, sizes)), 0),
            parameters=count(dig(entry, "meta", "n_params")),
            thinks=named_as_thinker(name),
            systems=Systems.FIRST if _ONE_SYSTEM.search(name) else Systems.ANYWHERE,
        )

    async def listing(self) -> dict[str, Any]:
        """This model's entry in the server's list."""
        try:
            entries = objects(dig(await self.http.ask(f"{self.address.api}/models"), "data"))
        except SlowAnswer:
            return {}
        if self.settings.model:
            named = [entry for entry in entries if entry.get("id") == self.settings.model]
            return named[0] if named else entries[0] if len(entries) == 1 else {}
        # Which of a cloud's models to pay for is not ours to choose.
        chat = [entry for entry in entries if "embed" not in str(entry.get("id")).lower()]
        return chat[0] if chat and (self.settings.local or len(chat) == 1) else {}

    async def stream(self, prompt: Prompt, model: Model) -> AsyncGenerator[Event, None]:
        """Each retry gives up one more thing, and what worked in the end is remembered."""
        refused, systems = set(self._refused), model.systems
        while True:
            body = self.body(prompt, model, systems, refused)
            chunks = self.http.events(f"{self.address.api}/chat/completions", body)
            try:
                async with aclosing(read_reply(chunks)) as events:
                    async for event in events:
                        self._refused |= refused
                        model.systems = systems
                        yield event
                return
            except Rejection as rejection:
                if rejection.in_stream or rejection.status not in (400, 422, 500):
                    raise
                if systems and rejection.says(_TEMPLATE):
                    systems = Systems(systems - 1)
                elif parameter := _refused_parameter(rejection, body):
                    refused.add(parameter)
                else:
                    raise

    def body(
        self, prompt: Prompt, model: Model, systems: Systems, refused: set[str]
    ) -> dict[str, Any]:
        if "response_format" in refused:
            prompt = schema_in_words(prompt)
        body: dict[str, Any] = {
            "model": model.name or "default",
            "messages": [write_message(message) for message in fold(prompt.messages, systems)],
            "stream": True,
            "stream_options": {"include_usage": True},
            **chosen(prompt.sampling),
        }
        if "max_tokens" in refused and "max_tokens" in body:
            body["max_completion_tokens"] = body["max_tokens"]
        if self._official and "stop" in body:
            body["stop"] = body["stop"][:OPENAI_STOPS]
        if prompt.schema is not None:
            schema = {"name": "reply", "schema": dict(prompt.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if prompt.tools:
            body["tools"] = [write_tool(tool) for tool in prompt.tools]
            if prompt.tool_choice in ("auto", "none", "required"):
                body["tool_choice"] = prompt.tool_choice
            elif prompt.tool_choice:
                body["tool_choice"] = {"type": "function", "function": {"name": prompt.tool_choice}}
        return {name: value for name, value in body.items() if name not in refused}

    async def embed(self, model: str | None, texts: Sequence[str]) -> list[list[float]]:
        # OpenAI refuses an empty string.
        body = {"model": model or "default", "input": [words or " " for words in texts]}
        try:
            reply = await self.http.fetch(f"{self.address.api}/embeddings", body, EMBED_SECONDS)
        except Rejection as rejection:
            if rejection.status == 501:
                raise unsupported(self.settings.name, "embeddings") from None
            rejection.advice = f"check EMBED_MODEL and LLM_{self.settings.name}_URL"
            raise
        rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
        return vectors([row["embedding"] for row in rows], len(texts))


def _refused_parameter(rejection: Rejection, body: dict[str, Any]) -> str | None:
    """One that the server does not know or allow. A value out of range is the caller's fault."""
    if rejection.status == 500 or not rejection.says(_UNKNOWN):
        return None
    optional = [name for name in body if name not in _ESSENTIAL]
    if named := dig(rejection.error, "param"):
        return next((name for name in optional if name == str(named).partition(".")[0]), None)
    return next((name for name in optional if rejection.says(rf"\b{name}\b")), None)
