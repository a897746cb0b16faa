"""An embedder on one of the user's backends."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from lyra.clock import Clock
from lyra.llm.embedders.protocol import EmbedderUnavailable, Embedding, Passage, unit
from lyra.llm.gateway import Gateway
from lyra.llm.protocol import BackendError, Refused, Status, Unsupported

log = logging.getLogger(__name__)
LIVE_SECONDS = 15.0  # after this, a turn goes on with keywords alone
REST = timedelta(seconds=20)
SHORTEST = 60  # characters; a refusal of less is not about length


class RemoteEmbedder:
    def __init__(self, gateway: Gateway, backend: str, model: str | None, clock: Clock) -> None:
        self.local = gateway.backends[backend].local
        self._gateway = gateway
        self._backend = backend
        self._model = model
        self._name = f"{backend}/{model or 'default'}"
        self._clock = clock
        self._dimensions = 0
        self._status = Status("ok", self._name)
        self._rest_until = clock()

    @property
    def model(self) -> str:
        return f"{self._name}/{self._dimensions}"

    def start(self) -> None:
        """There is nothing to load."""

    def status(self) -> Status:
        return self._status

    async def ready(self) -> None:
        if not self._dimensions or self._status.state != "ok":
            await self.embed([Passage("ready")], live=True)

    async def embed(self, passages: Sequence[Passage], *, live: bool) -> list[Embedding]:
        if not passages:
            return []
        if self._clock() < self._rest_until:
            raise EmbedderUnavailable(self._status.detail)
        local_only = any(passage.local_only for passage in passages)
        try:
            async with asyncio.timeout(LIVE_SECONDS if live else None):
                rows = await self._vectors([p.text for p in passages], local_only, live)
        except (BackendError, TimeoutError) as error:
            cause = str(error) or f"{self._backend} gave no embedding in {LIVE_SECONDS:g} seconds"
            detail = f"Recall runs on keywords alone: {cause}"
            if self.local or not local_only:  # else it was the gateway that refused, as it should
                if self._status.state == "ok":
                    log.warning("%s", detail)
                self._status = Status("unavailable", self._name, detail, "Run `lyra doctor`.")
                self._rest_until = self._clock() + REST
            raise EmbedderUnavailable(detail) from None
        self._dimensions, self._status = len(rows[0]), Status("ok", self._name)
        return [Embedding(unit(np.array(row))) for row in rows]

    def close(self) -> None:
        """The gateway owns the backend."""

    async def _vectors(self, texts: list[str], local_only: bool, live: bool) -> list[list[float]]:
        """One text that is too long for the server must not hold up all the others for good."""
        try:
            return await self._gateway.embed(
                self._backend, self._model, texts, local_only=local_only, live=live
            )
        except Refused as error:
            if isinstance(error, Unsupported) or max(map(len, texts)) < SHORTEST:
                raise
        if len(texts) == 1:
            return await self._vectors([texts[0][: len(texts[0]) // 2]], local_only, live)
        return [(await self._vectors([text], local_only, live))[0] for text in texts]
