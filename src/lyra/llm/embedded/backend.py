"""The embedded model as a `Backend`."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from pathlib import Path

import anyio

from lyra.llm.adapters import connect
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


class EmbeddedBackend:
    name: str = EMBEDDED
    local = True

    def __init__(self, model: str | None, cache: Path, supervise: Supervise = Supervisor) -> None:
        """`model` is a hub name or a GGUF file; None chooses one for this machine."""
        self._supervisor = supervise(model, cache)
        self._link: tuple[Serving, Backend] | None = None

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
        async with aclosing((await self._ready()).stream(prompt)) as events:
            async for event in events:
                yield event

    async def embed(self, model: str | None, texts: Sequence[str]) -> list[list[float]]:
        raise Unsupported(
            "The built-in chat model offers no embeddings. Unset EMBED_LLM or change it.",
            "embeddings",
        )

    async def close(self) -> None:
        self._supervisor.close()
        link, self._link = self._link, None
        if link:
            await link[1].close()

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
        if self._link and self._link[0] is state.serving:
            return self._link[1]
        adapter = _connect(self.name, state.serving, state.status.model)
        stale, self._link = self._link, (state.serving, adapter)
        if stale:
            await stale[1].close()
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
