"""Many streaming chats during an import: no error, no degraded step, nothing lost."""

import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.load import talk
from benchmarks.load.replying import Reply
from benchmarks.load.rig import Rig, Streamed, database_env, percentiles, running, scripted
from benchmarks.speed import filler
from lyra.store.schema import messages as journal
from tests.support.programs import wait_until

GATHERING_SECONDS = 500
PATIENT = {"LLM_PRIMARY_TIMEOUT": "550"}  # the first stream is silent until the last has begun


class Together(Reply):
    """Holds the first replies until every chat has one under way."""

    def __init__(self, chats: int, then: Callable[[], None]) -> None:
        super().__init__(each_word=0.02)
        self._seats = threading.Semaphore(chats)
        self._all = threading.Barrier(chats, then, GATHERING_SECONDS)

    def begun(self, wire) -> None:
        if self._seats.acquire(blocking=False):
            with suppress(threading.BrokenBarrierError):
                self._all.wait()


def run(database: str, chats: int, turns: int, messages: int) -> list[str]:
    messages -= messages % filler.SESSION
    with (
        tempfile.TemporaryDirectory() as home,
        database_env(database) as env,
        scripted(None) as model,
        running(Path(home), env | model.env | PATIENT) as rig,
    ):
        address, gathered = rig.upload(talk.past_chats(messages)), []

        def state() -> dict:
            return rig.client.get(address).raise_for_status().json()

        model.default = Together(chats, lambda: gathered.append(state()["state"]))
        wait_until(lambda: state()["done_bytes"] or state()["error"], "the import to begin")
        started = time.perf_counter()
        replies = _chat(rig, chats, turns)
        print(f"The chats took {time.perf_counter() - started:.0f} s.")
        print(f"By then {state()['counts']['imported'].get('messages', 0):,} messages were in.")
        while state()["state"] == "running":
            time.sleep(0.5)
        print(f"The import of {messages:,} ended after {time.perf_counter() - started:.0f} s.")

        faults = [reply.fault for reply in replies if reply.fault] + rig.faults()
        if not gathered:
            faults.append(f"there were never {chats} streams at once")
        elif gathered != ["running"]:
            faults.append("the import was over before all were streaming: raise --messages")
        if (ended := state())["state"] != "done":
            faults.append(f"the import is {ended['state']}: {ended['error']}")
        with rig.store.read() as db:
            tally = select(journal.c.origin, func.count()).group_by(journal.c.origin)
            stored = dict(db.execute(tally).all())
        if stored != (wanted := {"live": 2 * chats * turns, "imported": messages}):
            faults.append(f"the journal holds {stored}, not {wanted}")
        return faults


def _chat(rig: Rig, chats: int, turns: int) -> list[Streamed]:
    def chat(number: int) -> list[Streamed]:
        replies = []
        for text in islice(talk.messages(number), turns):
            replies.append(got := rig.say(text, f"chat {number}"))
            if not got.fault and not got.text.startswith(talk.reply_to(text)):
                got.fault = f"{text!r} was answered with {got.text!r}"
        return replies

    peaks, checks, cpu = (0, 0, 0), [], rig.cpu_seconds()
    with ThreadPoolExecutor(chats) as pool:
        talking = [pool.submit(chat, number) for number in range(chats)]
        while True:
            now = (rig.process.memory_info().rss, rig.process.num_threads(), rig.open_files())
            peaks = tuple(map(max, peaks, now))
            checks.append(rig.client.get("/health").raise_for_status().elapsed.total_seconds())
            if not wait(talking, 0.5).not_done:
                break
    replies = [reply for one in talking for reply in one.result()]
    print(f"{len(replies)} turns in {chats} chats, {rig.cpu_seconds() - cpu:.0f} s of CPU.")
    print(f"First token, p50 / p95: {percentiles([r.first_token for r in replies])} ms.")
    print(f"/health meanwhile: {percentiles(checks)} ms.")
    print(f"At most {peaks[0] / 1e6:.0f} MB, {peaks[1]} threads and {peaks[2]} open files.")
    return replies
