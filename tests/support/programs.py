"""Finding and running the real programs that tests use."""

import itertools
import os
import shutil
import socket
import time
from contextlib import suppress
from pathlib import Path

import pytest

_BLOCK = 200
_FIRST = 12_000 + os.getpid() % 100 * _BLOCK  # below the ports that systems hand out
_PORTS = itertools.cycle(range(_FIRST, _FIRST + _BLOCK))


def require_program(name, what):
    """The path of `name`, or a skip. `what` says what to install."""
    found = shutil.which(name)
    if not found:
        pytest.skip(f"{name} is not on PATH: install {what} (see docs/contributing.md)")
    return Path(found)


def free_port():
    """From a block of this process's own. The system could give its own choice out again."""
    for port in itertools.islice(_PORTS, _BLOCK):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    pytest.fail("No port is free.")


def wait_until(check, what, seconds=120):
    """The first true result of `check`. The deadline only catches hangs; it measures nothing."""
    started = time.monotonic()
    while not (result := check()):
        if (waited := time.monotonic() - started) > seconds:
            pytest.fail(f"Waited {seconds} s for {what() if callable(what) else what}")
        time.sleep(min(0.02 + waited / 20, 1))  # on a busy machine, asking starves the work
    return result
