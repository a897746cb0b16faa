"""Durable jobs. One may run twice, if its worker dies, so handlers must be safe to repeat."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    bindparam,
    delete,
    exists,
    func,
    select,
    update,
)

from lyra.clock import Clock
from lyra.store.database import Store
from lyra.store.ids import new_id
from lyra.store.schema import jobs
from lyra.store.work.events import announce, job_topic

LEASE = timedelta(seconds=15)  # short, and renewed while a job runs, so a crash costs little
MAX_ATTEMPTS = 8
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(hours=1)

# Built once: every worker asks twice a second, and building costs more than running.
_WORK = ("account_id", "kind", "key")
_twin = jobs.alias()
_TWIN_RUNNING = exists().where(
    _twin.c.state == "running",
    _twin.c.run_at > bindparam("now"),
    *(_twin.c[name] == jobs.c[name] for name in _WORK),
)
_DUE = (
    select(jobs)
    .where(jobs.c.state != "failed", jobs.c.run_at <= bindparam("now"), ~_TWIN_RUNNING)
    .where(jobs.c.kind.in_(bindparam("kinds", expanding=True)))
    .order_by(jobs.c.run_at, jobs.c.id)
    .limit(1)
)
_NEXT = _DUE.with_for_update(skip_locked=True, of=jobs)
_STILL_DUE = _DUE.where(jobs.c.id == bindparam("id"))
# Held to the commit, or the waiting twin could run and miss what the caller wrote.
_WAITING = (
    select(jobs.c.id)
    .where(*(jobs.c[name] == bindparam(name) for name in (*_WORK, "state")))
    .with_for_update()
)


@dataclass(frozen=True)
class Job:
    id: int
    account_id: int
    kind: str
    key: str
    attempts: int
    lease: str


@dataclass(frozen=True)
class Trouble:
    """A job whose last attempt failed. Unless `failed`, it will be tried again."""

    kind: str
    attempts: int
    error: str
    failed: bool


class Jobs:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._new = store.engine.insert_if_new(jobs).returning(jobs.c.id)

    def add(
        self, db: Connection, account_id: int, kind: str, key: str = "", at: datetime | None = None
    ) -> None:
        """Queue a job in the caller's transaction, unless the same one is waiting already."""
        work = {"account_id": account_id, "kind": kind, "key": key, "state": "waiting"}
        now = self._clock()
        new = work | {"run_at": at or now, "attempts": 0}
        self.lock(db)
        while not db.scalar(_WAITING, work) and not db.scalar(self._new, new):
            pass  # a twin that has just been claimed was in the way
        if at is None or at <= now:
            announce(db, job_topic(kind))

    def lock(self, db: Connection) -> None:
        """For a writer that reads first and queues later: another lock could deadlock with this."""
        self._store.lock_writers(db)

    def hold(self, db: Connection, account_id: int, kind: str) -> None:
        """None of these starts before the caller commits. `lock` does not stop a claim."""
        self.lock(db)
        these = select(jobs.c.id).filter_by(account_id=account_id, kind=kind)
        # Not failed ones: `finish` deletes those last, and the two would wait for each other.
        db.execute(these.where(jobs.c.state != "failed").with_for_update())

    def move(
        self, db: Connection, account_id: int, kind: str, key: str, at: datetime | None
    ) -> None:
        """Give a waiting job another time. With None, it no longer waits."""
        self.lock(db)
        this = delete(jobs).filter_by(account_id=account_id, kind=kind, key=key)
        db.execute(this.where(jobs.c.state != "running"))
        if at:
            self.add(db, account_id, kind, key, at)

    def claim(self, kinds: Collection[str]) -> Job | None:
        """Lease the job that has waited longest; also one whose worker has gone silent."""
        asked = {"now": self._clock(), "kinds": list(kinds)}
        with self._store.read() as db:
            if db.execute(_DUE, asked).first() is None:  # an idle worker takes no write lock
                return None
        while True:
            with self._store.write() as db:
                row = db.execute(_NEXT, asked).first()
                if row is None:
                    return None
                # A silent worker's job and its waiting twin are two rows, and only one may start.
                self._store.engine.lock(db, f"job {row.account_id} {row.kind} {row.key}")
                if db.execute(_STILL_DUE, asked | {"id": row.id}).first() is None:
                    continue
                this = update(jobs).where(jobs.c.id == row.id)
                if row.attempts >= MAX_ATTEMPTS:
                    db.execute(this.values(state="failed", error="Lyra stopped while it ran"))
                    continue
                job = Job(row.id, row.account_id, row.kind, row.key, row.attempts + 1, new_id())
                ends = self._clock() + LEASE
                db.execute(
                    this.values(
                        state="running", attempts=job.attempts, lease=job.lease, run_at=ends
                    )
                )
                return job

    def renew(self, job: Job) -> None:
        with self._store.write() as db:
            db.execute(update(jobs).where(_held(job)).values(run_at=self._clock() + LEASE))

    def finish(self, job: Job) -> None:
        with self._store.write() as db:
            if db.execute(delete(jobs).where(_held(job))).rowcount:
                db.execute(delete(jobs).where(_same_work(job), jobs.c.state == "failed"))

    def postpone(self, job: Job, delay: timedelta) -> None:
        """Give the job back without counting the attempt."""
        self._release(job, "waiting", attempts=job.attempts - 1, delay=delay, error=None)

    def fail(self, job: Job, error: str) -> None:
        state = "failed" if job.attempts >= MAX_ATTEMPTS else "waiting"
        delay = min(FIRST_RETRY * 3 ** (job.attempts - 1), LONGEST_RETRY)
        self._release(job, state, attempts=job.attempts, delay=delay, error=error)

    def hasten(self, kinds: Collection[str]) -> None:
        """Let jobs of these kinds run now, failed ones too: the cause may have been mended."""
        self.revive(kinds)
        with self._store.write() as db:
            self.lock(db)
            waiting = update(jobs).where(jobs.c.state == "waiting", jobs.c.kind.in_(kinds))
            db.execute(waiting.values(run_at=self._clock()))

    def revive(self, kinds: Collection[str]) -> None:
        with self._store.write() as db:
            self.lock(db)
            failed = delete(jobs).where(jobs.c.state == "failed", jobs.c.kind.in_(kinds))
            for work in db.execute(
                failed.returning(jobs.c.account_id, jobs.c.kind, jobs.c.key)
            ).all():
                self.add(db, *work)

    def retry(self, account_id: int) -> None:
        """Let what has failed run now. Other jobs, such as reminders, keep their times."""
        troubled = and_(jobs.c.account_id == account_id, jobs.c.error.is_not(None))
        with self._store.write() as db:
            self.lock(db)
            gone = delete(jobs).where(troubled, jobs.c.state != "running")
            for kind, key in db.execute(gone.returning(jobs.c.kind, jobs.c.key)).all():
                self.add(db, account_id, kind, key)

    def counts(self) -> dict[str, int]:
        """`pending` is what is running or could run now; `retrying` has failed at least once."""
        waiting = jobs.c.state == "waiting"
        due = and_(waiting, jobs.c.run_at <= self._clock())
        tally = select(
            func.min(jobs.c.run_at).filter(waiting),
            func.count().filter(due | (jobs.c.state == "running")),
            func.count().filter(jobs.c.state == "failed"),
            func.count().filter(jobs.c.state != "failed", jobs.c.error.is_not(None)),
        )
        with self._store.read() as db:
            first, pending, failed, retrying = db.execute(tally).one()
        # A job may have been queued, or handed on between two batches, since the clock was read.
        pending = pending or int(bool(first and first <= self._clock()))
        return {"pending": pending, "failed": failed} | ({"retrying": retrying} if retrying else {})

    def troubles(self, account_id: int) -> list[Trouble]:
        found = (
            select(jobs.c.kind, jobs.c.attempts, jobs.c.error, jobs.c.state == "failed")
            .where(jobs.c.account_id == account_id, jobs.c.error.is_not(None))
            .order_by(jobs.c.id.desc())
            .limit(100)
        )
        with self._store.read() as db:
            return [Trouble(*row) for row in db.execute(found)]

    def _release(
        self, job: Job, state: str, *, attempts: int, delay: timedelta, error: str | None
    ) -> None:
        with self._store.write() as db:
            self.lock(db)
            if not db.scalar(select(jobs.c.id).where(_held(job)).with_for_update()):
                return
            # A twin queued meanwhile is the same work, and must not dodge the back-off.
            db.execute(delete(jobs).where(_same_work(job), jobs.c.state == state))
            db.execute(
                update(jobs)
                .where(_held(job))
                .values(
                    state=state,
                    attempts=attempts,
                    run_at=self._clock() + delay,
                    lease=None,
                    error=error,
                )
            )
            if not delay:
                announce(db, job_topic(job.kind))


def _held(job: Job) -> ColumnElement[bool]:
    """False once another worker has taken the job over."""
    return and_(jobs.c.id == job.id, jobs.c.lease == job.lease)


def _same_work(job: Job) -> ColumnElement[bool]:
    return and_(jobs.c.account_id == job.account_id, jobs.c.kind == job.kind, jobs.c.key == job.key)
