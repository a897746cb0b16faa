"""Lyra for Python programs."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Self

from anyio.from_thread import start_blocking_portal

from lyra.app import App
from lyra.clock import zone
from lyra.errors import InvalidInput, LyraError
from lyra.language.text.clean import clean
from lyra.library import searching
from lyra.llm.protocol import Text
from lyra.memory.recall import Memory
from lyra.settings import load_settings
from lyra.settings.database import check_database_host
from lyra.turn.context import Progress
from lyra.turn.request import Said, TurnRequest

MAX_TOP_K = 1000
SETTLE_SECONDS = 3.0


@dataclass(frozen=True)
class Hit:
    """Something that memory holds, as `POST /api/recall` gives it."""

    kind: str
    text: str
    score: float
    at: datetime
    session_id: str | None
    position: int | None
    role: str | None
    name: str | None
    why: Mapping[str, float]
    id: str
    outdated: bool
    muted: bool
    title: str | None
    place: str | None


@dataclass(frozen=True)
class Reply:
    text: str
    session_id: str
    turn_id: str
    recalled: tuple[Hit, ...]
    degraded: str | None  # why `text` is a notice, or broke off

    def __str__(self) -> str:
        return self.text


class Lyra:
    """One person's Lyra, inside this process. Calls block, and may come from any thread.

    It can share a data folder with a running server.
    """

    def __init__(self, app: App) -> None:
        """Use `Lyra.open`."""
        self._app = app
        self._closed = False
        with ExitStack() as stack:
            self._loop = stack.enter_context(start_blocking_portal())
            stack.enter_context(self._loop.wrap_async_context_manager(app.running(warm=False)))
            self._resources = stack.pop_all()

    @classmethod
    def open(
        cls,
        home: str | os.PathLike[str] | None = None,
        *,
        env: Mapping[str, str] | None = None,
        env_file: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Settings are read as the server reads them; those in `env` come first."""
        settings = load_settings(
            {**os.environ, **(env or {})},
            env_file=Path(env_file) if env_file else None,
            home=Path(home) if home else None,
        )
        check_database_host(settings.database_url)
        return cls(App(settings))

    def chat(
        self,
        message: str,
        *,
        session_id: str | None = None,
        tz: str | None = None,
        on_text: Callable[[str], object] | None = None,
        off_the_record: bool = False,
    ) -> Reply:
        """One turn; without `session_id`, in a new session. `on_text` gets the reply as it comes.

        The first call waits for the embedded model, if that is the one in use.
        """
        self._check_open()

        def emit(progress: Progress) -> None:
            if on_text and isinstance(progress, Text):
                on_text(progress.text)

        app = self._app
        if app.embedded:
            self._loop.call(app.embedded.wait)
        request = TurnRequest(Said("user", message), session_id, tz, off_the_record=off_the_record)
        running = self._loop.start_task_soon(app.turns.run, app.owner, request, emit)
        try:
            turn = running.result()
        finally:
            running.cancel()  # Ctrl-C stops the model
        return Reply(
            text=turn.answer.shown,
            session_id=turn.message.session_id,
            turn_id=turn.id,
            recalled=tuple(_hit(memory, turn.message.tz) for memory in turn.used),
            degraded=turn.answer.failure,
        )

    def recall(self, query: str, *, top_k: int = 10, category: str | None = None) -> list[Hit]:
        """The best matches in memory, or in a category of imports. No language model is called."""
        self._check_open()
        if not clean(query).strip():
            raise InvalidInput("The query is empty.")
        if not 1 <= top_k <= MAX_TOP_K:
            raise InvalidInput(f"top_k must be from 1 to {MAX_TOP_K}.")
        app = self._app
        tz = app.turns.zone(app.owner, None)
        now = app.clock().astimezone(zone(tz))
        search = partial(app.recall.search, now=now)
        if category is not None:
            search = partial(searching.ranked, app.recall, where={"category": category}, now=now)
        found = self._loop.call(search, app.owner, clean(query), top_k)
        return [_hit(memory, tz) for memory in found.memories]

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        with self._resources:
            self._loop.call(self._app.settle, SETTLE_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise LyraError("This Lyra is closed. Open another with Lyra.open().")


def _hit(memory: Memory, tz: str) -> Hit:
    return Hit(**memory.shown(zone(tz)))
