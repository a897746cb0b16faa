"""The adapter for servers that speak OpenAI's Chat Completions."""

import json
import re
from collections.abc import AsyncGenerator
from dataclasses import asdict
from typing import Any

import httpx2

from lyra.llm.protocol import (
    BackendError,
    ContextOverflow,
    Event,
    Finish,
    Limits,
    Prompt,
    Status,
    Text,
    Usage,
)
from lyra.settings import BackendSettings

DEFAULT_CONTEXT = 4096
CONNECT_SECONDS = 5.0
READ_SECONDS = 300.0


class OpenAIBackend:
    def __init__(self, settings: BackendSettings) -> None:
        self.name = settings.name
        self.local = settings.local
        self._settings = settings
        root = re.sub(r"(/v1)?(/chat/completions)?$", "", settings.url.rstrip("/"))
        self._url = f"{root}/v1/chat/completions"
        self._status = Status("ok", settings.model or settings.name)
        self._client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {settings.api_key}"} if settings.api_key else {},
            timeout=httpx2.Timeout(settings.timeout or READ_SECONDS, connect=CONNECT_SECONDS),
            # llama.cpp drops some streams on a reused connection.
            limits=httpx2.Limits(max_keepalive_connections=0),
            # A proxy from the environment must not see what is meant for a local server.
            trust_env=not settings.local,
        )

    def status(self) -> Status:
        return self._status

    async def limits(self) -> Limits:
        return Limits(self._settings.context or DEFAULT_CONTEXT, self._settings.small, self.local)

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Event, None]:
        reason, usage = None, None
        try:
            async with self._client.stream("POST", self._url, json=self._body(prompt)) as response:
                if response.status_code != 200:
                    await response.aread()
                    raise self._refusal(response)
                async for line in response.aiter_lines():
                    if not line.startswith("data:"):
                        continue
                    if line[5:].strip() == "[DONE]":
                        reason = reason or "stop"
                        break
                    chunk = json.loads(line[5:])
                    if "error" in chunk:
                        raise BackendError(f"{self.name} reported an error in its stream")
                    if counts := chunk.get("usage"):
                        usage = Usage(counts["prompt_tokens"], counts["completion_tokens"])
                    for choice in chunk.get("choices") or ():
                        reason = choice.get("finish_reason") or reason
                        if text := choice["delta"].get("content"):
                            yield Text(text)
        except httpx2.HTTPError as error:
            raise BackendError(f"{self.name} is unreachable ({type(error).__name__})") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BackendError(f"{self.name} sent something that is not a chat reply") from None
        if reason is None:
            raise BackendError(f"{self.name} ended its stream early")
        yield Finish("length" if reason == "length" else "stop", usage)

    async def close(self) -> None:
        await self._client.aclose()

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        return {
            "model": self._settings.model or "default",
            "messages": [asdict(message) for message in prompt.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
            **{k: v for k, v in asdict(prompt.sampling).items() if v not in (None, ())},
        }

    def _refusal(self, response: httpx2.Response) -> BackendError:
        if "exceed_context_size_error" in response.text:
            error = response.json()["error"]
            return ContextOverflow(
                f"the prompt is too long for {self.name}",
                context=error.get("n_ctx"),
                prompt_tokens=error.get("n_prompt_tokens"),
            )
        return BackendError(f"{self.name} answered HTTP {response.status_code}")
