"""PostgreSQL. Lyra keeps to the `lyra` schema: other programs' tables may be in the database."""

import secrets
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Insert, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import ArgumentError

from lyra.errors import ConfigError
from lyra.store.engines.base import ALWAYS_REWRITTEN_BYTES, Engine
from lyra.store.engines.copies import Copies
from lyra.store.engines.pgvector import PgVector

_PROCESS = f"lyra process {secrets.token_hex(4)}"  # a restore looks for those of others
_COUNTS = text("""
    SELECT term, (SELECT count(*) FROM items WHERE account_id = :account AND lexemes @@ query)
    FROM unnest(CAST(:terms AS text[]), CAST(:queries AS tsquery[])) AS asked (term, query)
""")
# ts_rank knows nothing of how rare a word is, so the sum is made here.
_MATCH = text("""
    SELECT id FROM items
    JOIN unnest(CAST(:queries AS tsquery[]), CAST(:rarity AS float8[])) AS asked (query, rarity)
        ON lexemes @@ query
    WHERE account_id = :account
    GROUP BY id ORDER BY sum(rarity) / (20 + length(lexemes)) ^ 0.3 DESC, id DESC LIMIT :limit
""")
_SIZE = text("""
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relnamespace = CAST('lyra' AS regnamespace) AND relkind = 'r'
""")
_NUMBER_AFTER = text("""
    SELECT setval(name, greatest(CAST(:number AS bigint), pg_sequence_last_value(name)))
    FROM CAST(pg_get_serial_sequence('accounts', 'id') AS regclass) AS name
""")
# ANALYZE passes over a table that has become empty, and so leaves its old samples.
_CLEAR_SAMPLES = text("""
    SELECT pg_clear_attribute_stats(schemaname, tablename, attname, inherited)
    FROM pg_stats WHERE schemaname = 'lyra'
""")


class Postgres(Engine):
    vectors: PgVector

    def __init__(self, url: str) -> None:
        try:
            address = make_url(url).set(drivername="postgresql+psycopg")
            self.pool = create_engine(
                address,
                pool_pre_ping=True,
                pool_size=5,
                max_overflow=15,
                hide_parameters=True,
                connect_args={
                    "connect_timeout": 10,
                    "client_encoding": "utf8",
                    "application_name": _PROCESS,
                },
            )
        except (ArgumentError, ValueError):
            raise ConfigError(
                "LYRA_DATABASE_URL must look like postgresql://user:password@host:5432/database."
            ) from None
        except ImportError:
            raise ConfigError(
                "PostgreSQL is configured, but its driver is missing. Install Lyra with the "
                "`postgres` extra, or unset LYRA_DATABASE_URL and POSTGRES_HOST to use SQLite."
            ) from None
        self.description = f"PostgreSQL at {address.host}:{address.port or 5432}/{address.database}"
        from lyra.store.engines.postgres_peers import PostgresPeers  # needs the driver

        self.peers = PostgresPeers(self.pool, self.description)
        event.listen(self.pool, "connect", _use_own_schema, insert=True)
        self.vectors = PgVector(self.pool, self.description)

    def reading(self) -> AbstractContextManager[Connection]:
        return self.pool.connect()

    def writing(self) -> AbstractContextManager[Connection]:
        return self.pool.begin()

    def lock(self, db: Connection, name: str) -> None:
        db.execute(
            text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))"),
            {"name": f"lyra {name}"},
        )

    def insert_if_new(self, table: Table) -> Insert:
        return insert(table).on_conflict_do_nothing()

    def number_accounts_after(self, db: Connection, number: int) -> None:
        db.execute(_NUMBER_AFTER, {"number": number})

    @contextmanager
    def migration_lock(self) -> Iterator[None]:
        with self.writing() as db:
            self.lock(db, "migration")
            # Asked first: creating needs a right that a ready-made schema spares the user.
            if not inspect(db).has_schema("lyra"):
                with self.writing() as other:
                    other.exec_driver_sql("CREATE SCHEMA lyra")
                self.pool.dialect.default_schema_name = "lyra"
            yield

    def inspecting(self) -> AbstractContextManager[Connection]:
        return self.reading()

    def migrating(self) -> AbstractContextManager[Connection]:
        return self.writing()

    def check(self, db: Connection, *, thorough: bool) -> None:
        """The server looks after its own files."""
        self.vectors.check(db)

    def prepare(self) -> None:
        with self.writing() as db:
            self.lock(db, "migration")
            self.vectors.set_up(db)

    def back_up(self, stem: Path) -> Path:
        """A zip with one CSV file a table, as COPY writes and reads them."""
        target, partial = stem.with_suffix(".zip"), stem.with_suffix(".partial")
        partial.touch(mode=0o600)
        with self.snapshot() as db, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
            cursor: Any = db.connection.cursor()
            for table in inspect(db).get_table_names():
                name = db.dialect.identifier_preparer.quote(table)
                with (
                    archive.open(f"{table}.csv", "w", force_zip64=True) as file,
                    cursor.copy(f"COPY {name} TO STDOUT (FORMAT csv, HEADER)") as rows,
                ):
                    for block in rows:
                        file.write(block)
        return partial.replace(target)

    def copies(self) -> Copies:
        from lyra.store.engines.postgres_copies import PostgresCopies

        return PostgresCopies(self)

    def snapshot(self) -> AbstractContextManager[Connection]:
        return self.pool.connect().execution_options(isolation_level="REPEATABLE READ")

    def purge(self, *, thorough: bool) -> None:
        """FULL writes new files; ANALYZE replaces the sample values that the planner keeps."""
        with self.pool.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            tables = map(db.dialect.identifier_preparer.quote, inspect(db).get_table_names())
            rewrite = thorough or db.scalar(_SIZE) <= ALWAYS_REWRITTEN_BYTES
            how = "FULL, ANALYZE" if rewrite else "INDEX_CLEANUP ON, ANALYZE"
            db.exec_driver_sql("SET lock_timeout = '10s'")  # everyone else queues behind it
            try:
                if (db.dialect.server_version_info or ()) >= (18,):
                    db.execute(_CLEAR_SAMPLES)
                if rewrite:  # a job builds them again, while nobody has to wait
                    self.vectors.drop_indexes(db)
                db.exec_driver_sql(f"VACUUM ({how}) {', '.join(tables)}")
            finally:
                db.exec_driver_sql("RESET lock_timeout")

    def term_counts(self, db: Connection, account: int, terms: Sequence[str]) -> dict[str, int]:
        asked = {"account": account, "terms": list(terms), "queries": [*map(_lexeme, terms)]}
        return {term: count for term, count in db.execute(_COUNTS, asked) if count}

    def match(
        self, db: Connection, account: int, rarity: Mapping[str, float], limit: int
    ) -> list[int]:
        asked = {"queries": [*map(_lexeme, rarity)], "rarity": list(rarity.values())}
        return list(db.scalars(_MATCH, {**asked, "account": account, "limit": limit}))


def _use_own_schema(connection: Any, _record: object) -> None:
    connection.execute("SET search_path TO lyra")
    connection.commit()


def _lexeme(term: str) -> str:
    return "'{}'".format(term.replace("\\", "\\\\").replace("'", "''"))
