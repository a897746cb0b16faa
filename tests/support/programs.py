"""Finding and running the real programs that tests use."""

import shutil
import socket
import time
from pathlib import Path

import pytest


def require_program(name, what):
    """The path of `name`, or a skip. `what` says what to install."""
    found = shutil.which(name)
    if not found:
        pytest.skip(f"{name} is not on PATH: install {what} (see docs/contributing.md)")
    return Path(found)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(check, what, seconds=120):
    """The first true result of `check`. The deadline only catches hangs; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            pytest.fail(f"Waited {seconds} s for {what() if callable(what) else what}")
        time.sleep(0.02)
    return result
