"""The embedded model as a `Backend`."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path

import anyio

from lyra.llm.adapters import connect
from lyra.llm.embedded.loops import until_loop
from lyra.llm.embedded.process import Serving
from lyra.llm.embedded.supervisor import Supervise, Supervisor
from lyra.llm.protocol import (
    SMALL_PARAMETERS,
    Backend,
    BackendError,
    Event,
    Limits,
    Prompt,
    Status,
    Unsupported,
)
from lyra.settings import EMBEDDED, BackendSettings

DOWNLOAD_PATIENCE_SECONDS = 3.0
POLL_SECONDS = 0.05
MAX_TOKENS = 2048  # of a reply whose request sets no bound


class EmbeddedBackend:
    name: str = EMBEDDED
    local = True

    def __init__(self, model: str | None, cache: Path, supervise: Supervise = Supervisor) -> None:
        """`model` is a hub name or a GGUF file; None chooses one for this machine."""
        self._supervisor = supervise(model, cache)
        self._link: tuple[Serving, Backend] | None = None
        self._stale: list[Backend] = []  # links to earlier processes, which a reply may still use
        self._streams = 0

    def start(self) -> None:
        """Get the model ready in the background. After a failure, try again."""
        self._supervisor.start()

    async def wait(self) -> None:
        """Start, and wait until the model is ready or has failed; `status` says which."""
        self.start()
        while self.status().state == "loading":
            await anyio.sleep(POLL_SECONDS)

    def status(self) -> Status:
        return self._supervisor.state().status

    async def limits(self) -> Limits:
        return await (await self._ready()).limits()

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Event, None]:
        sampling = replace(prompt.sampling, max_tokens=prompt.sampling.max_tokens or MAX_TOKENS)
        link = await self._ready()
        self._streams += 1
        try:
            reply = link.stream(replace(prompt, sampling=sampling))
            async with aclosing(until_loop(reply, prompt)) as events:
                async for event in events:
                    yield event
        finally:
            self._streams -= 1

    async def embed(self, model: str | None, texts: Sequence[str]) -> list[list[float]]:
        raise Unsupported(
            "The built-in chat model offers no embeddings. Unset EMBED_LLM or change it.",
            "embeddings",
        )

    async def close(self) -> None:
        self._supervisor.close()
        self._replace_link(None)
        while self._stale:
            await self._stale.pop().close()

    def _replace_link(self, link: tuple[Serving, Backend] | None) -> None:
        if self._link:
            self._stale.append(self._link[1])
        self._link = link

    async def _ready(self) -> Backend:
        """Converting and launching end soon, so a turn waits for them. A download may not."""
        self.start()
        patience = DOWNLOAD_PATIENCE_SECONDS
        while (state := self._supervisor.state()).serving is None:
            if state.phase == "downloading":
                patience -= POLL_SECONDS
            if patience < 0 or state.status.state == "unavailable":
                raise BackendError(state.status.detail)
            await anyio.sleep(POLL_SECONDS)
        if self._link and self._link[0] == state.serving:
            return self._link[1]
        # Those of the change before this one. The last may be in use for `limits`.
        unused = [] if self._streams else [self._stale.pop() for _ in range(len(self._stale))]
        adapter = _connect(self.name, state.serving, state.status.model)
        self._replace_link((state.serving, adapter))
        for link in unused:
            await link.close()
        return adapter


def _connect(name: str, serving: Serving, model: str) -> Backend:
    return connect(
        BackendSettings(
            name,
            serving.url,
            model=model,
            provider="llamacpp",
            api_key=serving.key,
            context=serving.context,
            small=serving.parameters < SMALL_PARAMETERS,
        )
    )
