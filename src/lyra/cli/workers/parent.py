"""The parent: it starts workers, replaces dead ones, and holds what they share."""

import logging
import multiprocessing
import signal
import threading
import time
from multiprocessing.process import BaseProcess

from lyra.cli.workers import calls
from lyra.cli.workers.child import Orders, work
from lyra.llm.embedded.sharing import Lender
from lyra.server.serving import STOP_SECONDS
from lyra.turn.unrecorded.talks import OwnTalks

log = logging.getLogger(__name__)
WATCH_SECONDS = 0.2
REST_SECONDS = 5.0  # between two starts in one place, so that a worker that cannot start idles


class Crew:
    def __init__(self, orders: Orders) -> None:
        self._orders = orders
        self._spawn = multiprocessing.get_context("spawn")  # the one way that every system has
        self._lifeline, self._held_end = self._spawn.Pipe(duplex=False)
        self._models, self._talks = Lender(), OwnTalks()
        self._stopping = False

    def run(self, count: int) -> None:
        """Until SIGTERM or Ctrl-C."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        workers: dict[BaseProcess, float] = {}
        try:
            for _ in range(count):
                workers[self._start()] = time.monotonic()
            while not self._stopping:
                for worker, since in [*workers.items()]:
                    if not worker.is_alive() and time.monotonic() > since + REST_SECONDS:
                        log.warning(
                            "Worker %s ended with code %s; starting another.",
                            *(worker.pid, worker.exitcode),
                        )
                        del workers[worker]
                        workers[self._start()] = time.monotonic()
                time.sleep(WATCH_SECONDS)
        finally:
            self._drain([*workers])

    def _stop(self, *_: object) -> None:
        self._stopping = True

    def _start(self) -> BaseProcess:
        ours, theirs = self._spawn.Pipe()
        worker = self._spawn.Process(target=work, args=(self._orders, theirs, self._lifeline))
        with theirs:
            worker.start()
        log.info("Worker %s is starting.", worker.pid)

        def attend() -> None:
            calls.answer(ours, {"models": self._models, "talks": self._talks})
            self._models.worker_ended(worker.pid or 0)

        threading.Thread(target=attend, daemon=True).start()
        return worker

    def _drain(self, workers: list[BaseProcess]) -> None:
        self._held_end.close()
        for listener in self._orders.listeners:
            listener.close()
        deadline = time.monotonic() + STOP_SECONDS + 3  # a worker leaves by itself
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))
            if worker.is_alive():
                log.warning("Worker %s did not stop when asked; killing it.", worker.pid)
                worker.kill()
                worker.join()
        self._models.close()
