"""Ollama's own API. Its /v1 cannot set the context, and silently drops what does not fit."""

import json
import re
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from typing import Any

from lyra.llm.adapters.adapter import Adapter, Model, chosen, named_as_thinker
from lyra.llm.adapters.completions import write_tool
from lyra.llm.adapters.failures import Rejection
from lyra.llm.adapters.http import EMBED_SECONDS
from lyra.llm.adapters.shaping import Systems, arguments_object, fold, inline_image, offered
from lyra.llm.adapters.values import count, dig, objects, text, tool_call, vectors
from lyra.llm.protocol import (
    BackendError,
    Event,
    Finish,
    Message,
    Prompt,
    Text,
    Unsupported,
    Usage,
    Working,
)

# Memory grows with the context, so a model's trained maximum is seldom what to ask for.
USUAL_CONTEXT = 8192
MIN_LOADED_CONTEXT = 4096
MAX_LOADED_CONTEXT = 32_768


class Ollama(Adapter):
    _embeds_here: str | None = None  # a model that has been found not to be forwarded

    def _route(self, name: str) -> str:
        return f"{self.address.root.removesuffix('/api')}/api/{name}"

    async def describe(self) -> Model:
        name, shown = await self._find()
        info, template = dig(shown, "model_info"), text(dig(shown, "template"))
        trained = count(dig(info, f"{dig(info, 'general.architecture')}.context_length"))
        context = self.settings.context or await self._context(name, shown)
        can = dig(shown, "capabilities")
        return Model(
            name,
            context=min(context, trained or context),
            capped=True,
            forwarded=bool(dig(shown, "remote_host")),
            parameters=count(dig(info, "general.parameter_count")),
            # Where Ollama knows that a model thinks, it keeps the thinking apart itself.
            thinks="thinking" not in (can or ())
            and (named_as_thinker(name) or bool(re.search(r"<think>(\s|{{[^{}]*}})*$", template))),
            systems=_systems(template, text(dig(shown, "modelfile"))),
            tools=can is None or "tools" in can,
            vision=can is None or "vision" in can,
        )

    async def models(self) -> list[str]:
        listed = await self.http.fetch(self._route("tags"))
        return [text(entry.get("name")) for entry in objects(dig(listed, "models"))]

    async def _find(self) -> tuple[str, Any]:
        if name := self.settings.model:
            with _pull_advice(name):
                return name, await self.http.fetch(self._route("show"), {"model": name})
        for entry in objects(dig(await self.http.fetch(self._route("tags")), "models")):
            name = text(entry.get("name"))
            # Ollama passes such a model's prompts on to its cloud, which the user did not choose.
            if entry.get("remote_host") or name.endswith("cloud"):
                continue
            shown = await self.http.ask(self._route("show"), {"model": name})
            if shown and "completion" in (dig(shown, "capabilities") or ["completion"]):
                return name, shown
        raise BackendError(
            f"{self.settings.name} has no chat model: run `ollama pull NAME`, "
            f"and set LLM_{self.settings.name}_MODEL."
        )

    async def _context(self, name: str, shown: Any) -> int:
        """Chosen once, and as it is loaded if that will do: a change reloads the model."""
        if own := re.search(r"^num_ctx\s+(\d+)", text(dig(shown, "parameters")), re.MULTILINE):
            return int(own[1])
        for entry in objects(dig(await self.http.ask(self._route("ps")), "models")):
            size = count(entry.get("context_length"))
            if entry.get("name") in (name, f"{name}:latest") and size >= MIN_LOADED_CONTEXT:
                return min(size, MAX_LOADED_CONTEXT)
        return USUAL_CONTEXT

    async def stream(self, prompt: Prompt, model: Model) -> AsyncGenerator[Event, None]:
        called = False
        chunks = self.http.events(self._route("chat"), self._body(prompt, model))
        with _pull_advice(model.name):
            async with aclosing(chunks):
                async for chunk in chunks:
                    message = chunk.get("message") or {}
                    if message.get("thinking"):
                        yield Working()
                    if words := text(message.get("content")):
                        yield Text(words)
                    for call in message.get("tool_calls") or ():
                        called, function = True, call["function"]
                        arguments = json.dumps(function.get("arguments") or {}, ensure_ascii=False)
                        yield tool_call(call.get("id"), function["name"], arguments)
                    if chunk.get("done") is True:
                        usage = Usage(
                            count(chunk.get("prompt_eval_count")), count(chunk.get("eval_count"))
                        )
                        cut = chunk.get("done_reason") == "length"
                        yield Finish("tool_calls" if called else "length" if cut else "stop", usage)
                        return

    def _body(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        options = chosen(prompt.sampling) | {"num_ctx": model.context}
        if "max_tokens" in options:
            options["num_predict"] = options.pop("max_tokens")
        tools = {call.id: call.name for message in prompt.messages for call in message.tool_calls}
        body: dict[str, Any] = {
            "model": model.name,
            "messages": [self._message(m, tools) for m in fold(prompt.messages, model.systems)],
            "stream": True,
            "truncate": False,
            "options": options,
        }
        if usable := offered(prompt):
            body["tools"] = [write_tool(tool) for tool in usable]
        if prompt.schema is not None:
            body["format"] = dict(prompt.schema) or "json"
        return body

    def _message(self, message: Message, tools: dict[str, str]) -> dict[str, Any]:
        wire: dict[str, Any] = {"role": message.role, "content": message.content}
        for url in message.images:
            if not (image := inline_image(url)):
                raise Unsupported(
                    f"{self.settings.name} cannot fetch images. Attach the image itself.", "images"
                )
            wire.setdefault("images", []).append(image[1])
        for call in message.tool_calls:
            function = {"name": call.name, "arguments": arguments_object(call.arguments)}
            wire.setdefault("tool_calls", []).append({"id": call.id, "function": function})
        if id := message.tool_call_id:
            wire |= {"tool_call_id": id, "tool_name": tools.get(id, "")}
        return wire

    async def embed(self, model: str | None, texts: Sequence[str]) -> list[list[float]]:
        model = model or (await self._find())[0]
        if self.settings.local and model != self._embeds_here:
            await self._refuse_if_forwarded(model)
        body = {"model": model, "input": [words or " " for words in texts]}
        with _pull_advice(model):
            reply = await self.http.fetch(self._route("embed"), body, EMBED_SECONDS)
        return vectors(reply["embeddings"], len(texts))

    async def _refuse_if_forwarded(self, model: str) -> None:
        """A local embedder is given everything, also what is local only."""
        shown = await self.http.ask(self._route("show"), {"model": model})
        if dig(shown, "remote_host"):
            raise BackendError(
                f"Ollama passes {model} on to a cloud. To embed with it anyway, "
                f"set LLM_{self.settings.name}_LOCAL=false."
            )
        self._embeds_here = model if shown else None


def _systems(template: str, modelfile: str) -> Systems:
    """`.System` is every system message joined, which templates put at the top."""
    if ".System" in template or re.search(r"^RENDERER ", modelfile, re.MULTILINE):
        return Systems.FIRST
    if ".Messages" in template and re.search(r"{{-?\s*\.Role\s*-?}}", template):
        return Systems.ANYWHERE
    return Systems.NOWHERE


@contextmanager
def _pull_advice(model: str) -> Iterator[None]:
    try:
        yield
    except Rejection as rejection:
        if rejection.says("model"):
            rejection.advice = f"run `ollama pull {model}`"
        raise
