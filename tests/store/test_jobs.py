import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import text

from lyra.errors import LyraError, StoreError
from lyra.store.work.events import Events
from lyra.store.work.jobs import LEASE, MAX_ATTEMPTS, Jobs
from lyra.store.work.worker import Worker

postgres_only = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


@pytest.fixture
def jobs(store, clock):
    return Jobs(store, clock)


@pytest.fixture
def events(store):
    events = Events(store)
    yield events
    events.close()


@pytest.fixture
def add(store, jobs, me):
    def add(key="", **options):
        with store.write() as db:
            jobs.add(db, me.id, "work", key, **options)

    return add


def test_a_job_lands_only_with_its_transaction(store, jobs, me):
    with pytest.raises(ZeroDivisionError), store.write() as db:
        jobs.add(db, me.id, "work")
        raise ZeroDivisionError
    assert jobs.counts()["pending"] == 0


def test_the_same_work_waits_once_and_never_runs_twice_at_a_time(jobs, add):
    add()
    add()
    first = jobs.claim(["work"])
    add()
    assert jobs.counts()["pending"] == 2
    assert jobs.claim(["work"]) is None
    jobs.finish(first)
    assert jobs.claim(["work"]).id != first.id


def test_a_later_job_is_not_pending_until_its_time(jobs, add, clock):
    add(at=clock() + timedelta(hours=1))
    assert (jobs.counts()["pending"], jobs.claim(["work"])) == (0, None)
    clock.advance(hours=1)
    assert jobs.counts()["pending"] == 1


def test_a_job_handed_on_while_jobs_are_counted_is_still_pending(store, add, clock):
    add()
    readings = iter([clock() - timedelta(milliseconds=1), clock()])
    assert Jobs(store, lambda: next(readings)).counts()["pending"] == 1


def test_a_dead_workers_job_is_taken_over_and_its_late_word_ignored(jobs, add, clock):
    add()
    lost = jobs.claim(["work"])
    clock.advance(seconds=LEASE.total_seconds() - 1)
    jobs.renew(lost)
    clock.advance(seconds=2)
    assert jobs.claim(["work"]) is None
    clock.advance(seconds=LEASE.total_seconds())
    taken = jobs.claim(["work"])
    jobs.finish(lost)
    assert (taken.id, taken.attempts, jobs.counts()["pending"]) == (lost.id, 2, 1)


def test_failures_back_off_and_end_in_a_visible_state(jobs, add, clock, me):
    add()
    waits = []
    for _ in range(MAX_ATTEMPTS):
        began = clock()
        while (job := jobs.claim(["work"])) is None:
            clock.advance(seconds=max(5, (clock() - began).total_seconds() / 2))
        waits.append(clock() - began)
        jobs.fail(job, "the model is down")
    assert waits == sorted(waits) and waits[-1] >= timedelta(hours=1)
    assert jobs.counts() == {"pending": 0, "failed": 1}
    assert [(t.error, t.failed) for t in jobs.troubles(me.id)] == [("the model is down", True)]
    add()
    jobs.finish(jobs.claim(["work"]))
    assert jobs.counts()["failed"] == 0


def test_a_job_that_keeps_killing_its_worker_fails(jobs, add, clock):
    add()
    for _ in range(MAX_ATTEMPTS):
        assert jobs.claim(["work"])
        clock.advance(minutes=1)
    assert jobs.claim(["work"]) is None
    assert jobs.counts()["failed"] == 1


def test_workers_share_out_jobs_without_overlap(jobs, add):
    for key in range(30):
        add(str(key))
    with ThreadPoolExecutor(6) as pool:
        claimed = list(pool.map(lambda _: jobs.claim(["work"]), range(40)))
    assert sorted(int(job.key) for job in claimed if job) == list(range(30))


def test_a_silent_workers_job_and_its_twin_do_not_both_start(jobs, add, clock):
    for key in range(20):
        add(str(key))
        jobs.claim(["work"])
        add(str(key))
    clock.advance(minutes=1)
    with ThreadPoolExecutor(6) as pool:
        claimed = list(pool.map(lambda _: jobs.claim(["work"]), range(60)))
    assert sorted(int(job.key) for job in claimed if job) == list(range(20))


