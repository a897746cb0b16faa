"""SQLite in WAL mode: one file, the default."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from filelock import FileLock
from sqlalchemy import (
    Connection,
    Insert,
    NullPool,
    QueuePool,
    Table,
    bindparam,
    create_engine,
    text,
)
from sqlalchemy.dialects.sqlite import insert

from lyra.errors import StoreError
from lyra.store.engines.base import ALWAYS_REWRITTEN_BYTES, Engine
from lyra.store.engines.copies import Copies

OLDEST = (3, 35)  # for RETURNING
BUSY_SECONDS = 30
# Reading a larger file whole would slow every start, so it is checked only before an upgrade.
ALWAYS_CHECKED_BYTES = 200_000_000
CHECKPOINT_MS = 5000  # writers queue behind it
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_COUNTS = text("SELECT term, doc FROM items_text_terms WHERE term IN :terms").bindparams(
    bindparam("terms", expanding=True)
)
_MATCH = text("SELECT rowid FROM items_text WHERE items_text MATCH :any ORDER BY rank LIMIT :limit")


class SQLite(Engine):
    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < OLDEST:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Lyra needs "
                f"{OLDEST[0]}.{OLDEST[1]}. Use a Python that has it, such as uv's own."
            )
        self.path = path
        self.description = str(path)
        # Threads queue here; SQLite's own wait is a sleep and retry that can starve one.
        self._writer = threading.Lock()
        self.pool = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            pool_size=4,
            pool_use_lifo=True,
            max_overflow=-1,
            hide_parameters=True,
        )

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.path.touch(mode=0o600)
        # The driver's own transactions leave out DDL, so ours begin explicitly.
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.pool.connect() as db:
            db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._writer, self.pool.begin() as db:
            db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db

    def lock(self, db: Connection, name: str) -> None:
        """There is one writer at a time already."""

    def insert_if_new(self, table: Table) -> Insert:
        return insert(table).on_conflict_do_nothing()

    def number_accounts_after(self, db: Connection, number: int) -> None:
        db.exec_driver_sql(
            "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'accounts'", (number,)
        )

    def migration_lock(self) -> FileLock:
        return FileLock(self.path.with_name(f"{self.path.name}.lock"), mode=0o600)

    @contextmanager
    def inspecting(self) -> Iterator[Connection]:
        # Without a WAL nobody has the file open, and `immutable` leaves no side files behind.
        in_use = self.path.with_name(f"{self.path.name}-wal").exists()
        mode = "mode=ro" if in_use else "immutable=1"
        uri = f"{file_uri(self.path)}?{mode}" if self.path.exists() else ":memory:"
        viewer = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS),
            poolclass=NullPool,
        )
        with viewer.connect() as db:
            yield db

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self.pool.connect() as db:
            # With foreign keys on, rebuilding a table would silently delete its child rows.
            db.exec_driver_sql("PRAGMA foreign_keys=OFF")
            try:
                db.exec_driver_sql("BEGIN IMMEDIATE")
                yield db
                if db.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise StoreError("rows would have lost what they point at")
                _describe_indexes(db)
                db.commit()
            finally:
                db.rollback()
                db.exec_driver_sql("PRAGMA foreign_keys=ON")

    def check(self, db: Connection, *, thorough: bool) -> None:
        if not self.path.exists():
            return
        if thorough or self.path.stat().st_size <= ALWAYS_CHECKED_BYTES:
            verdict = db.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
            if verdict != "ok":
                raise StoreError(f"{self.path} cannot be used: {self._damage()}")

    def back_up(self, stem: Path) -> Path:
        target, partial = stem.with_suffix(".db"), stem.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(self._connect()) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
        return partial.replace(target)

    def copies(self) -> Copies:
        from lyra.store.engines.sqlite_copies import SQLiteCopies

        return SQLiteCopies(self)

    def purge(self, *, thorough: bool) -> None:
        with self._writer, closing(self._connect()) as db:
            # The text index only notes a deletion, and keeps the term until its parts are merged.
            db.execute("INSERT INTO items_text (items_text) VALUES ('optimize')")
            # secure_delete misses the copies that a row left behind when it moved between pages.
            if thorough or self.path.stat().st_size <= ALWAYS_REWRITTEN_BYTES:
                db.execute("VACUUM")
            db.execute(f"PRAGMA busy_timeout={CHECKPOINT_MS}")
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StoreError(f"Another program is reading {self.path}.")

    def term_counts(self, db: Connection, account: int, terms: Sequence[str]) -> dict[str, int]:
        rows = db.execute(_COUNTS, {"terms": [f"{account}_{term}" for term in terms]})
        return {term.partition("_")[2]: count for term, count in rows}

    def match(
        self, db: Connection, account: int, rarity: Mapping[str, float], limit: int
    ) -> list[int]:
        quoted = ('"{}_{}"'.format(account, term.replace('"', '""')) for term in rarity)
        return list(db.scalars(_MATCH, {"any": " OR ".join(quoted), "limit": limit}))

    def explain(self, error: Exception) -> str:
        cause = super().explain(error)
        if "malformed" in cause or "not a database" in cause:
            return self._damage()
        return cause

    def _damage(self) -> str:
        return (
            "the file is damaged, or is not a database. It was left untouched. Keep a copy of "
            f"it, then `lyra restore` a backup (see {self.path.parent / 'backups'}), rescue "
            "what is left with the sqlite3 tool's .recover, or move it away to start afresh."
        )


def file_uri(path: PurePath) -> str:
    """`as_uri` would give a Windows share's server as the host, which SQLite refuses."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{name.removeprefix('/')}"


def _describe_indexes(db: Connection) -> None:
    """Tell the planner that an account holds most of a table.

    Without statistics it takes `account_id = ?` to find ten rows, and scans the account rather
    than look up a list of ids. A real ANALYZE would be slow, and could keep samples of the data.
    """
    db.exec_driver_sql("ANALYZE sqlite_master")  # only makes the table
    db.exec_driver_sql("DELETE FROM sqlite_stat1")
    indexes = db.exec_driver_sql(
        "SELECT m.tbl_name, m.name, count(*) FROM sqlite_master m, pragma_index_info(m.name) i"
        " WHERE m.type = 'index' GROUP BY m.name HAVING max(i.seqno = 0 AND i.name = 'account_id')"
    )
    for table, index, columns in indexes.all():
        rows_per_value = " ".join(["1000000", "500000", "10", *["1"] * columns][: columns + 1])
        db.exec_driver_sql(
            "INSERT INTO sqlite_stat1 VALUES (?, ?, ?)", (table, index, rows_per_value)
        )
    db.exec_driver_sql("ANALYZE sqlite_master")  # and this loads it
