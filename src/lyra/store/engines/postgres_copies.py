"""A backup of PostgreSQL is a zip with one CSV file a table."""

import csv
import time
import zipfile
import zlib
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, inspect, text

from lyra.errors import LyraError, StoreError
from lyra.store.engines.copies import Copies, damaged
from lyra.store.engines.postgres import Postgres
from lyra.store.migrations import upgrade_to

_VERSION = "lyra_version"
_OTHERS = text("""
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
    AND application_name LIKE 'lyra process %'
    AND application_name <> current_setting('application_name')
""")
_NUMBERED = text("""
    SELECT table_name, column_name, pg_get_serial_sequence(quote_ident(table_name), column_name)
    FROM information_schema.columns
    WHERE table_schema = 'lyra' AND column_default LIKE 'nextval%'
""")


class PostgresCopies(Copies):
    suffix, magic = ".zip", b"PK\3\4"

    def __init__(self, engine: Postgres) -> None:
        self._engine = engine

    def verify(self, backup: Path) -> str:
        try:
            with zipfile.ZipFile(backup) as archive:
                if not {f"{_VERSION}.csv", "accounts.csv"} <= set(archive.namelist()):
                    raise damaged(backup, "it does not hold her tables")
                if name := archive.testzip():
                    raise damaged(backup, f"{name} fails its checksum")
                return archive.read(f"{_VERSION}.csv").decode().split()[1]
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, RuntimeError):
            raise damaged(backup, "the zip cannot be read to its end") from None

    def restore(self, backup: Path, revision: str) -> None:
        engine = self._engine
        try:
            with engine.migration_lock(), engine.migrating() as db, zipfile.ZipFile(backup) as old:
                db.exec_driver_sql("SET LOCAL lock_timeout = '30s'")
                if tables := inspect(db).get_table_names():
                    db.exec_driver_sql(f"DROP TABLE {', '.join(_quoted(db, t) for t in tables)}")
                upgrade_to(db, revision)
                for table, _ in inspect(db).get_sorted_table_and_fkc_names():
                    if table and table != _VERSION:
                        if f"{table}.csv" not in old.namelist():
                            raise damaged(backup, f"it lacks the table {table}")
                        _load(db, old, table)
                _continue_numbering(db)
                upgrade_to(db, "head")
        except LyraError:
            raise
        except Exception as error:  # COPY raises the driver's own
            raise StoreError(
                f"Restoring {backup} failed, and nothing was changed: {engine.explain(error)}"
            ) from error

    def salvage(self, stem: Path) -> Path:
        raise StoreError(
            f"{self._engine.description} cannot be backed up, so it was left as it is. "
            "Restore into an empty database."
        )

    def used_elsewhere(self) -> bool:
        for _ in range(20):  # the server lists a connection for a moment after it has closed
            with self._engine.reading() as db:
                if not db.scalar(_OTHERS):
                    return False
            time.sleep(0.1)
        return True


def _quoted(db: Connection, name: str) -> str:
    return db.dialect.identifier_preparer.quote(name)


def _load(db: Connection, archive: zipfile.ZipFile, table: str) -> None:
    cursor: Any = db.connection.cursor()
    with archive.open(f"{table}.csv") as file:
        names = next(csv.reader([file.readline().decode()]))
        columns = ", ".join(_quoted(db, name) for name in names)
        with cursor.copy(f"COPY {_quoted(db, table)} ({columns}) FROM STDIN (FORMAT csv)") as rows:
            while block := file.read(1 << 20):
                rows.write(block)


def _continue_numbering(db: Connection) -> None:
    for table, column, sequence in db.execute(_NUMBERED).all():
        last = f"max({_quoted(db, column)})"
        db.execute(text(f"SELECT setval(:s, {last}) FROM {_quoted(db, table)}"), {"s": sequence})
