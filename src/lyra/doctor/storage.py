"""Checks of the data folder and the database. They create nothing and upgrade nothing."""

import os
import shlex
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from lyra.clock import system_clock
from lyra.doctor import backups
from lyra.doctor.finding import Finding
from lyra.errors import StoreError
from lyra.settings import Settings
from lyra.settings.database import check_database_host
from lyra.store import Store, schema
from lyra.store.database import FILE_NAME, engine_for
from lyra.store.engines.base import Engine
from lyra.store.migrations import revision_of, revisions
from lyra.store.work.jobs import Jobs

LEAST_FREE_BYTES = 100_000_000


def folder(home: Path) -> Iterator[Finding]:
    nearest = next(path for path in (home, *home.parents) if path.exists())
    files = [path for path in (home / FILE_NAME, home / ".env") if path.exists()]
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        mend = "Set LYRA_HOME to a folder that you can write to."
        yield Finding("failed", "folder", f"{nearest} is not a writable folder.", mend)
        return
    if (file := home / FILE_NAME) in files and not os.access(file, os.W_OK):
        mend = "Run Lyra as its owner, or change its owner."
        yield Finding("failed", "folder", f"{file} cannot be written to.", mend)
    free = shutil.disk_usage(nearest).free
    detail = f"{home}, {free / 1e9:.2f} GB free"
    if free < LEAST_FREE_BYTES:
        yield Finding("failed", "folder", detail, "Free some space, or move LYRA_HOME.")
    else:
        yield Finding("ok", "folder", detail)
    # Windows keeps its permissions elsewhere than in these bits.
    readable = [path.name for path in files if path.stat().st_mode & 0o044]
    if os.name == "posix" and readable and home.stat().st_mode & 0o011:
        detail = f"Other users of this machine can read {' and '.join(readable)}."
        yield Finding("note", "folder", detail, f"chmod 700 {shlex.quote(str(home))}")


def database(settings: Settings) -> Iterator[Finding]:
    check_database_host(settings.database_url)
    engine = engine_for(settings.home, settings.database_url)
    with closing(Store(engine)) as store:
        try:
            found = _intact_format(engine, sqlite=not settings.database_url)
        except DBAPIError as error:
            mend = "Check that PostgreSQL runs, and LYRA_DATABASE_URL or the POSTGRES_ variables."
            detail = f"{engine.description} cannot be used: {engine.explain(error)}"
            yield Finding("failed", "store", detail, mend if settings.database_url else "")
            return
        known, where = revisions(), engine.description
        if found is None:
            yield Finding("ok", "store", f"{where} will be set up at the first start")
        elif found not in known:
            detail = f"{where} was written by a newer Lyra (format {found})."
            mend = f"Upgrade Lyra, or go back to a copy in {settings.home / 'backups'}."
            yield Finding("failed", "store", detail, mend)
        elif found != known[-1]:
            yield Finding("note", "store", f"{where} will be saved and upgraded at the next start.")
        else:
            yield Finding("ok", "store", f"{where}, format {found}")
            yield from backups.nightly(store, settings)
            yield from _jobs(store)


def _intact_format(engine: Engine, *, sqlite: bool) -> str | None:
    with engine.inspecting() as db:
        found = revision_of(db, engine.description)
        engine.check(db, thorough=True)
        # Start-up's quicker check does not compare the indexes with their tables.
        if sqlite and db.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one() != "ok":
            raise StoreError(
                f"{engine.description} has a damaged index. Stop Lyra, keep a copy of the file, "
                "and run REINDEX on it with the sqlite3 tool, or put a backup in its place."
            )
        return found


def _jobs(store: Store) -> Iterator[Finding]:
    with store.read() as db:
        accounts = list(db.scalars(select(schema.accounts.c.id)))
    jobs = Jobs(store, system_clock)
    troubles = Counter((t.kind, t.error, t.failed) for a in accounts for t in jobs.troubles(a))
    for (kind, error, failed), count in troubles.items():
        if failed:
            mend = "Mend that cause. This clears when the same work next succeeds."
            yield Finding("failed", "jobs", f"{count} {kind} gave up: {error}", mend)
        else:
            yield Finding("note", "jobs", f"{count} {kind} will be tried again: {error}")
    if not troubles:
        yield Finding("ok", "jobs", "none has failed")
