"""The thread that gets a model, launches it, keeps it running and swaps in a better one."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Protocol

from lyra.errors import LyraError
from lyra.llm import hub
from lyra.llm.embedded import choice
from lyra.llm.embedded.process import LaunchError, Process, Serving, is_busy
from lyra.llm.embedded.source import Source
from lyra.llm.protocol import SMALL_PARAMETERS, Status

log = logging.getLogger("lyra.llm.embedded")

MAX_DEATHS = 3  # within the window; after that only a turn starts it again
DEATH_WINDOW_SECONDS = 300.0
WATCH_SECONDS = 0.2
QUIET_SECONDS = 5.0  # a replaced model stays this long, for a request that is on its way to it

Phase = Literal["idle", "preparing", "downloading", "ready", "failed", "closed"]


@dataclass(frozen=True)
class State:
    phase: Phase
    status: Status
    serving: Serving | None = None


@dataclass(frozen=True)
class _Loaded:
    source: Source
    process: Process
    serving: Serving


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
        self._process: Process | None = None  # the one that takes new requests
        self._children: set[Process] = set()  # with one that is loading or finishing its replies
        self._deaths: deque[float] = deque(maxlen=MAX_DEATHS)
        self._upgrade: threading.Thread | None = None
        self._successor: _Loaded | None = None
        self._note = ""  # why this is not the best model for the machine
        self._fetched = (0, 0)  # of a better model: bytes done, and in all
        self._state = State("idle", self._status("loading", "The model starts when needed."))

    def state(self) -> State:
        with self._lock:
            state = self._state
            if state.phase != "ready":
                return state
            if not (self._process and self._process.alive()):  # sooner than the thread sees it
                return State("preparing", self._status("loading", f"Restarting {self._label}."))
            detail = f"{state.status.detail} {self._note}".strip()
            done, total = self._fetched
            status = replace(state.status, detail=detail, done_bytes=done, total_bytes=total)
            return replace(state, status=status)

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
            for process in self._children:
                process.kill()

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
        """Ends only by raising."""
        machine = choice.this_machine()
        names = (self._model,) if self._model else choice.default_models(machine)
        sources, threads = [Source(name, self._cache) for name in names], choice.threads(machine)
        wanted: list[Source] = []
        self._note, rank, loaded = "", 0, None
        while True:
            source, *lesser = sources[rank:]
            rank += 1
            if not source.at_hand() and any(other.at_hand() for other in lesser):
                wanted.append(source)  # a start that has a model never waits for the network
                continue
            try:
                loaded = self._serve(source, threads, wanted, loaded)
                self._note, rank, wanted = "", sources.index(loaded.source), []
            except (LyraError, OSError) as error:
                if isinstance(error, hub.Stopped) or not lesser:
                    raise
                self._note, loaded = f"{source.label} could not be used: {error}.", None
                log.warning("%s Trying %s.", self._note, lesser[0].label)
            self._deaths.clear()

    def _serve(
        self, source: Source, threads: int, wanted: Sequence[Source], loaded: _Loaded | None
    ) -> _Loaded:
        """Keep `source` running until one of the `wanted` is loaded, and give that one."""
        self._label = source.label
        path = source.obtain(self._stop, self._downloading, self._converting)
        if wanted and not (self._successor or (self._upgrade and self._upgrade.is_alive())):
            self._upgrade = threading.Thread(
                target=self._load_better, args=[tuple(wanted), threads], daemon=True
            )
            self._upgrade.start()
        while True:
            if not loaded:
                self._enter("preparing", self._status("loading", f"Starting {self._label}."))
                loaded = self._load(source, path, threads)
            if successor := self._watch(loaded):
                threading.Thread(target=self._retire, args=[loaded], daemon=True).start()
                return successor
            code, loaded = self._reap(loaded.process), None
            self._check_open()
            self._deaths.append(now := time.monotonic())
            if len(self._deaths) == MAX_DEATHS and now - self._deaths[0] < DEATH_WINDOW_SECONDS:
                raise LaunchError(
                    f"{self._label} keeps stopping (exit code {code}); memory may be short"
                )
            log.warning("The model's process ended with code %s; restarting it.", code)

    def _load(self, source: Source, path: Path, threads: int) -> _Loaded:
        with self._lock:
            self._check_open()
            self._children.add(process := Process())
        try:
            return _Loaded(source, process, process.load(path, threads))
        except BaseException:
            self._reap(process)
            self._check_open()
            raise

    def _watch(self, loaded: _Loaded) -> _Loaded | None:
        """Send requests to it until it ends or has a successor."""
        small = loaded.serving.parameters < SMALL_PARAMETERS
        with self._lock:
            self._process = loaded.process
            self._enter(
                "ready", self._status("ok", f"Running {self._label}.", small), loaded.serving
            )
        while loaded.process.alive() and not self._stop.wait(WATCH_SECONDS):
            if successor := self._successor:
                self._successor = None
                return successor
        return None

    def _retire(self, loaded: _Loaded) -> None:
        """End a replaced model, once it has finished its replies."""
        while not self._stop.wait(QUIET_SECONDS) and is_busy(loaded.serving):
            pass
        self._reap(loaded.process)

    def _reap(self, process: Process) -> int:
        with self._lock:
            self._children.discard(process)
            process.kill()
        return process.reap()

    def _load_better(self, wanted: Sequence[Source], threads: int) -> None:
        for source in wanted:
            try:
                self._successor = self._load(source, self._fetch_ahead(source), threads)
                return
            except hub.Stopped:
                return
            except (LyraError, OSError) as error:
                self._note = f"{source.label} could not be used: {error}."
                log.info("%s", self._note)

    def _fetch_ahead(self, source: Source) -> Path:
        def report(done: int, total: int) -> None:
            if total:
                first, self._fetched = not self._fetched[1], (done, total)
                self._note = f"Downloading {source.label} to take over: {_far(done, total)}."
                if first:
                    log.info("%s", self._note)

        def preparing() -> None:
            self._fetched, self._note = (0, 0), f"{source.label} is about to take over."

        try:
            return source.obtain(self._stop, report, preparing)
        finally:
            preparing()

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
