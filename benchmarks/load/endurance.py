"""Turn after turn in many sessions: memory, threads and open files stay flat."""

import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select

from benchmarks.load import talk
from benchmarks.load.replying import Reply
from benchmarks.load.rig import database_env, heading, percentiles, row, running, scripted
from lyra.store import schema

SAMPLES, CLIENTS = 10, 2
WARM = 2  # samples, by which pools and caches have filled
# What recall's catalog takes for an item, with the quarter that its arrays keep spare.
ITEM_BYTES = {"sqlite": (24 + 432) * 1.25, "postgres": 24 * 1.25}
SLACK_BYTES, SLACK_HANDLES = 30e6, 10


class Sample(NamedTuple):
    rss: int
    needed: float
    threads: int
    files: int


def _turns(client: int) -> Iterator[tuple[str, str]]:
    """A tenth go to one chat that never ends, and the rest to chats of 1 to 20 turns."""
    rng, endless = random.Random(client), talk.messages(f"endless {client}")
    for number in count(client, CLIENTS):
        for text in islice(talk.messages(number), rng.randint(1, 20)):
            yield text, f"chat {number}"
            if rng.random() < 1 / 9:
                yield next(endless), "endless"


def run(database: str, turns: int) -> list[str]:
    faults, samples, each = [], [], max(turns // SAMPLES // CLIENTS, 1) * CLIENTS
    clients = [*map(_turns, range(CLIENTS))]
    with (
        tempfile.TemporaryDirectory() as home,
        database_env(database) as env,
        scripted(Reply()) as model,
        running(Path(home), env | model.env) as rig,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):

        def speak(coming: Iterator[tuple[str, str]]) -> list:
            return [rig.say(*turn) for turn in islice(coming, each // CLIENTS)]

        heading(
            *("Turns", "Items", "RSS MB", "Of which the catalog", "Threads", "Open files"),
            *("First token ms, p50 / p95", "CPU ms a turn"),
        )
        for number in range(1, SAMPLES + 1):
            cpu = rig.cpu_seconds()
            replies = [reply for theirs in pool.map(speak, clients) for reply in theirs]
            model.requests.clear()
            faults += [reply.fault for reply in replies if reply.fault]
            rig.settle()
            with rig.store.read() as db:
                items = db.scalar(select(func.count()).select_from(schema.items))
            rss, threads = rig.process.memory_info().rss, rig.process.num_threads()
            samples.append(
                now := Sample(rss, items * ITEM_BYTES[database], threads, rig.open_files())
            )
            row(
                *(
                    f"{number * each:,}",
                    f"{items:,}",
                    f"{rss / 1e6:.0f}",
                    f"{now.needed / 1e6:.1f}",
                ),
                *(threads, now.files, percentiles([reply.first_token for reply in replies])),
                f"{(rig.cpu_seconds() - cpu) / each * 1000:.0f}",
            )
        return faults + rig.faults() + _growth(samples[WARM - 1], samples[-1])


def _growth(early: Sample, late: Sample) -> list[str]:
    rss, needed, threads, files = (
        after - before for before, after in zip(early, late, strict=True)
    )
    print(f"Since row {WARM}, RSS grew by {rss / 1e6:.1f} MB; the catalog by {needed / 1e6:.1f}.")
    limits = (
        (rss - needed, SLACK_BYTES, "bytes that the catalog does not explain"),
        (threads, SLACK_HANDLES, "threads"),
        (files, SLACK_HANDLES, "open files"),
    )
    return [f"it gained {grown:,.0f} {what}" for grown, most, what in limits if grown > most]
