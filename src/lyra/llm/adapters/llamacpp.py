"""llama.cpp's server, which tells much about its model and can show what a template does."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from lyra.llm.adapters.adapter import Model, chosen, named_as_thinker
from lyra.llm.adapters.failures import Rejection
from lyra.llm.adapters.openai import OpenAI
from lyra.llm.adapters.shaping import ALPACA_STOPS, Systems, alpaca, offered
from lyra.llm.adapters.values import count, dig, text
from lyra.llm.protocol import Event, Finish, Prompt, Text, Usage

ALPACA_MAX_TOKENS = 1024  # a model without a template may never stop by itself
_SAMPLES = {
    Systems.ANYWHERE: ("system", "user", "assistant", "system", "user"),
    Systems.FIRST: ("system", "user"),
    Systems.NOWHERE: ("user",),
}
# What the server reports for a model that has no template, less its white space.
_STAND_IN_TEMPLATE = (
    "{%-formessageinmessages-%}{{-'<|im_start|>'+message.role+''+message.content+'<|im_end|>'-}}"
    "{%-endfor-%}{%-ifadd_generation_prompt-%}{{-'<|im_start|>assistant'-}}{%-endif-%}"
)


class LlamaCpp(OpenAI):
    _templated = True

    async def describe(self) -> Model:
        self._refused -= {"top_k", "min_p"}
        try:
            props = await self.http.fetch(f"{self.address.root}/props")
        except Rejection as rejection:
            if rejection.status not in (400, 404):
                raise
            props = None  # a proxy that passes only /v1
        entry = await self.listing()
        template = dig(props, "chat_template")
        bare = re.sub(r"\s|\\n", "", template) if isinstance(template, str) else None
        self._templated = bare not in ("", _STAND_IN_TEMPLATE)
        name = self.settings.model or re.split(r"[/\\]", str(entry.get("id") or ""))[-1]
        model = Model(
            name,
            context=count(dig(props, "default_generation_settings", "n_ctx")),
            parameters=count(dig(entry, "meta", "n_params")),
            thinks=named_as_thinker(name),
            tools=self._templated
            and dig(props, "chat_template_caps", "supports_tools") is not False,
            vision=self._templated and dig(props, "modalities", "vision") is not False,
        )
        if self._templated:
            model.systems, rendered = await self._try_template(name)
            model.thinks |= rendered.rstrip().endswith("<think>")
        return model

    async def _try_template(self, name: str) -> tuple[Systems, str]:
        """Templates drop or move system messages without a word, so see what this one does."""
        for systems, roles in _SAMPLES.items():
            messages = [{"role": role, "content": f"mark{n}"} for n, role in enumerate(roles)]
            body = {"model": name, "messages": messages}
            reply = await self.http.ask(f"{self.address.root}/apply-template", body)
            rendered = dig(reply, "prompt")
            marks = re.findall(r"mark\d", text(rendered))
            if marks == [message["content"] for message in messages]:
                return systems, rendered
        # With no answer at all, a refusal will tell us later.
        return Systems.FIRST, ""

    def stream(self, prompt: Prompt, model: Model) -> AsyncGenerator[Event, None]:
        if not self._templated:
            return self._complete(prompt)
        if prompt.tool_choice not in (None, "auto", "none", "required"):
            prompt = replace(prompt, tools=offered(prompt), tool_choice="required")
        return super().stream(prompt, model)

    async def _complete(self, prompt: Prompt) -> AsyncGenerator[Event, None]:
        body: dict[str, Any] = chosen(prompt.sampling)
        body["n_predict"] = body.pop("max_tokens", ALPACA_MAX_TOKENS)
        body["stop"] = [*prompt.sampling.stop, *ALPACA_STOPS]
        body |= {"prompt": alpaca(prompt.messages), "stream": True, "cache_prompt": True}
        if prompt.schema is not None:
            body["json_schema"] = dict(prompt.schema)
        async with aclosing(self.http.events(f"{self.address.root}/completion", body)) as chunks:
            async for chunk in chunks:
                if words := text(chunk.get("content")):
                    yield Text(words)
                if chunk.get("stop") is True:
                    usage = Usage(
                        count(chunk.get("tokens_evaluated")),
                        count(chunk.get("tokens_predicted")),
                        count(dig(chunk, "timings", "cache_n")),
                    )
                    yield Finish("length" if chunk.get("stop_type") == "limit" else "stop", usage)
                    return
