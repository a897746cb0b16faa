"""Writing an export."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from lyra.custody.export import markdown, tables
from lyra.errors import Conflict, StoreError
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.migrations import revisions
from lyra.store.scratch import publish, scratch


def export(
    store: Store, people: Sequence[Account], target: Path, now: datetime, tz: str
) -> Counter[str]:
    """A folder with JSON and Markdown, or only the JSON if `target` is named so. Counts rows."""
    alone, counts = target.suffix.lower() == ".json", Counter[str]()
    try:
        if target.exists() and (alone or not target.is_dir() or any(target.iterdir())):
            raise Conflict(f"{target} exists already. Name a new file or folder, or an empty one.")
        with scratch(target if target.is_dir() else target.parent) as folder:
            made = folder / tables.FILE_NAME
            made.touch(mode=0o600)
            with store.explained(), store.engine.snapshot() as db:
                _write(made, _records(db, people, now, counts))
                for account in () if alone else people:
                    markdown.write(db, account, folder / "markdown", tz)
            if not alone:
                target.mkdir(mode=0o700, exist_ok=True)
                (folder / "markdown").replace(target / "markdown")
            publish(made, target if alone else target / tables.FILE_NAME)
    except OSError as error:
        raise StoreError(f"Cannot write the export to {target}: {error.strerror}.") from None
    return counts


def _records(
    db: Connection, people: Sequence[Account], now: datetime, counts: Counter[str]
) -> Iterator[dict[str, Any]]:
    yield {
        "format": tables.FORMAT,
        "version": tables.VERSION,
        "schema": revisions()[-1],
        "lyra": version("lyra"),
        "exported_at": now,
    }
    for table in tables.exported():
        theirs = select(table).where(tables.holder(table).in_([account.id for account in people]))
        rows = db.execute(theirs.order_by(*table.primary_key).execution_options(yield_per=200))
        for row in rows.mappings():
            counts[table.name] += 1
            yield {"table": table.name, "row": dict(row)}
    yield {"end": counts}


def _write(path: Path, records: Iterator[dict[str, Any]]) -> None:
    # Half a character, which a JSON column may hold, is written as its JSON escape.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for number, record in enumerate(records):
            file.write(",\n" if number else "[\n")
            file.write(json.dumps(record, ensure_ascii=False, default=tables.encode))
        file.write("\n]\n")
