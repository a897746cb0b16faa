"""The thread that gets a model, launches it and keeps it running."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Protocol

from lyra.errors import LyraError
from lyra.llm import hub
from lyra.llm.embedded import choice
from lyra.llm.embedded.process import LaunchError, Process, Serving
from lyra.llm.embedded.source import Source
from lyra.llm.protocol import SMALL_PARAMETERS, Status

log = logging.getLogger("lyra.llm.embedded")

MAX_DEATHS = 3  # within the window; after that only a turn starts it again
DEATH_WINDOW_SECONDS = 300.0
WATCH_SECONDS = 0.2

Phase = Literal["idle", "preparing", "downloading", "ready", "failed", "closed"]


@dataclass(frozen=True)
class State:
    phase: Phase
    status: Status
    serving: Serving | None = None


class Supervised(Protocol):
    def state(self) -> State: ...

    def start(self) -> None: ...

    def close(self) -> None: ...


Supervise = Callable[[str | None, Path], Supervised]  # from a model and the cache


class Supervisor:
    def __init__(self, model: str | None, cache: Path) -> None:
        self._model = model
        self._cache = cache
        self._label = Source(model, cache).label if model else ""
        self._lock = threading.RLock()
        self._stop = threading.Event()
        self._process: Process | None = None
        self._deaths: deque[float] = deque(maxlen=MAX_DEATHS)
        self._upgrade: threading.Thread | None = None
        self._note = ""  # why this is not the best model for the machine
        self._state = State("idle", self._status("loading", "The model starts when needed."))

    def state(self) -> State:
        with self._lock:
            state = self._state
            if state.phase != "ready":
                return state
            if not (self._process and self._process.alive()):  # sooner than the thread sees it
                return State("preparing", self._status("loading", f"Restarting {self._label}."))
            detail = f"{state.status.detail} {self._note}".strip()
            return replace(state, status=replace(state.status, detail=detail))

    def start(self) -> None:
        with self._lock:
            if self._state.phase in ("idle", "failed"):
                self._state = State("preparing", self._status("loading", "Finding the model."))
                threading.Thread(target=self._run, name="embedded-model", daemon=True).start()

    def close(self) -> None:
        """Does not wait for the thread: a download may be stuck in a read, and resumes anyway."""
        with self._lock:
            self._state = State("closed", self._status("unavailable", "The model was shut down."))
            self._stop.set()
            if self._process:
                self._process.kill()

    def _run(self) -> None:
        try:
            self._serve_best()
        except hub.Stopped:
            pass
        except Exception as error:
            if not isinstance(error, LyraError | OSError):
                log.exception("The embedded model failed unexpectedly")
            detail = f"The embedded model is unavailable: {error}."
            self._enter("failed", self._status("unavailable", detail), level=logging.WARNING)

    def _serve_best(self) -> None:
        machine = choice.this_machine()
        names = (self._model,) if self._model else choice.default_models(machine)
        *better, last = (Source(name, self._cache) for name in names)
        self._note, wanted = "", None
        for source in better:
            if not source.at_hand() and last.at_hand():
                wanted = source  # a start that has a model never waits for the network
                continue
            try:
                self._serve(source, machine)
            except hub.Stopped:
                raise
            except (LyraError, OSError) as error:
                self._note = f"{source.label} could not be used: {error}."
                log.warning("%s Trying %s.", self._note, last.label)
                self._deaths.clear()
        self._serve(last, machine, wanted)

    def _serve(self, source: Source, machine: choice.Machine, wanted: Source | None = None) -> None:
        """Ends only by raising."""
        self._label = source.label
        path = source.obtain(self._stop, self._downloading, self._converting)
        if wanted and not (self._upgrade and self._upgrade.is_alive()):
            self._upgrade = threading.Thread(target=self._fetch_ahead, args=[wanted], daemon=True)
            self._upgrade.start()
        while True:
            code = self._launch_and_watch(path, choice.threads(machine))
            self._deaths.append(now := time.monotonic())
            if len(self._deaths) == MAX_DEATHS and now - self._deaths[0] < DEATH_WINDOW_SECONDS:
                raise LaunchError(
                    f"{self._label} keeps stopping (exit code {code}); memory may be short"
                )
            log.warning("The model's process ended with code %s; restarting it.", code)

    def _launch_and_watch(self, path: Path, threads: int) -> int:
        with self._lock:
            self._check_open()
            self._enter("preparing", self._status("loading", f"Starting {self._label}."))
            process = self._process = Process()
        try:
            serving = process.load(path, threads)
            small = serving.parameters < SMALL_PARAMETERS
            self._enter("ready", self._status("ok", f"Running {self._label}.", small), serving)
            while process.alive() and not self._stop.wait(WATCH_SECONDS):
                pass
        finally:
            code = process.reap()
            self._check_open()
        return code

    def _fetch_ahead(self, source: Source) -> None:
        def report(done: int, total: int) -> None:
            if total:
                first = not self._note
                self._note = f"Downloading {source.label} for the next start: {_far(done, total)}."
                if first:
                    log.info("%s", self._note)

        try:
            source.obtain(self._stop, report)
            self._note = f"{source.label} is downloaded and takes over at the next start."
        except hub.Stopped:
            return
        except (LyraError, OSError) as error:
            self._note = f"{source.label} could not be used: {error}."
        log.info("%s", self._note)

    def _downloading(self, done: int, total: int) -> None:
        detail = f"Asking the model hub for {self._label}."
        if total:
            detail = f"Downloading {self._label}: {_far(done, total)}."
        status = replace(self._status("loading", detail), done_bytes=done, total_bytes=total)
        before = self._state.status
        same_tenth = 0 < total == before.total_bytes and (
            before.done_bytes * 10 // total == done * 10 // total
        )
        self._enter("downloading", status, level=logging.NOTSET if same_tenth else logging.INFO)

    def _converting(self) -> None:
        self._enter("preparing", self._status("loading", f"Converting {self._label}, once only."))

    def _status(
        self, state: Literal["ok", "loading", "unavailable"], detail: str, small: bool = False
    ) -> Status:
        starter = small or self._label == choice.STARTER
        advice = choice.GET_BETTER if starter else choice.CHOOSE_ANOTHER
        return Status(state, self._label, detail, advice, starter)

    def _enter(
        self,
        phase: Phase,
        status: Status,
        serving: Serving | None = None,
        level: int = logging.INFO,
    ) -> None:
        with self._lock:
            if self._stop.is_set():
                return
            before, self._state = self._state, State(phase, status, serving)
            if level:
                log.log(level, "%s", status.detail)
            if phase in ("ready", "failed") or (
                status.total_bytes and not before.status.total_bytes
            ):
                log.info("%s", status.advice)

    def _check_open(self) -> None:
        if self._stop.is_set():
            raise hub.Stopped("the model was shut down")


def _far(done: int, total: int) -> str:
    return f"{hub.human_size(done)} of {hub.human_size(total)} ({done * 100 // total}%)"
