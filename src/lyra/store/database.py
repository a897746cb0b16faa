"""Opening the database, and transactions on it."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, event
from sqlalchemy.exc import DatabaseError, DBAPIError, OperationalError
from sqlalchemy.pool import ConnectionPoolEntry

from lyra.errors import DiskFull, StoreError
from lyra.store.engines.base import FULL, Engine, out_of_room
from lyra.store.folder import make_private
from lyra.store.migrations import migrate

log = logging.getLogger(__name__)
FILE_NAME = "lyra.db"


def engine_for(home: Path, url: str | None) -> Engine:
    if url:
        from lyra.store.engines.postgres import Postgres

        return Postgres(url)
    from lyra.store.engines.sqlite import SQLite

    return SQLite(home / FILE_NAME)


class Store:
    """Blocking; async code calls it in a thread."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.full = False  # the last write found no room
        self._closed = False
        event.listen(engine.pool, "checkin", self._given_back)

    @classmethod
    def open(cls, home: Path, url: str | None = None) -> Self:
        """The database at `url`, or else the file in `home`, created or upgraded as needed."""
        store = cls(engine_for(home, url))
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if warning := make_private(home):
                log.warning(warning)
            with store.explained():
                migrate(store.engine, home / "backups")
                store.engine.prepare()
        except BaseException as error:
            store.close()
            if isinstance(error, OSError) and out_of_room(error):
                raise DiskFull(f"Cannot write to {home}: {FULL}") from None
            if isinstance(error, OSError):
                raise StoreError(
                    f"Cannot use {home} as the data folder: {error.strerror}. "
                    "Set LYRA_HOME to a folder that you can write to."
                ) from None
            raise
        return store

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.explained(), self.engine.reading() as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        try:
            with self.explained(), self.engine.writing() as db:
                yield db
        except DiskFull:
            self.full = True
            raise
        self.full = False

    def lock_writers(self, db: Connection) -> None:
        """The lock that queueing a job takes. Writers share it, since a second could deadlock."""
        self.engine.lock(db, "jobs")

    def purge(self, *, thorough: bool) -> None:
        with self.explained():
            self.engine.purge(thorough=thorough)

    def close(self) -> None:
        self._closed = True
        self.engine.peers.close()
        self.engine.pool.dispose()

    def _given_back(self, _: object, entry: ConnectionPoolEntry) -> None:
        """The thread of a cancelled task may end after `close`."""
        if self._closed:
            entry.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the database's own troubles into advice. Mistakes in our SQL stay as they are."""
        try:
            yield
        except (DBAPIError, sqlite3.OperationalError) as error:
            ours = isinstance(error, DBAPIError) and not (
                isinstance(error, OperationalError)
                or type(error) is DatabaseError
                or out_of_room(error)
                or "permission denied" in str(error.orig)
            )
            if ours:
                raise
            raise (DiskFull if out_of_room(error) else StoreError)(
                f"{self.engine.description} cannot be used: {self.engine.explain(error)}"
            ) from error
