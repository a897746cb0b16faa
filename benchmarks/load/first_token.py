"""The time that Lyra adds before the first token, beside the bare backend's."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import httpx2
import numpy as np
from sqlalchemy import func, select

from benchmarks.load import talk
from benchmarks.load.replying import Reply
from benchmarks.load.rig import (
    Rig,
    database_env,
    heading,
    percentiles,
    row,
    running,
    scripted,
    stream,
)
from lyra.store import schema
from tests.support.environment import MODEL_CACHE
from tests.support.models import tiny_gguf
from tests.support.real_models import running_llama

BACKENDS = ("scripted", "llama")
SESSION = 10  # turns
SAMPLING = {"max_tokens": 24, "temperature": 0}
MOST_ADDED = 0.25  # seconds, at the median, on the scripted backend


def run(
    database: str, turns: int, memory: int, backends: list[str], store: Path | None
) -> list[str]:
    if store and database != "sqlite":
        raise SystemExit("--store is an SQLite home. For PostgreSQL, use --memory.")
    heading(
        *("Backend", "Messages in memory", "Bare, the talk alone", "Bare, Lyra's prompt"),
        *("Through Lyra", "Added", "Lyra's CPU a turn"),
    )
    faults, homes = [], [(False, [name]) for name in backends]
    if memory or store:
        homes.append((True, backends))  # it takes long to fill, so the backends share it
    for large, names in homes:
        with tempfile.TemporaryDirectory() as folder, database_env(database) as env:
            home = Path(folder) / "home"
            if large and store:
                shutil.copytree(store, home)
            elif large:
                _fill(home, env, memory)
            for name in names:
                with _backend(name, Path(folder)) as backend, running(home, env | backend) as rig:
                    faults += _measure(rig, name, backend["LLM_PRIMARY_URL"], turns)
    print("Times are in milliseconds, p50 / p95.")
    return faults


def _fill(home: Path, env: dict[str, str], messages: int) -> None:
    with running(home, env) as rig:
        rig.upload(talk.past_chats(messages))
        rig.settle()


@contextmanager
def _backend(name: str, folder: Path) -> Iterator[dict[str, str]]:
    if name == "scripted":
        with scripted(Reply()) as model:
            yield model.env
    else:
        # Without its store of past prompts, every pass reuses only the prompt just before.
        with running_llama(tiny_gguf(MODEL_CACHE), folder, "--cache-ram", 0) as llama:
            # A small model's reply is checked whole before it is shown.
            yield llama.env(SMALL="false") | {"NEOMEM_LLM": "none", "INTAKE_LLM": "none"}


def _measure(rig: Rig, name: str, url: str, turns: int) -> list[str]:
    """A session goes through Lyra, and then twice to the backend: her prompts, and the talk."""
    with rig.store.read() as db:
        held = db.scalar(select(func.count()).select_from(schema.messages))
    rig.say("Hello.", f"{name} warm-up", **SAMPLING)
    through, same, alone, cpu = [], [], [], 0.0
    fresh = httpx2.Limits(max_keepalive_connections=0)  # llama.cpp drops streams on a reused one
    with httpx2.Client(base_url=url, timeout=600, trust_env=False, limits=fresh) as bare:
        for first in range(0, turns, SESSION):
            session, history, prompts, talks = f"{name} {first}", [], [], []
            for text in islice(talk.messages(session), min(SESSION, turns - first)):
                rig.settle()  # as while the user reads and types
                before = rig.cpu_seconds()
                got = rig.say(text, session, **SAMPLING)
                cpu += rig.cpu_seconds() - before
                if got.fault:
                    return [got.fault]
                history.append({"role": "user", "content": text})
                with rig.store.read() as db:
                    prompt = db.scalar(select(schema.turns.c.prompt).filter_by(id=got.turn_id))
                if prompt:  # or code gave the reply
                    through.append(got)
                    prompts.append(prompt)
                    talks.append([*history])
                history.append({"role": "assistant", "content": got.text})
            rig.settle()
            same += [stream(bare, {"messages": prompt, **SAMPLING}) for prompt in prompts]
            alone += [stream(bare, {"messages": said, **SAMPLING}) for said in talks]
    waits = [np.array([got.first_token for got in each]) for each in (alone, same, through)]
    added = waits[2] - waits[1]
    row(name, f"{held:,}", *map(percentiles, [*waits, added]), f"{cpu / turns * 1000:.0f}")
    faults = [got.fault for got in (*same, *alone) if got.fault] + rig.faults()
    if name == "scripted" and np.median(added) > MOST_ADDED:
        faults.append(f"Lyra adds {np.median(added):.2f} s, which is more than {MOST_ADDED}")
    return faults
