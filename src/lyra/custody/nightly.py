"""The backup that is made each night, and how it is doing."""

import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection, delete, select

from lyra.clock import Clock, localize
from lyra.custody.backups import STAMP, back_up_in
from lyra.errors import StoreError
from lyra.memory.forgotten import key
from lyra.settings import Settings
from lyra.store import Store, schema, scratch
from lyra.store.accounts import Account
from lyra.store.work.jobs import Job, Jobs
from lyra.store.work.threads import to_the_end

JOB = "backup"
AT = time(3)
OVERDUE = timedelta(days=2)


@dataclass(frozen=True)
class Standing:
    state: Literal["ok", "waiting", "overdue", "failing"]
    at: datetime | None  # of the newest backup that is there
    age_seconds: int | None
    folder: Path
    error: str | None

    def in_words(self) -> str:
        if self.age_seconds is None:
            return f"None yet in {self.folder}. One is made each night."
        hours = self.age_seconds // 3600
        count, unit = (hours, "hour") if hours < 48 else (hours // 24, "day")
        age = f"{count} {unit}{'s' * (count != 1)}" if count else "under an hour"
        return f"The newest is {age} old, in {self.folder}."


class Nightly:
    def __init__(
        self, store: Store, jobs: Jobs, owner: Account, settings: Settings, clock: Clock
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._owner = owner
        self._folder, self._keep, self._tz = settings.backup_dir, settings.backup_keep, settings.tz
        self._clock = clock
        # Two Lyras may share a folder, and an empty one must not push out a lost one's backups.
        self._label = f"lyra-nightly-{key(owner, 'backups').hex()[:8]}"

    def resume(self) -> None:
        """A night that was missed is still waiting, and so runs now."""
        with self._store.write() as db:
            if self._folder:
                self._plan(db)
            else:
                db.execute(delete(schema.jobs).filter_by(kind=JOB))
        self._jobs.revive([JOB])

    async def run(self, job: Job) -> None:
        await to_the_end(self._back_up)  # the store must outlive the copy

    def standing(self) -> Standing | None:
        """None if switched off."""
        if not self._folder:
            return None
        j, now, made = schema.jobs.c, self._clock(), []
        with self._store.read() as db:
            error = db.scalar(select(j.error).where(j.kind == JOB, j.error.is_not(None)))
        with suppress(OSError):  # the job reports a folder that cannot be used
            made = [at for at, _ in self._made(self._folder) if at <= now]
        if not made:
            return Standing("failing" if error else "waiting", None, None, self._folder, error)
        age = now - made[0]
        state: Literal["ok", "overdue"] = "overdue" if age > OVERDUE else "ok"
        seconds = int(age.total_seconds())
        return Standing("failing" if error else state, made[0], seconds, self._folder, error)

    def _next_night(self) -> datetime:
        now = localize(self._clock(), self._tz)
        day = now.date() + timedelta(days=now.time() >= AT)
        return datetime.combine(day, AT, now.tzinfo)

    def _plan(self, db: Connection) -> None:
        self._jobs.add(db, self._owner.id, JOB, at=self._next_night())

    def _todays(self, folder: Path) -> Path | None:
        """A restored database holds this job as still to do, which must not push out a backup."""
        since, now = self._next_night() - timedelta(days=1), self._clock()
        with suppress(OSError):  # making one reports it
            return next((path for at, path in self._made(folder) if since <= at <= now), None)
        return None

    def _back_up(self) -> None:
        if not self._folder:
            return
        with self._store.write() as db:
            self._plan(db)  # first, so that the next night comes even if this one gives up
        new = self._todays(self._folder)
        new = new or back_up_in(self._store, self._folder, self._label, self._clock())
        try:
            older = [path for _, path in self._made(self._folder) if path != new]
            for path in older[self._keep - 1 :]:
                path.unlink(missing_ok=True)
            self._sweep(self._folder, new.stat().st_mtime - timedelta(days=1).total_seconds())
        except OSError as error:
            raise StoreError(f"Cannot delete {error.filename}: {error.strerror}.") from None

    def _made(self, folder: Path) -> list[tuple[datetime, Path]]:
        """This Lyra's nightly backups, the newest first."""
        found = []
        for path in folder.iterdir():
            if name := re.fullmatch(rf"{self._label}-(\w+)(-\d+)?\.(db|zip)", path.name):
                with suppress(ValueError):
                    found.append((datetime.strptime(name[1], STAMP).replace(tzinfo=UTC), path))
        return sorted(found, reverse=True)

    def _sweep(self, folder: Path, before: float) -> None:
        """What a process left when it was killed in the middle of a copy."""
        for path in folder.glob(f"{scratch.PREFIX}*"):
            with suppress(OSError):
                if path.stat().st_mtime < before:
                    shutil.rmtree(path)
