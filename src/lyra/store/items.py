"""The one table of searchable things, which every package writes to."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from lyra.store.jobs import Jobs
from lyra.store.schema import items

INDEX_JOB = "index"


class Item(NamedTuple):
    """One slice of a message, fact, note or document."""

    kind: str
    ref: str  # the id of what it is a slice of
    slice: int
    text: str
    terms: str
    at: float
    message_id: str | None = None
    session_id: str | None = None
    position: int | None = None
    role: str | None = None
    name: str | None = None
    local_only: bool = False
    id: int = 0  # given by the database


COLUMNS = [items.c[name] for name in Item._fields]


def add(db: Connection, jobs: Jobs, account_id: int, new: Sequence[Item]) -> None:
    """They can be found by keyword from the commit on; a job adds their vectors."""
    if not new:
        return
    shared = {"account_id": account_id, "embedded_by": ""}
    rows = [dict(zip(Item._fields[:-1], item, strict=False), **shared) for item in new]
    db.execute(insert(items), rows)
    jobs.add(db, account_id, INDEX_JOB)


def remove(db: Connection, refs: Collection[str]) -> None:
    db.execute(delete(items).where(items.c.ref.in_(refs)))


def fetch(db: Connection, account_id: int, ids: Collection[int]) -> list[Item]:
    found = db.execute(select(items.c.account_id, *COLUMNS).where(items.c.id.in_(ids)))
    # Checked here: with the account in the query, SQLite may scan the account's index instead.
    return [Item(*row[1:]) for row in found if row[0] == account_id]
