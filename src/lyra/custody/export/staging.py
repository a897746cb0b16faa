"""Reading an export into a scratch database.

It is built in the format that the export was written in, and then migrated like any other. So an
old export keeps opening, and a broken one is found out before the real database is touched.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Connection, MetaData, Table, insert, inspect
from sqlalchemy.exc import IntegrityError

from lyra.custody.export import tables
from lyra.errors import InvalidInput
from lyra.store import Store
from lyra.store.batches import batches
from lyra.store.database import engine_for
from lyra.store.engines.copies import check_known
from lyra.store.migrations import upgrade_to

Row = dict[str, Any]


def is_header(record: object) -> bool:
    return isinstance(record, dict) and record.get("format") == tables.FORMAT


@contextmanager
def staged(records: Iterable[object], source: Path, folder: Path) -> Iterator[Store]:
    rest = iter(records)
    header = next(rest, None)
    if not isinstance(header, dict) or not is_header(header) or "schema" not in header:
        raise _flaw(source, "it does not begin with its header")
    if header.get("version") != tables.VERSION:
        check_known(f"version {header.get('version')}", source)
    revision = check_known(header["schema"], source)
    with closing(Store(engine_for(folder, None))) as store:
        with store.explained(), store.engine.migrating() as db:
            upgrade_to(db, revision)
            _load(db, rest, source)
            upgrade_to(db, "head")
        yield store


def _load(db: Connection, records: Iterator[object], source: Path) -> None:
    for table, rows in groupby(_rows(db, records, source), key=lambda pair: pair[0]):
        for some in batches((row for _, row in rows), 200):
            try:
                db.execute(insert(table), some)
            except IntegrityError:
                raise _flaw(source, f"a row of {table.name} is there twice") from None
    if orphan := db.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise _flaw(source, f"a row of {orphan[0]} points at one that {orphan[2]} lacks")


def _rows(db: Connection, records: Iterator[object], source: Path) -> Iterator[tuple[Table, Row]]:
    shapes, counts = _shapes(db), Counter[str]()
    for number, record in enumerate(records, 2):
        match record:
            case {"table": str(name), "row": dict(row)} if name in shapes:
                counts[name] += 1
                yield shapes[name], _decoded(shapes[name], row, f"record {number}", source)
            case {"end": dict(expected)}:
                for name in sorted({*expected, *counts}):
                    if counts[name] != (stated := expected.get(name, 0)):
                        raise _flaw(source, f"{name} has {counts[name]} rows, and not {stated}")
                if not counts["accounts"]:
                    raise _flaw(source, "it holds no account")
                if any(isinstance(more, dict) for more in records):
                    raise _flaw(source, "it goes on after its end. Import one export at a time")
                return
            case _:
                raise _flaw(source, f"record {number} is cut off, or is no row of a known table")
    raise _flaw(source, "it is cut off before its end")


def _shapes(db: Connection) -> dict[str, Table]:
    metadata = MetaData()
    names = [name for name in inspect(db).get_table_names() if not name.startswith("items_text")]
    metadata.reflect(db, only=[name for name in names if name != "lyra_version"])
    for column in (column for table in metadata.tables.values() for column in table.c):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=bool(column.nullable))
    return dict(metadata.tables)


def _decoded(table: Table, row: Row, where: str, source: Path) -> Row:
    if unknown := row.keys() - table.c.keys():
        raise _flaw(source, f"{where}: {table.name} has no column {min(unknown)[:40]!r}")
    decoded = {}
    for column in table.c:
        try:
            decoded[column.name] = tables.decode(column, row[column.name])
        except (KeyError, ValueError, TypeError, OverflowError):
            raise _flaw(source, f"{where}: {column} is missing, or of the wrong type") from None
    return decoded


def _flaw(source: Path, cause: str) -> InvalidInput:
    return InvalidInput(f"Nothing was imported from {source}: {cause}.")
