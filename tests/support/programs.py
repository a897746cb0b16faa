"""Finding and running the real programs that tests use."""

import itertools
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

from tests.support.environment import environment

_BLOCK = 200
_FIRST = 12_000 + os.getpid() % 100 * _BLOCK  # below the ports that systems hand out
_PORTS = itertools.cycle(range(_FIRST, _FIRST + _BLOCK))


# What shows that a program runs and can do what the tests ask of it. Otherwise: --version.
_TRIALS = {
    "docker-compose": (["config", "--help"], "--format"),  # version 1 cannot write JSON
    "llama-server": (["--help"], "--jinja"),
    "neo4j-server": (["--version"], "Unknown option"),  # so Java has loaded its classes
    "nginx": (["-V"], "http_ssl_module"),
    "openssl": (["req", "-help"], "-addext"),
}


def require_program(name, what):
    """The first `name` on PATH that is fit for the tests, or a skip. `what` is what to install."""
    faults = []
    for path in on_path(name):
        if not (fault := _fault(name, path)):
            return path
        faults.append(f"{path} {fault}")
    skip_for(name, what, faults)


def on_path(name):
    """Every program of this name, in PATH's order, and each only once."""
    found = {}
    for folder in os.get_exec_path():
        if path := shutil.which(name, path=folder):
            found.setdefault(Path(path).resolve(), Path(path))
    return list(found.values())


def skip_for(name, what, faults):
    why = "; ".join(faults) or f"{name} is not on PATH"
    pytest.skip(f"{why}: install {what} (see docs/contributing.md)")


@cache
def _fault(name, path):
    """A version manager's shim, for one, is on PATH also for versions that are not in use."""
    if name == "chromium" and os.name == "nt":
        return None  # there it would open a window
    args, sign = _TRIALS.get(name, (["--version"], ""))
    try:
        done = subprocess.run(
            [path, *args],
            env=environment({"OLLAMA_HOST": f"127.0.0.1:{free_port()}"}),  # not the developer's
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=120,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"does not run ({error})"
    if sign and sign in done.stdout:
        return None
    if done.returncode:
        said = done.stdout.strip().partition("\n")[0][:200]
        return f"does not run (exit code {done.returncode}: {said})"
    return f"has no {sign}" if sign else None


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
