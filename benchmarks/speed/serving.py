"""Recall through a real `lyra serve`."""

import time
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil

from benchmarks.launching import free_port, launch

START_SECONDS = 300


@dataclass(frozen=True)
class Served:
    seconds: list[float]
    first_result: float  # seconds from starting the process
    peak_bytes: int


def measure(home: Path, queries: list[str]) -> Served:
    port = free_port()
    address, log = f"http://127.0.0.1:{port}", home / "serve.log"
    with httpx2.Client(base_url=address, trust_env=False) as client:

        def recall(query: str) -> bool:
            asked = {"query": query, "top_k": 10}
            answer = client.post("/api/recall", json=asked, timeout=START_SECONDS)
            found = answer.raise_for_status().json()
            return bool(found["results"]) and not found["degraded"]

        started = time.perf_counter()
        server = launch(home.resolve(), "serve", "--port", str(port))
        try:
            while True:
                try:
                    if recall(queries[-1]):
                        break
                except httpx2.ConnectError:
                    time.sleep(0.02)
                if server.poll() is not None or time.perf_counter() > started + START_SECONDS:
                    raise SystemExit(f"The server gave no full result. See {log}.")
            first_result, seconds = time.perf_counter() - started, []
            for query in queries:
                started = time.perf_counter()
                if not recall(query):
                    raise SystemExit(f"A recall was empty or degraded. See {log}.")
                seconds.append(time.perf_counter() - started)
            return Served(seconds, first_result, _peak_bytes(server.pid))
        finally:
            server.terminate()
            server.wait()


def _peak_bytes(pid: int) -> int:
    """The system's own high-water mark on Linux and Windows; elsewhere, the size now."""
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
    memory = psutil.Process(pid).memory_info()
    return getattr(memory, "peak_wset", memory.rss)
