"""Real `lyra` processes on a new home. Needs Linux or macOS."""

import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

from benchmarks.imports import exports
from benchmarks.launching import free_port, launch

IDLE_TURNS = 40


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def imported(export: Path, messages: int) -> Run:
    """From the start of the command to its end."""
    with tempfile.TemporaryDirectory(dir=export.parent) as home:
        started = time.perf_counter()
        _, status, used = os.wait4(launch(home, "import", str(export)).pid, 0)
        seconds = time.perf_counter() - started
        if status or _searchable(home) != messages:
            log = Path(home, "import.log").read_text()
            raise SystemExit(f"{export} was not imported whole.\n{log}")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, used.ru_utime + used.ru_stime, peak / 1e6)


def chatting(export: Path, messages: int, *, upload: bool) -> dict[str, list[float]]:
    """Seconds for each `/chat` turn before, during and after an import."""
    lines = (text for _, said in exports.talks(10**6) for role, text in said if role == "user")
    with tempfile.TemporaryDirectory(dir=export.parent) as home, _server(home) as client:

        def turn() -> float:
            time.sleep(0.1)
            asked, started = {"message": next(lines)}, time.perf_counter()
            client.post("/chat", json=asked).raise_for_status()
            return time.perf_counter() - started

        def start() -> Callable[[], bool]:
            if not upload:
                command = launch(home, "import", str(export))
                return lambda: command.poll() is None
            sent = client.post(f"/api/imports?name={export.name}", content=export.read_bytes())
            address = f"/api/imports/{sent.raise_for_status().json()['id']}"
            return lambda: client.get(address).json()["state"] == "running"

        turn()
        times = {"before": [turn() for _ in range(IDLE_TURNS)], "during": []}
        running = start()
        while running():
            times["during"].append(turn())
        if _searchable(home) < messages:
            raise SystemExit(f"{export} was not imported whole.")
        return times | {"after": [turn() for _ in range(IDLE_TURNS)]}


@contextmanager
def _server(home: str) -> Iterator[httpx2.Client]:
    port = free_port()
    server = launch(home, "serve", "--port", str(port))
    client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
    try:
        for _ in range(600):
            time.sleep(0.2)
            try:
                if client.get("/health").json()["parts"]["embedder"] == "ok":
                    break
            except httpx2.ConnectError:
                continue
        else:
            raise SystemExit("The server, or its embedder, did not start.")
        yield client
    finally:
        client.close()
        server.terminate()
        server.wait()


def _searchable(home: str) -> int:
    with closing(sqlite3.connect(Path(home, "lyra.db"))) as db:
        return db.execute("SELECT count(*) FROM items_text_docsize").fetchone()[0]