@postgres_only
def test_a_claim_passes_over_what_an_open_transaction_holds(store, jobs, add, me):
    for key in "abc":
        add(key)
    with store.write() as db:
        jobs.add(db, me.id, "work", "a")  # its twin must wait to see what this one writes
        assert jobs.claim(["work"]).key == "b"
        jobs.hold(db, me.id, "work")
        assert jobs.claim(["work"]) is None
    assert [jobs.claim(["work"]).key for _ in "ac"] == ["a", "c"]


@postgres_only
@pytest.mark.anyio
async def test_a_queued_job_wakes_a_worker_also_after_a_lost_connection(
    store, jobs, add, events, monkeypatch
):
    monkeypatch.setattr("lyra.store.work.worker.POLL_SECONDS", 3600)
    ran, idle, listening = asyncio.Queue(), asyncio.Event(), asyncio.Event()

    class Watched(Worker):
        async def run_one(self):
            if not (found := await super().run_one()) and not self._woken.is_set():
                idle.set()
            return found

    async def wakes_for(key):
        await listening.wait()
        await idle.wait()
        idle.clear()
        add(key)
        assert (await ran.get()).key == key

    async def handler(job):
        idle.clear()
        ran.put_nowait(job)

    with events.watching([], listening):
        events.start()
        task = asyncio.create_task(Watched(jobs, {"work": handler}).run(events))
        async with asyncio.timeout(120):
            await wakes_for("first")
            listening.clear()
            with store.read() as db:
                listener = "application_name = 'lyra events' AND datname = current_database()"
                db.execute(
                    text(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {listener}")
                )
            await wakes_for("second")
    task.cancel()
    await asyncio.wait([task])


@pytest.mark.anyio
async def test_the_worker_reports_causes_but_not_what_a_bug_may_quote(jobs, add, me):
    async def handler(job):
        raise LyraError("no route") if job.key == "a" else KeyError("private words")

    add("a")
    add("b")
    worker = Worker(jobs, {"work": handler})
    assert [await worker.run_one() for _ in range(3)] == [True, True, False]
    assert {t.error for t in jobs.troubles(me.id)} == {"no route", "internal error (KeyError)"}


@pytest.mark.anyio
async def test_a_stopped_worker_hands_its_job_back(jobs, add, events):
    running = asyncio.Event()

    async def handler(job):
        running.set()
        await asyncio.Event().wait()

    add()
    task = asyncio.create_task(Worker(jobs, {"work": handler}).run(events))
    await running.wait()
    task.cancel()
    await asyncio.wait([task])
    assert jobs.claim(["work"]).attempts == 1


@pytest.mark.anyio
async def test_a_worker_stops_also_when_its_job_cannot_be_handed_back(
    jobs, add, events, monkeypatch
):
    running = asyncio.Event()

    async def handler(job):
        running.set()
        await asyncio.Event().wait()

    def gone(*_):
        raise StoreError("the database has gone")

    add()
    task = asyncio.create_task(Worker(jobs, {"work": handler}).run(events))
    await running.wait()
    monkeypatch.setattr(jobs, "postpone", gone)
    task.cancel()
    await asyncio.wait([task], timeout=30)
    assert task.cancelled()


@pytest.mark.anyio
async def test_a_worker_that_is_stopped_while_it_claims_hands_the_job_back(
    jobs, add, events, monkeypatch
):
    claimed, go_on, claim = threading.Event(), threading.Event(), jobs.claim

    def slowly(kinds):
        job = claim(kinds)
        claimed.set()
        go_on.wait(30)
        return job

    add()
    monkeypatch.setattr(jobs, "claim", slowly)
    task = asyncio.create_task(Worker(jobs, {"work": asyncio.sleep}).run(events))
    await asyncio.to_thread(claimed.wait, 30)
    task.cancel()
    go_on.set()
    await asyncio.wait([task])
    assert claim(["work"]).attempts == 1
