"""Searching vectors inside PostgreSQL.

`vectors.point` is a generated column, so whatever writes or deletes the portable bytes keeps it
true. Nothing here is newer than pgvector 0.5, which a database shared with v0.5 may have.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from lyra.errors import StoreError
from lyra.store.engines.base import VectorSearch

DIMENSIONS = 2000  # the most that HNSW takes; longer vectors are searched by their beginning
BREADTH = 1000  # the most that one HNSW search returns
_HNSW = "vectors_hnsw_"
_EXTENSION = text("""
    SELECT nspname, quote_ident(nspname) AS quoted, extversion,
        has_schema_privilege(n.oid, 'USAGE') AS usable
    FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'vector'
""")
_AVAILABLE = text("SELECT true FROM pg_available_extensions WHERE name = 'vector'")
_HAS_POINTS = text(
    "SELECT true FROM pg_attribute WHERE attrelid = to_regclass('vectors') AND attname = 'point'"
)
# Halfway between the two readings of the text, at unit length. The bytes are signed.
_POINT_OF = """
    CREATE OR REPLACE FUNCTION lyra.point_of(plain bytea, in_context bytea) RETURNS real[]
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
        WITH read AS (
            SELECT i, CAST((get_byte(plain, i) # 128) - 128 AS float8) AS a,
                CAST((get_byte(in_context, i) # 128) - 128 AS float8) AS b
            FROM generate_series(0, least(length(plain), {most}) - 1) AS i
        ), summed AS (
            SELECT i, a / (SELECT sqrt(sum(a * a)) + 1e-9 FROM read)
                + b / (SELECT sqrt(sum(b * b)) + 1e-9 FROM read) AS x
            FROM read
        )
        SELECT array_agg(CAST(x / (SELECT sqrt(sum(x * x)) + 1e-9 FROM summed) AS real) ORDER BY i)
        FROM summed
    $$
"""
# Kept in the row, for exact scans. No statistics: they would hold samples of forgotten vectors.
_ADD_POINTS = """
    ALTER TABLE vectors SET (toast_tuple_target = 8160);
    ALTER TABLE vectors ADD COLUMN point {schema}.vector GENERATED ALWAYS AS
        (CAST(lyra.point_of(plain, coalesce(in_context, plain)) AS {schema}.vector)) STORED;
    ALTER TABLE vectors ALTER point SET STORAGE MAIN, ALTER point SET STATISTICS 0
"""
_INDEXES = text("""
    SELECT relname, indisvalid FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
    WHERE indrelid = to_regclass('vectors') AND starts_with(relname, :prefix)
""").bindparams(prefix=_HNSW)
_SIZE_IF_LARGE = text("""
    SELECT length(plain) FROM items JOIN vectors ON item_id = items.id
    WHERE items.account_id = :account AND model = :model OFFSET :many LIMIT 1
""")
_BUILDER = "hashtextextended('lyra hnsw', 0)"
# Parallel builds need more shared memory than a container has by default.
_TO_BUILD = """
    SELECT set_config('max_parallel_maintenance_workers', '0', false),
        set_config(name, CAST(greatest(CAST(setting AS int), 262144) AS text), false)
    FROM pg_settings WHERE name = 'maintenance_work_mem'
"""


class PgVector(VectorSearch):
    def __init__(self, pool: sqlalchemy.Engine, description: str) -> None:
        self._pool = pool
        self._description = description
        self._schema: str | None = None
        self._building: Any = None  # the driver's connection

    def check(self, db: Connection) -> None:
        """Raise `StoreError` if the extension is out of reach."""
        found = db.execute(_EXTENSION).first()
        if found is None:
            if not db.scalar(_AVAILABLE):
                raise self._refusal(
                    "the server has no pgvector. Install it there (postgresql-NN-pgvector on "
                    "Debian, or the pgvector/pgvector image), and start Lyra again."
                )
        elif not found.usable:
            raise self._refusal(
                f"pgvector is in the schema {found.nspname}, which this user may not use. As its "
                f"owner, run: GRANT USAGE ON SCHEMA {found.quoted} TO {_user(db)};"
            )
        elif [int(part) for part in found.extversion.split(".")[:2]] < [0, 5]:
            raise self._refusal(
                f"pgvector {found.extversion} has no HNSW. Install 0.5 or newer, and run: "
                "ALTER EXTENSION vector UPDATE;"
            )

    def set_up(self, db: Connection) -> None:
        """Add the extension and the column where they are missing."""
        if db.execute(_EXTENSION).first() is None:
            # In `public`, other programs find it where they expect it.
            public = db.scalar(text("SELECT to_regnamespace('public') IS NOT NULL"))
            user = _user(db)
            try:
                where = "public" if public else "lyra"
                db.exec_driver_sql(f"CREATE EXTENSION IF NOT EXISTS vector SCHEMA {where}")
            except DBAPIError as error:
                if getattr(error.orig, "sqlstate", None) != "42501":
                    raise
                raise self._refusal(
                    f"the user {user} may not add pgvector. As a superuser, run this once in "
                    "that database: CREATE EXTENSION vector;"
                ) from None
        if not db.scalar(_HAS_POINTS):
            db.exec_driver_sql(_POINT_OF.format(most=DIMENSIONS))
            db.exec_driver_sql(_ADD_POINTS.format(schema=self._where(db)))

    def exact(
        self, db: Connection, model: str, query: Sequence[float], ids: Sequence[int]
    ) -> list[int]:
        found = db.exec_driver_sql(
            "SELECT item_id FROM vectors WHERE item_id = ANY(CAST(%(ids)s AS bigint[])) "
            f"AND model = %(model)s ORDER BY {self._distance(db, 'point')} LIMIT {BREADTH}",
            {"ids": f"{{{','.join(map(str, ids))}}}", "model": model, "query": _written(query)},
        )
        return list(found.scalars())

    def approximate(
        self, db: Connection, account: int, model: str, query: Sequence[float]
    ) -> list[int]:
        point, rows = self._indexed(db, account, model, len(query))
        with db.begin_nested() as settings:
            # The planner overrates a scan here. With no index yet it scans all the same.
            db.exec_driver_sql(
                f"SET LOCAL hnsw.ef_search = {BREADTH}; SET LOCAL enable_seqscan = off; "
                "SET LOCAL jit = off; SET LOCAL plan_cache_mode = force_custom_plan"
            )
            found = db.exec_driver_sql(
                f"SELECT item_id FROM vectors WHERE {rows} "
                f"ORDER BY {self._distance(db, point)} LIMIT {BREADTH}",
                {"query": _written(query)},
            )
            ids = list(found.scalars())
            settings.rollback()
        return ids

    def keep_indexes(self, model: str) -> None:
        """One for each large account, so that no search wades through other people's vectors."""
        with self._pool.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            if self._changes(db, model) == ([], {}):
                return
            with self._as_builder(db) as mine:
                stale, missing = self._changes(db, model) if mine else ([], {})
                for name in stale:
                    db.exec_driver_sql(f"DROP INDEX CONCURRENTLY IF EXISTS {name}")
                for name, (point, rows) in missing.items():
                    db.exec_driver_sql(
                        f"CREATE INDEX CONCURRENTLY {name} ON vectors "
                        f"USING hnsw (({point}) {self._where(db)}.vector_ip_ops) WHERE {rows}"
                    )

    def interrupt(self) -> None:
        if building := self._building:
            building.cancel_safe(timeout=5)

    def drop_indexes(self, db: Connection) -> None:
        for name, _ in db.execute(_INDEXES).all():
            db.exec_driver_sql(f"DROP INDEX IF EXISTS {name}")

    @contextmanager
    def _as_builder(self, db: Connection) -> Iterator[bool]:
        """False while another process builds."""
        try:
            db.exec_driver_sql(_TO_BUILD)
            self._building = db.connection.driver_connection
            yield db.scalar(text(f"SELECT pg_try_advisory_lock({_BUILDER})"))
        finally:
            self._building = None
            db.invalidate()  # closing it ends the lock and the settings

    def _changes(self, db: Connection, model: str) -> tuple[list[str], dict[str, tuple[str, str]]]:
        """The indexes to drop, and those to make. A build that was cut short is in both."""
        valid = {name: ready for name, ready in db.execute(_INDEXES)}  # noqa: C416
        tag = hashlib.sha256(model.encode()).hexdigest()[:12]
        missing = {}
        for account in db.scalars(text("SELECT id FROM accounts")).all():
            name = f"{_HNSW}{account}_{tag}"
            asked = {"account": account, "model": model, "many": self.exact_up_to}
            if valid.get(name):
                del valid[name]
            elif size := db.scalar(_SIZE_IF_LARGE, asked):
                missing[name] = self._indexed(db, account, model, size)
        return list(valid), missing

    def _indexed(self, db: Connection, account: int, model: str, size: int) -> tuple[str, str]:
        """An index's expression and its rows. A search must spell both the same way to use it."""
        name = model.replace("\\", "\\\\").replace("'", "''").replace("%", "%%")
        return (
            f"CAST(point AS {self._where(db)}.vector({min(size, DIMENSIONS)}))",
            f"account_id = {int(account)} AND model = E'{name}'",
        )

    def _distance(self, db: Connection, point: str) -> str:
        schema = self._where(db)
        return f"{point} OPERATOR({schema}.<#>) CAST(%(query)s AS {schema}.vector)"

    def _where(self, db: Connection) -> str:
        """The extension's schema, which is not on Lyra's search path."""
        if self._schema is None:
            self._schema = db.execute(_EXTENSION).one().quoted.replace("%", "%%")
        return self._schema

    def _refusal(self, advice: str) -> StoreError:
        return StoreError(f"{self._description} cannot be used: {advice}")


def _user(db: Connection) -> str:
    return str(db.scalar(text("SELECT quote_ident(current_user)")))


def _written(query: Sequence[float]) -> str:
    return f"[{','.join(f'{value:.6g}' for value in query[:DIMENSIONS])}]"
