"""The parent's hold on one child process."""

import json
import os
import re
import secrets
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx2

from lyra.errors import LyraError
from lyra.llm.embedded import child
from lyra.llm.embedded.templates import template_for

LAUNCH_SECONDS = 600.0


class LaunchError(LyraError):
    """llama.cpp did not come up with the model."""


@dataclass(frozen=True)
class Serving:
    url: str
    key: str = field(repr=False)
    context: int
    parameters: int


class Process:
    def __init__(self) -> None:
        # Out of the terminal's group, so that Ctrl-C leaves Lyra to finish and close it.
        self._popen = subprocess.Popen(
            [sys.executable, "-P", child.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=_environment(),
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def load(self, path: Path, threads: int) -> Serving:
        """Blocks until the model answers."""
        assert self._popen.stdin and self._popen.stdout
        key = secrets.token_urlsafe(32)
        orders = {"path": str(path), "key": key, "threads": threads, "template": template_for(path)}
        with suppress(OSError):  # if it is dead already, its output says why
            self._popen.stdin.write(json.dumps(orders).encode() + b"\n")
            self._popen.stdin.flush()
        said: deque[str] = deque(maxlen=4)
        deadline = threading.Timer(LAUNCH_SECONDS, self.kill)
        deadline.daemon = True
        deadline.start()
        try:
            for raw in self._popen.stdout:
                line = raw.decode(errors="replace").strip()
                if line.startswith(child.READY):
                    return _ask(line.removeprefix(child.READY), key)
                if line:
                    said.append(line[:300])
        finally:
            deadline.cancel()
        raise LaunchError(explain(list(said), self._popen.wait()))

    def alive(self) -> bool:
        return self._popen.poll() is None

    def kill(self) -> None:
        """It holds nothing worth saving."""
        self._popen.kill()

    def reap(self) -> int:
        """End it, and give its exit code."""
        self.kill()
        for pipe in (self._popen.stdin, self._popen.stdout):
            with suppress(OSError):
                if pipe:
                    pipe.close()
        return self._popen.wait()


def explain(said: Sequence[str], code: int) -> str:
    """Why a launch failed, from the child's last lines."""
    if any("libgomp" in line for line in said):
        return (
            "llama.cpp needs the OpenMP library; install libgomp1 (Debian, Ubuntu) "
            "or libgomp (Fedora)"
        )
    cause = " | ".join(said) or "it said nothing; memory may have run out"
    return f"llama.cpp could not load the model (exit code {code}): {cause}"


def is_busy(serving: Serving) -> bool:
    """Whether a request is being answered or is waiting, whichever worker sent it."""
    try:
        with _client(serving.url, serving.key) as client:
            metrics = client.get("/metrics").text
    except httpx2.HTTPError as error:
        return isinstance(error, httpx2.TimeoutException)  # it is reading a long prompt
    return bool(re.search(r"(?m)^llamacpp:requests_(processing|deferred) [1-9]", metrics))


def _client(url: str, key: str) -> httpx2.Client:
    headers = {"Authorization": f"Bearer {key}"}
    return httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=30)


def _ask(url: str, key: str) -> Serving:
    try:
        with _client(url, key) as client:
            context = client.get("/props").json()["default_generation_settings"]["n_ctx"]
            model = client.get("/v1/models").json()["data"][0]["meta"]
        return Serving(url, key, min(context, model["n_ctx_train"] or context), model["n_params"])
    except (httpx2.HTTPError, ValueError, LookupError, TypeError) as error:
        raise LaunchError(
            f"llama.cpp started but does not answer ({type(error).__name__})"
        ) from None


def _environment() -> dict[str, str]:
    """Lyra's, without her secrets and without switches meant for another llama.cpp."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("LLAMA_", "LLM_", "LYRA_"))
        and not name.endswith(("_KEY", "_TOKEN", "_PASSWORD"))
    }
    # Threads that spin while they wait slow a busy machine to under a token a second.
    return kept | {"OMP_WAIT_POLICY": "PASSIVE"}
