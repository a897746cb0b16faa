"""A turn that runs while its client listens, and stops when the client hangs up."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, Generic, TypeVar

from fastapi import HTTPException, Request
from fastapi.encoders import jsonable_encoder
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from lyra.errors import LyraError
from lyra.turn.context import Emit, Progress, Started

T = TypeVar("T")
KEEP_ALIVE_SECONDS = 5.0
PING = ": ping\n\n"  # a comment: OpenAI's client chokes on any other kind of keep-alive
_running: set["Live[Any]"] = set()


def event(data: Any) -> str:
    return f"data: {json.dumps(jsonable_encoder(data))}\n\n"


def cut_short() -> None:
    """End every turn, keep what she has said so far, and tell each client why."""
    for live in _running:
        live.stop(LyraError("Lyra is stopping. Send the message again once she is back."))


class Live(Generic[T]):
    def __init__(self, http: Request, work: Callable[[Emit], Coroutine[Any, Any, T]]) -> None:
        self._progress: asyncio.Queue[Progress | None] = asyncio.Queue()
        self._turn = asyncio.create_task(work(self._progress.put_nowait))
        self._watch = asyncio.create_task(self._stop_on_hang_up(http))
        self._cause: Exception | None = None
        self._turn.add_done_callback(self._over)
        _running.add(self)

    async def started(self) -> Started:
        """Waits until the message is stored, so that bad input still gets its own status."""
        first = await self._progress.get()
        if not isinstance(first, Started):
            await self.result()
        assert isinstance(first, Started)
        return first

    async def progress(self) -> AsyncIterator[Progress | None]:
        """The rest, until the turn is over. None after each stretch of silence."""
        while True:
            try:
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    progress = await self._progress.get()
            except TimeoutError:
                yield None
                continue
            if progress is None:
                return
            yield progress

    async def result(self) -> T:
        try:
            await asyncio.wait([self._turn])
        finally:
            self.stop()
        if self._turn.cancelled():
            raise self._cause or HTTPException(499, "The client hung up.")
        return self._turn.result()

    def stop(self, cause: Exception | None = None) -> None:
        if not self._turn.cancelling():  # a second cancel would interrupt its tidying up
            self._cause = cause
            self._turn.cancel()

    async def _stop_on_hang_up(self, http: Request) -> None:
        while (await http.receive())["type"] != "http.disconnect":
            pass
        self.stop()

    def _over(self, _: object) -> None:
        _running.discard(self)
        self._watch.cancel()
        self._progress.put_nowait(None)


class EventStream(StreamingResponse):
    media_type = "text/event-stream"

    def __init__(self, turn: Live[Any], events: AsyncIterator[str]) -> None:
        super().__init__(events, headers={"X-Accel-Buffering": "no"})
        self._turn = turn

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self.stream_response(send)  # the turn itself listens for a hang-up
        except (OSError, HTTPException):
            pass
        finally:
            self._turn.stop()
