"""The one table of searchable things, which every package writes to."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from lyra.store.batches import batches
from lyra.store.schema import accounts, items
from lyra.store.work.jobs import Jobs

INDEX_JOB = "index"
SCOPED = "scoped"  # the kind of a fact outside the chat's scope
# What `embedded_by` holds until there is a vector, in the order in which they get one.
WAITING = FRESH, OWN_BACKLOG, BACKLOG = "", "backlog of the user's", "backlog"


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
    traits: int = 0
    twin: int = 0
    about_from: float | None = None
    about_until: float | None = None
    id: int = 0  # given by the database


COLUMNS = [items.c[name] for name in Item._fields]


def add(
    db: Connection, jobs: Jobs, account_id: int, new: Sequence[Item], *, backlog: bool = False
) -> None:
    """They can be found by keyword from the commit on; a job adds their vectors."""
    if not new:
        return
    names = ("account_id", "embedded_by", *Item._fields[:-1])
    own, other = (OWN_BACKLOG, BACKLOG) if backlog else (FRESH, FRESH)
    rows = [
        dict(zip(names, (account_id, own if item.role == "user" else other, *item), strict=False))
        for item in new
    ]
    jobs.add(db, account_id, INDEX_JOB)  # first: its lock makes ids rise in order of commit
    # With RETURNING, many rows go in one statement. SQLite flushes its text index after each.
    db.execute(insert(items).returning(items.c.id), rows).all()


def remove(db: Connection, account_id: int, refs: Any) -> None:
    """`refs` is a list of ids, or a query for one."""
    if db.execute(delete(items).where(items.c.ref.in_(refs))).rowcount:
        this = update(accounts).where(accounts.c.id == account_id)
        db.execute(this.values(removals=accounts.c.removals + 1))


def ids_of(db: Connection, refs: Collection[str]) -> list[int]:
    ids = select(items.c.id)
    return [id_ for some in batches(refs) for id_ in db.scalars(ids.where(items.c.ref.in_(some)))]


def first_slices(db: Connection, refs: Collection[str]) -> list[Item]:
    firsts = select(*COLUMNS).where(items.c.slice == 0).order_by(items.c.id)
    return [
        Item(*row)
        for some in batches(refs)
        for row in db.execute(firsts.where(items.c.ref.in_(some)))
    ]
