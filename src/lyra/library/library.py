"""Starting, resuming and removing imports."""

import asyncio
import logging
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Connection, delete, select

from lyra.clock import Clock
from lyra.errors import InvalidInput, NotFound, StoreError
from lyra.library import records
from lyra.library.extracting import Extracting
from lyra.library.importer import Importer
from lyra.library.records import Import
from lyra.library.storing.documents import remove_passages
from lyra.memory.facts import Facts
from lyra.settings import Settings
from lyra.store import Store, accounts, new_id, traces
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.schema import imports, passages, sources, statements
from lyra.store.work.jobs import Job, Jobs

log = logging.getLogger(__name__)
JOB, SWEEP_JOB = "import", "sweep uploads"
ABANDONED = timedelta(minutes=10)  # an upload that has not grown for so long will never end
MAX_CATEGORY = 200
# Removes sessions with all that was made from them, in a way that lets them be imported again.
Discard = Callable[[Account, Collection[str]], None]


class Library:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        importer: Importer,
        facts: Facts,
        discard: Discard,
        settings: Settings,
        clock: Clock,
    ) -> None:
        self._store = store
        self._jobs = jobs
        self.importer = importer
        self.extracting = Extracting(store, jobs, settings, clock)
        self._facts = facts
        self._discard = discard
        self.settings = settings
        self._clock = clock

    def clouds(self) -> list[str]:
        """The cloud backends that could be shown imported text."""
        settings = self.settings
        used = {
            settings.embed_backend,
            *(name for chain in settings.roles.values() for name in chain),
        }
        return [
            name
            for name, backend in settings.backends.items()
            if name in used and not backend.local
        ]

    def upload_path(self, import_id: str) -> Path:
        return self.settings.home / "uploads" / import_id

    def new(
        self, name: str, tz: str, category: str | None, *, local_only: bool, uploaded: bool = False
    ) -> Import:
        if category is not None and not 0 < len(category := category.strip()) <= MAX_CATEGORY:
            raise InvalidInput(f"A category has 1 to {MAX_CATEGORY} characters.")
        return Import(
            new_id(), name, uploaded, category, local_only, tz, self._clock(), self._clock()
        )

    def begin(self, account: Account, record: Import) -> Import:
        """The record to run: this one, or an unfinished one of the same path and choices."""
        i = imports.c
        same = (
            i.name == record.name,
            i.category == record.category,
            i.local_only == record.local_only,
        )
        with self._store.write() as db:
            if record.uploaded:
                self._jobs.add(db, account.id, JOB, record.id)
            elif unfinished := records.where(db, account, *same, i.state == "running", ~i.uploaded):
                return unfinished[0]
            records.add(db, account, record)
        return record

    async def run_upload(self, job: Job) -> None:
        stop, path = threading.Event(), self.upload_path(job.key)

        def work() -> None:
            with suppress(NotFound):
                with self._store.read() as db:
                    account = accounts.get(db, job.account_id)
                    record = records.get(db, account, job.key)
                if record.state == "running":
                    self._run_to_an_end(account, record, stop)
                if record.state == "running":
                    return
            path.unlink(missing_ok=True)

        running = asyncio.ensure_future(asyncio.to_thread(work))
        try:
            await asyncio.shield(running)
        finally:
            stop.set()
            await asyncio.wait([running])  # the store must outlive its last batch

    def _run_to_an_end(self, account: Account, record: Import, stop: threading.Event) -> None:
        try:
            self.importer.run(account, record, self.upload_path(record.id), stop=stop)
        except (NotFound, StoreError):  # it was removed, or the job is tried again
            raise
        except Exception as error:  # it would break in the same place each time
            log.exception("An import failed")
            record.state, record.error = "failed", f"Internal error ({type(error).__name__})."
            with self._store.write() as db:
                records.save(db, record)

    def uploads_of(self, account: Account) -> list[Path]:
        with self._store.read() as db:
            ids = db.scalars(select(imports.c.id).filter_by(account_id=account.id)).all()
        return [*map(self.upload_path, ids)]

    def has_uploads(self) -> bool:
        return any(self.upload_path("").glob("*"))

    async def sweep(self, job: Job) -> timedelta | None:
        """Delete the uploads that a crash left. Another process may still be receiving one."""

        def work() -> bool:
            paths, young = list(self.upload_path("").glob("*")), False
            with self._store.read() as db:
                wanted = set(db.scalars(select(imports.c.id).filter_by(state="running")))
            for path in (path for path in paths if path.name not in wanted):
                with suppress(FileNotFoundError):
                    if path.stat().st_mtime > (self._clock() - ABANDONED).timestamp():
                        young = True
                    elif path.is_file():
                        path.unlink()
            return young

        return ABANDONED if await asyncio.to_thread(work) else None

    def contents(self, account: Account, import_id: str) -> tuple[list[str], set[str]]:
        """The ids of its chats, and those of its passages and facts."""
        its = sources.c.import_id == import_id
        with self._store.read() as db:
            records.get(db, account, import_id)
            chats = [id_ for id_ in db.scalars(select(sources.c.session_id).where(its)) if id_]
            others = set(db.scalars(select(passages.c.id).join(sources).where(its)))
            others.update(db.scalars(select(statements.c.fact_id).filter_by(import_id=import_id)))
        return chats, others

    def remove(self, account: Account, import_id: str) -> None:
        """With its chats and documents, and all that was made from them."""
        its = sources.c.import_id == import_id
        chats = select(sources.c.session_id).where(its, sources.c.session_id.is_not(None))
        # The import may be running, so it goes only in a transaction that finds no chat left.
        while True:
            with self._store.write() as db:
                self._jobs.lock(db)
                records.get(db, account, import_id)
                if not (left := db.scalars(chats).all()):
                    ids = db.scalars(select(passages.c.id).join(sources).where(its)).all()
                    remove_passages(db, account, ids)
                    self._remove_memories(db, account, import_id)
                    db.execute(delete(imports).filter_by(id=import_id))
                    break
            self._discard(account, left)
        self._store.purge(thorough=False)
        with suppress(PermissionError):  # Windows, while the job reads it; the job then deletes it
            self.upload_path(import_id).unlink(missing_ok=True)

    def _remove_memories(self, db: Connection, account: Account, import_id: str) -> None:
        said = select(statements.c.id, statements.c.fact_id).filter_by(import_id=import_id)
        fact_of = {row.id: row.fact_id for row in db.execute(said)}
        for some in batches(fact_of):
            traces.drop_prompts_quoting(db, [fact_of[id_] for id_ in some])
            self._facts.unsay(db, account, some)
