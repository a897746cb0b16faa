"""A backup of SQLite is a database file."""

import shutil
from contextlib import closing
from pathlib import Path

from sqlalchemy import inspect
from sqlalchemy.exc import DBAPIError

from lyra.errors import StoreError
from lyra.store.engines.copies import Copies, damaged
from lyra.store.engines.sqlite import SQLite
from lyra.store.migrations import migrate
from lyra.store.schema import metadata
from lyra.store.scratch import publish, scratch


class SQLiteCopies(Copies):
    suffix, magic = ".db", b"SQLite format 3\0"

    def __init__(self, engine: SQLite) -> None:
        self._engine = engine
        self._wal = Path(f"{engine.path}-wal")

    def verify(self, backup: Path) -> str:
        if (wal := Path(f"{backup}-wal")).exists() and wal.stat().st_size:
            raise damaged(backup, f"part of it is in {wal.name}. Copy it with `lyra backup`")
        try:
            with SQLite(backup.absolute()).inspecting() as db:
                if db.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one() != "ok":
                    raise damaged(backup, "it fails SQLite's integrity check")
                if db.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise damaged(backup, "rows are missing that others point at")
                if revision := db.exec_driver_sql("SELECT * FROM lyra_version").scalar():
                    return str(revision)
        except DBAPIError as error:
            raise damaged(backup, str(error.orig)) from None
        raise damaged(backup, "it names no format")

    def restore(self, backup: Path, revision: str) -> None:
        live = self._engine.path
        with scratch(live.parent) as folder:
            new = SQLite(folder / live.name)
            new.path.touch(mode=0o600)
            shutil.copyfile(backup, new.path)
            try:
                migrate(new, folder)
                if lacking := set(metadata.tables) - set(inspect(new.pool).get_table_names()):
                    raise damaged(backup, f"it lacks the table {min(lacking)}")
            finally:
                new.pool.dispose()
            with self._engine.migration_lock():
                self._engine.pool.dispose()
                # Only a damaged database leaves these, and SQLite would apply them to the new one.
                for side in (self._wal, Path(f"{live}-shm")):
                    side.unlink(missing_ok=True)
                publish(new.path, live.resolve() if live.is_symlink() else live)

    def salvage(self, stem: Path) -> Path:
        for source, ending in ((self._engine.path, ".db"), (self._wal, ".db-wal")):
            if source.exists():
                stem.with_suffix(ending).touch(mode=0o600)
                shutil.copyfile(source, stem.with_suffix(ending))
        return stem.with_suffix(".db")

    def used_elsewhere(self) -> bool:
        """The last connection to close takes the log away."""
        if not self._wal.exists():
            return False
        try:
            with self._engine.inspecting() as db:
                self._engine.check(db, thorough=True)
            with closing(self._engine.pool.connect()) as db:
                db.exec_driver_sql("SELECT count(*) FROM sqlite_master").all()
        except (DBAPIError, StoreError):
            return False
        finally:
            self._engine.pool.dispose()
        return self._wal.exists()
