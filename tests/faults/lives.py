"""Lyras that live through a script until a SIGKILL, forked from one parent that is warmed up.

Run as a program, this is that parent. It reads one order a line, and answers with what the child
reported and how it ended.
"""

import asyncio
import gc
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import timedelta
from pathlib import Path
from unittest import mock

from sqlalchemy import Engine, event, select

from lyra.app import App
from lyra.errors import Conflict, NotFound
from lyra.library import records
from lyra.llm.embedders.minilm import MiniLM
from lyra.settings import load_settings
from lyra.store import Store, database, schema
from lyra.store.work.jobs import LEASE
from lyra.store.work.worker import Worker
from lyra.turn.context import Started
from lyra.turn.recording import PastMessage
from lyra.turn.request import Said, TurnRequest
from tests.faults.state import contents
from tests.support.clock import START, FakeClock
from tests.support.lyra import keep_awake

STEP = timedelta(minutes=37)  # no wait of Lyra's is a multiple of it, so seconds decide nothing
doing = ContextVar("doing", default="start")


@contextmanager
def forking():
    """Gives `live(**order)`, which returns the child's reports as (name, value) pairs."""
    with subprocess.Popen(
        [sys.executable, "-m", "tests.faults.lives"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as parent:

        def live(**order):
            print(json.dumps(order), file=parent.stdin, flush=True)
            reports = []
            while not reports or reports[-1][0] != "ended":
                reports.append(json.loads(parent.stdout.readline()))
            assert reports[-1][1] in (0, -signal.SIGKILL), reports[-2:]
            return reports

        try:
            yield live
        finally:
            os.killpg(parent.pid, signal.SIGKILL)


def report(name, value=None):
    os.write(1, json.dumps([name, value]).encode() + b"\n")


class Fuse:
    """Counts the moments around each write of some kinds of work, and kills at one of them."""

    def __init__(self):
        event.listen(Engine, "before_cursor_execute", self._statement)
        event.listen(Engine, "commit", lambda db: self.tick("COMMIT"))
        for name in ("write", "purge"):
            setattr(Store, name, getattr(self, f"_around_{name}")(getattr(Store, name)))

    def set(self, aim, moment=None, delay=0):
        """`aim` is how the work's name starts, or a list of those for the steps in turn."""
        self._aims = [aim] if isinstance(aim, str) else aim
        self._fatal, self._delay = moment, delay
        self.lit, self.moments, self.step = False, 0, 0

    def _statement(self, db, cursor, statement, *_):
        if not statement.lstrip().startswith(("SELECT", "WITH", "BEGIN", "PRAGMA")):
            self.tick(" ".join(statement.split()[:3]))

    def _around_write(self, write):
        @contextmanager
        def ticking(store):
            with write(store) as db:
                yield db
            self.tick("committed")

        return ticking

    def _around_purge(self, purge):
        def ticking(store, **options):
            for _ in range(5):  # it has few statements, but takes long
                self.tick("purge")
            purge(store, **options)

        return ticking

    def tick(self, where):
        work = doing.get()
        if not (self.lit and work.startswith(self._aims[self.step % len(self._aims)])):
            return
        self.moments += 1
        if self.moments == self._fatal:
            report("killed", [work, where])
            if self._delay:  # lands inside a statement, a commit or a rewrite of the file
                threading.Timer(self._delay, _die).start()
            else:
                _die()

    def burn_out(self):
        if self._fatal and self.moments >= self._fatal:
            threading.Event().wait()


def _die():
    os.kill(os.getpid(), signal.SIGKILL)


async def _labelled(worker, claim=Worker._claim):
    doing.set("claim")
    if job := await claim(worker):
        doing.set("import" if job.kind == "import" else f"job {job.kind}")
    return job


async def turn(app, text, session):
    def emit(progress):
        if isinstance(progress, Started):
            report("accepted", [session, text])

    await app.turns.run(app.owner, TurnRequest(Said("user", text), session, retry=True), emit)


async def save(app, session, *texts):
    past = [PastMessage(("user", "assistant")[n % 2], text) for n, text in enumerate(texts)]
    with suppress(Conflict):
        await asyncio.to_thread(app.recorder.session, app.owner, past, session_id=session)


async def import_file(app, path):
    record = app.library.begin(app.owner, app.library.new(path, "UTC", None, local_only=False))
    await asyncio.to_thread(app.library.importer.run, app.owner, record, Path(path))


async def import_upload(app, path):
    record = app.library.new(Path(path).name, "UTC", None, local_only=False, uploaded=True)
    app.library.upload_path("").mkdir(exist_ok=True)
    shutil.copyfile(path, app.library.upload_path(record.id))
    await asyncio.to_thread(app.library.begin, app.owner, record)


async def import_removal(app, path):
    with app.store.read() as db:
        known = records.where(db, app.owner)
    for record in (r for r in known if Path(r.name).name == Path(path).name):
        await asyncio.to_thread(app.library.remove, app.owner, record.id)


async def forget_word(app, word):
    await asyncio.to_thread(app.forgetting.forget, app.owner, word)


async def forget_session(app, session):
    with suppress(NotFound):
        await asyncio.to_thread(app.forgetting.delete_session, app.owner, session)


async def settle(app):
    """As `App.settle`, which wakes every worker each time and so costs more than the work."""
    j = schema.jobs.c
    due = select(j.kind).where((j.state == "running") | (j.run_at <= app.clock()))

    def pending():
        with app.store.read() as db:
            return set(db.scalars(due.where(j.state != "failed")))

    while kinds := await asyncio.to_thread(pending):
        for worker in app._work.workers:
            if kinds & {*worker._handlers}:
                worker.wake()
        await asyncio.sleep(0.02)


async def _live(fuse, env, script=(), first=0, acted=False, deaths=0, target=None):
    """Takes up `script` at step `first`, as a client that asks again for what went unanswered."""
    clock = FakeClock(START + first * STEP + deaths * (LEASE + timedelta(seconds=1)))
    doing.set("migration")
    fuse.lit = not script
    app = App(load_settings(env), clock=clock)
    if not script:
        report("done", [fuse.moments, None])
        fuse.burn_out()
        fuse.lit = False
    doing.set("start")
    keep_awake(app)
    fuse.lit, fuse.step = deaths > 0 and first >= (target or 0), first  # also kills a recovery
    async with app.running():
        await settle(app)
        fuse.burn_out()
        for number, (action, *arguments) in [*enumerate(script)][first:]:
            fuse.lit, fuse.step, before = number >= (target or 0), number, fuse.moments
            if number > first:
                clock.set(START + number * STEP)
                await settle(app)
            if number > first or not acted:
                doing.set(action)
                await globals()[action](app, *arguments)
                doing.set("start")
                report("acted", number)
            await settle(app)
            fuse.burn_out()
            with app.store.read() as db:
                report("done", [fuse.moments - before, contents(db)])


def _save_work():
    """Children inherit the embedder, and the SQL that has been compiled."""
    with mock.patch("os.cpu_count", return_value=1):  # its threads would not survive a fork
        embedder = MiniLM(load_settings(os.environ).cache)
        while embedder.status().state == "loading":
            embedder.at_hand()
    shared = database.engine_for(Path(), None)

    def engine_for(home, url, anew=database.engine_for):
        shared.path = home / database.FILE_NAME
        return anew(home, url) if url else shared

    database.engine_for = engine_for


def _obey(fuse, order):
    try:
        fuse.set(**order.pop("fuse"))
        asyncio.run(_live(fuse, **order))
    except BaseException:
        report("failed", traceback.format_exc())
        return 1
    return 0


def main():
    _save_work()
    Worker._claim, fuse = _labelled, Fuse()
    for order in map(json.loads, sys.stdin):
        if order.pop("spared", False):  # it runs here, and so warms up the others
            status = _obey(fuse, order)
            for thread in set(threading.enumerate()) - {threading.current_thread()}:
                thread.join()
            gc.collect()
            gc.freeze()
        elif child := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        else:
            os._exit(_obey(fuse, order))
        report("ended", status)


if __name__ == "__main__":
    main()
