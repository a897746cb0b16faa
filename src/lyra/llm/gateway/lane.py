"""One backend as the gateway sees it: its deadlines, its recent failures, and who goes first."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar

from lyra.clock import Clock
from lyra.llm.gateway.thinking import ThinkingFilter
from lyra.llm.protocol import (
    Backend,
    BackendError,
    Event,
    Finish,
    Limits,
    Prompt,
    Retract,
    Silent,
    Status,
    Text,
    ToolCall,
)

T = TypeVar("T")
# A CPU can take minutes to load a model and read a long prompt.
FIRST_TOKEN_SECONDS = {"local": 600.0, "cloud": 180.0}
IDLE_SECONDS = 120.0
WHOLE_REPLY_SECONDS = 3600.0
MAX_REPLY_CHARS = 1_000_000
FIRST_REST = timedelta(seconds=30)
LONGEST_REST = timedelta(minutes=10)


class Lane:
    def __init__(self, backend: Backend, timeout: float | None, clock: Clock) -> None:
        self.backend = backend
        self._first_token = timeout or FIRST_TOKEN_SECONDS["local" if backend.local else "cloud"]
        self._idle = timeout or IDLE_SECONDS
        self._clock = clock
        self._failure: BackendError | None = None
        self._rest = FIRST_REST
        self._rest_until = clock()
        self._thinks_unopened = False
        self._live = 0
        self._free = asyncio.Event()
        self._free.set()
        self._background: set[asyncio.Future[Any]] = set()

    def status(self) -> Status:
        status = self.backend.status()
        if self._failure and status.state == "ok":
            advice = "Run `lyra doctor` to see how to mend it."
            return replace(status, state="unavailable", detail=str(self._failure), advice=advice)
        return status

    @property
    def busy(self) -> bool:
        return self._live > 0

    def resting(self) -> BackendError | None:
        """The failure that it is cooling down from."""
        return self._failure if self._clock() < self._rest_until else None

    def failed(self, error: BackendError) -> None:
        if self.backend.status().state == "loading":
            return  # not dead, only not there yet
        if not self.resting():
            self._rest = min(self._rest * 2, LONGEST_REST) if self._failure else FIRST_REST
        asked = timedelta(seconds=min(error.retry_after or 0, LONGEST_REST.total_seconds()))
        self._failure, self._rest_until = error, self._clock() + max(self._rest, asked)

    def answered(self) -> None:
        self._failure = None

    @contextmanager
    def live(self) -> Iterator[None]:
        """Someone is waiting. Background work here is stopped, and starts again afterwards."""
        self._live += 1
        self._free.clear()
        for task in self._background:
            task.cancel()
        try:
            yield
        finally:
            self._live -= 1
            if not self._live:
                self._free.set()

    async def when_free(self, work: Callable[[], Awaitable[T]]) -> T:
        while True:
            while self._live:
                await self._free.wait()
            task = asyncio.ensure_future(work())
            self._background.add(task)
            try:
                await asyncio.wait([task])
            finally:
                self._background.discard(task)
                task.cancel()
            if not task.cancelled():
                return task.result()

    async def stream(
        self, prompt: Prompt, limits: Limits
    ) -> AsyncGenerator[Text | Retract | ToolCall | Finish, None]:
        """The reply without thinking. Tool calls wait for the end, so a cut one is never run."""
        thinking = ThinkingFilter(hold=limits.thinks or self._thinks_unopened)
        calls: list[ToolCall] = []
        async with aclosing(self._in_time(prompt)) as events:
            async for event in events:
                match event:
                    case Text(text):
                        for shown in thinking.feed(text):
                            yield shown
                        self._thinks_unopened |= thinking.unopened
                    case ToolCall():
                        calls.append(event)
                    case Finish():
                        for held in thinking.end(event.reason != "length"):
                            yield held
                        for call in calls:
                            yield call
                        yield event
                        return
        raise BackendError(f"{self.backend.name} ended its stream early")

    async def _in_time(self, prompt: Prompt) -> AsyncGenerator[Event, None]:
        name, now = self.backend.name, asyncio.get_running_loop().time
        patience, size = self._first_token, 0
        last_moment = now() + patience + WHOLE_REPLY_SECONDS
        async with aclosing(self.backend.stream(prompt)) as events:
            while size <= MAX_REPLY_CHARS and now() < last_moment:
                try:
                    async with asyncio.timeout(patience):
                        event = await anext(events, None)
                except TimeoutError:
                    raise Silent(
                        f"{name} said nothing for {patience:g} seconds "
                        f"(if it is only slow, raise LLM_{name}_TIMEOUT)"
                    ) from None
                if event is None:
                    return
                patience = self._idle
                size += len(event.text) if isinstance(event, Text) else 1
                yield event
        raise Silent(f"{name} went on without end")
