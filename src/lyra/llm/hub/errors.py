"""How fetching ends without a file."""

import threading

from lyra.errors import LyraError


class HubError(LyraError):
    """A file could not be had from the hub."""


class NotOnHub(HubError):
    """The hub answered, and has no such file."""


class Withheld(HubError):
    """The hub answered, and will not give the file."""


class Stopped(HubError):
    """The caller asked to stop. What has arrived is kept."""


class Passing(HubError):
    """Another attempt may succeed."""


def pause(stop: threading.Event, seconds: float) -> None:
    if stop.wait(seconds):
        raise Stopped("stopped before the model was ready")
