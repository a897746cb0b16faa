"""What Lyra needs from a database engine beyond portable SQL."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy
from sqlalchemy import Connection, Insert, Table
from sqlalchemy.exc import DBAPIError

from lyra.errors import NO_ROOM
from lyra.store.engines.peers import Peers

if TYPE_CHECKING:
    from lyra.store.engines.copies import Copies

ALWAYS_REWRITTEN_BYTES = 50_000_000
FULL = (
    "the disk is full, over its quota, or taking no writes. Free some space and try again; "
    "nothing stored is lost."
)
# SQLite reports a quota, and a full disk under its shared memory, as errors of writing.
_SQLITE_NO_ROOM = (
    "SQLITE_FULL",
    "SQLITE_IOERR_WRITE",
    "SQLITE_IOERR_SHMSIZE",
    "SQLITE_IOERR_SHMOPEN",
)
# The second is "read only", which a hosted PostgreSQL turns when its disk is nearly full.
_POSTGRES_NO_ROOM = ("53100", "25006")


def out_of_room(error: BaseException) -> bool:
    cause = error.orig if isinstance(error, DBAPIError) else error
    return (
        getattr(cause, "errno", None) in NO_ROOM
        or getattr(cause, "sqlite_errorname", None) in _SQLITE_NO_ROOM
        or getattr(cause, "sqlstate", None) in _POSTGRES_NO_ROOM
    )


class VectorSearch(ABC):
    """For a database that searches vectors itself. Searches give ids of items, nearest first."""

    exact_up_to = 4000  # so many vectors are compared as quickly as an index is searched

    @abstractmethod
    def exact(
        self, db: Connection, model: str, query: Sequence[float], ids: Sequence[int]
    ) -> list[int]:
        """Compare with each of these items."""

    @abstractmethod
    def approximate(
        self, db: Connection, account: int, model: str, query: Sequence[float]
    ) -> list[int]:
        """Search the whole account, through its index if it has one."""

    @abstractmethod
    def keep_indexes(self, model: str) -> None:
        """Build those that are missing and drop those of other models. It can take minutes."""

    @abstractmethod
    def interrupt(self) -> None:
        """Stop a build that another thread is waiting for."""


class Engine(ABC):
    pool: sqlalchemy.Engine
    description: str  # for people; holds no password
    peers = Peers()
    vectors: VectorSearch | None = None

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that commits on leaving, or rolls back on an error."""

    @abstractmethod
    def lock(self, db: Connection, name: str) -> None:
        """Keep other writers who ask for `name` waiting until this transaction ends."""

    @abstractmethod
    def insert_if_new(self, table: Table) -> Insert:
        """An insert that passes over rows which break a unique rule."""

    @abstractmethod
    def number_accounts_after(self, db: Connection, number: int) -> None:
        """No new account gets this id, or a lower one."""

    @abstractmethod
    def migration_lock(self) -> AbstractContextManager[object]: ...

    @abstractmethod
    def inspecting(self) -> AbstractContextManager[Connection]:
        """A connection that changes nothing, for a database that is not trusted yet."""

    @abstractmethod
    def migrating(self) -> AbstractContextManager[Connection]:
        """A transaction that also covers changes to the schema."""

    @abstractmethod
    def check(self, db: Connection, *, thorough: bool) -> None:
        """Raise `StoreError` if the database is damaged."""

    @abstractmethod
    def back_up(self, stem: Path) -> Path:
        """Write a consistent copy to `stem` plus a suffix, and return that path."""

    @abstractmethod
    def copies(self) -> "Copies":
        """What checks and restores such copies."""

    def snapshot(self) -> AbstractContextManager[Connection]:
        """A connection on which every query sees the same moment."""
        return self.reading()

    @abstractmethod
    def purge(self, *, thorough: bool) -> None:
        """Wipe the remains of deleted rows. Unless `thorough`, a large store is not rewritten."""

    @abstractmethod
    def term_counts(self, db: Connection, account: int, terms: Sequence[str]) -> dict[str, int]:
        """How many of the account's items hold each term. Absent terms are left out."""

    @abstractmethod
    def match(
        self, db: Connection, account: int, rarity: Mapping[str, float], limit: int
    ) -> list[int]:
        """Ids of the items that best match any of the terms, best first."""

    def prepare(self) -> None:  # noqa: B027
        """After migrations: add what the engine derives from the tables."""

    def explain(self, error: Exception) -> str:
        """The cause of a failure, without SQL or its parameters."""
        if out_of_room(error):
            return FULL
        cause = error.orig if isinstance(error, DBAPIError) else error
        return str(cause).strip().split("\n")[0] or type(cause).__name__
