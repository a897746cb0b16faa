"""A running Lyra on a loopback port: as a process of its own, or in a thread of this one."""

import contextlib
import socket
import subprocess
import sys
import threading

import httpx2
import psutil
import pytest

from tests.support.environment import environment
from tests.support.lyra import keep_awake
from tests.support.programs import free_port, wait_until

LYRA = [sys.executable, "-m", "lyra"]


def run_lyra(*args, env=None, input="", cwd=None):
    """Run a command to its end, in the test's environment."""
    return subprocess.run(
        [*LYRA, *map(str, args)],
        env=environment({"PYTHONIOENCODING": "utf-8", **(env or {})}),
        input=input,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )


class _Running:
    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.client = httpx2.Client(base_url=self.url, timeout=300, trust_env=False)

    def settle(self):
        """Wait until no job is pending and no part is loading. Returns that /health."""
        health = {}

        def quiet():
            health.update(self.client.get("/health").raise_for_status().json())
            return health["jobs"]["pending"] == 0 and "loading" not in health["parts"].values()

        wait_until(quiet, lambda: f"Lyra to settle: {health}", seconds=480)
        return health


class LyraProcess(_Running):
    def __init__(self, env, args, log_path, command=LYRA):
        super().__init__(free_port())
        self._log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", str(self.port), *map(str, args)],
                env=environment({"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8", **env}),
                cwd=log_path.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait_until_up(self, seconds=120):
        def up():
            if self.process.poll() is not None:
                pytest.fail(f"Lyra ended with status {self.process.returncode}:\n{self.log()}")
            with contextlib.suppress(httpx2.TransportError):
                return self.client.get("/health", timeout=5).is_success

        wait_until(up, lambda: f"Lyra to start:\n{self.log()}", seconds)

    def log(self):
        """All that it has printed, on either stream."""
        return self._log_path.read_text(encoding="utf-8", errors="replace")

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self):
        """End it with no warning, as `kill -9` does."""
        self.process.kill()
        self.process.wait()
        self.client.close()

    def stop(self):
        """Ask it to end. Returns its exit status."""
        self.client.close()
        self.process.terminate()
        try:
            return self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.kill()
            pytest.fail(f"Lyra did not stop when asked:\n{self.log()}")


class LyraThread(_Running):
    def __init__(self, env, clock, dreams=False):
        import uvicorn

        from lyra.app import App
        from lyra.server import create_app
        from lyra.settings import load_settings

        self.settings = load_settings(environment(env))
        self.app = App(self.settings, clock=clock)
        if not dreams:
            keep_awake(self.app)
        self.asgi = create_app(self.app)
        self._server = uvicorn.Server(
            uvicorn.Config(
                self.asgi,
                lifespan="on",
                proxy_headers=False,
                log_config=None,
                access_log=False,
                timeout_graceful_shutdown=5,
                timeout_keep_alive=600,  # or a stalled machine closes a connection as it is reused
            )
        )
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        super().__init__(self._listener.getsockname()[1])
        self._thread = threading.Thread(
            target=self._server.run, args=[[self._listener]], daemon=True
        )
        self._thread.start()

    def wait_until_up(self):
        wait_until(lambda: self._server.started or not self._thread.is_alive(), "Lyra to start")
        assert self._server.started, "Lyra failed to start; see the captured log."

    def stop(self):
        self.client.close()
        self._server.should_exit = True
        self._thread.join(60)
        self._listener.close()
        assert not self._thread.is_alive(), "Lyra did not stop when asked."
