"""Calls from a worker to objects in its parent, over a private pipe."""

import logging
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from lyra.errors import StoreError

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

__all__ = ["Connection", "Parent", "answer"]

log = logging.getLogger(__name__)


def answer(pipe: Connection, objects: Mapping[str, object]) -> None:
    """Until the worker ends."""
    with pipe, suppress(EOFError, OSError):
        while True:
            name, method, arguments = pipe.recv()
            try:
                reply = (True, getattr(objects[name], method)(*arguments))
            except Exception:
                log.exception("A worker's call failed")
                reply = (False, None)
            pipe.send(reply)


class Parent:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()

    def stand_in(self, name: str) -> Any:
        """It has the methods of the parent's object, with positional arguments only."""
        return _StandIn(partial(self._call, name))

    def _call(self, name: str, method: str, *arguments: object) -> object:
        try:
            with self._lock:
                self._pipe.send((name, method, arguments))
                well, result = self._pipe.recv()
        except (EOFError, OSError):
            raise StoreError("Lyra's main process has ended, so this worker is stopping.") from None
        if not well:
            raise StoreError("Lyra's main process could not answer. Her log says why.")
        return result


class _StandIn:
    def __init__(self, call: Callable[..., object]) -> None:
        self._call = call

    def __getattr__(self, method: str) -> Callable[..., object]:
        return partial(self._call, method)
