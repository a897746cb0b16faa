"""The servers of a run, a streaming client, and the places where trouble would show."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import numpy as np
import psutil
from sqlalchemy import select

from benchmarks.cost import lyra
from lyra.store import Store, schema
from tests.support.model_server import ModelServer
from tests.support.postgres import running_postgres
from tests.support.servers import LyraProcess

DATABASES = ("sqlite", "postgres")
_ALARM = re.compile(r"(?i)warning|error|traceback|degraded|locked|failed")


@dataclass
class Streamed:
    text: str = ""
    first_token: float = 0.0  # seconds
    turn_id: str | None = None
    fault: str | None = None


@contextmanager
def scripted(reply: object) -> Iterator[ModelServer]:
    model = ModelServer()
    model.default = reply
    try:
        yield model
    finally:
        model.stop()


@contextmanager
def database_env(database: str) -> Iterator[dict[str, str]]:
    if database == "sqlite":
        yield {}
        return
    with running_postgres() as postgres, postgres.database() as url:
        yield {"LYRA_DATABASE_URL": url}


class Rig:
    def __init__(self, server: LyraProcess, store: Store) -> None:
        self.server = server
        self.store = store
        self.process = psutil.Process(server.process.pid)
        limits = httpx2.Limits(max_connections=None)
        self.client = httpx2.Client(
            base_url=server.url, timeout=600, limits=limits, trust_env=False
        )
        self._banner = len(server.log())

    def say(self, text: str, session_id: str, **fields: Any) -> Streamed:
        messages = [{"role": "user", "content": text}]
        return stream(self.client, {"messages": messages, "session_id": session_id, **fields})

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def open_files(self) -> int:
        return self.process.num_handles() if psutil.WINDOWS else self.process.num_fds()

    def upload(self, chats: bytes) -> str:
        """The address at which to watch the import."""
        sent = self.client.post("/api/imports", params={"name": "chats.jsonl"}, content=chats)
        return f"/api/imports/{sent.raise_for_status().json()['id']}"

    def settle(self) -> None:
        """Waits for as long as the jobs take, which may be longer than any test's do."""
        while self.client.get("/health").raise_for_status().json()["jobs"]["pending"]:
            time.sleep(0.25)

    def faults(self) -> list[str]:
        """Degraded steps, jobs that failed even once, and alarming lines of the log."""
        with self.store.read() as db:
            found = [
                f"degraded {step['part']}: {step['degraded']}"
                for trace in db.scalars(select(schema.turns.c.trace))
                for step in trace["steps"]
                if step.get("degraded")
            ]
            jobs = select(schema.jobs).where(schema.jobs.c.error.is_not(None))
            found += [f"job {job.kind}: {job.error}" for job in db.execute(jobs)]
        logged = self.server.log()[self._banner :].splitlines()
        return found + [f"log: {line}" for line in logged if _ALARM.search(line)]


@contextmanager
def running(home: Path, env: dict[str, str]) -> Iterator[Rig]:
    with ExitStack() as stack:
        server = stack.enter_context(lyra(**env, LYRA_HOME=str(home)))
        store = stack.enter_context(closing(Store.open(home, env.get("LYRA_DATABASE_URL"))))
        rig = Rig(server, store)
        stack.enter_context(rig.client)
        yield rig


def stream(client: httpx2.Client, body: dict[str, Any]) -> Streamed:
    """One streamed chat completion, from Lyra or from a backend."""
    got, started = Streamed(fault="the stream broke off"), time.perf_counter()
    try:
        with client.stream("POST", "/v1/chat/completions", json=body | {"stream": True}) as answer:
            if not answer.is_success:
                return Streamed(fault=f"HTTP {answer.status_code}: {answer.read().decode()}")
            for line in answer.iter_lines():
                if line == "data: [DONE]":
                    got.fault = None
                elif line.startswith("data: "):
                    chunk = json.loads(line.removeprefix("data: "))
                    if "error" in chunk:
                        return Streamed(fault=f"in the stream: {chunk['error']}")
                    got.turn_id = chunk.get("turn_id")
                    for choice in chunk["choices"]:
                        got.text += choice["delta"].get("content") or ""
                    if got.text and not got.first_token:
                        got.first_token = time.perf_counter() - started
    except httpx2.HTTPError as error:
        got.fault = repr(error)
    return got


def percentiles(seconds: Sequence[float]) -> str:
    """p50 and p95, in milliseconds."""
    return "{:,.0f} / {:,.0f}".format(*np.percentile(seconds, [50, 95]) * 1000)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")
