"""The reads behind one recall. Plain SQL: building statements would cost more than running them.

Only whole numbers are ever written into these statements.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from lyra.store.index.items import Item
from lyra.store.index.vectors import Packed

_FIELDS = ", ".join(f'i."{name}"' for name in Item._fields)
_BETWEEN = text(
    "SELECT id FROM items WHERE account_id = :account AND at >= :start AND at < :end "
    "ORDER BY at DESC LIMIT :limit"
)
_NEW_ITEMS = text(
    "SELECT id, traits, twin, kind, name FROM items "
    "WHERE id > :after AND account_id + 0 = :account ORDER BY id LIMIT 20000"
)


class Version(NamedTuple):
    """Changes whenever an account's items or vectors do."""

    last_item: int
    last_vector: int
    removals: int


def _listed(ids: Iterable[int]) -> str:
    return ",".join(str(int(item_id)) for item_id in ids) or "NULL"


def version(db: Connection, account_id: int) -> Version:
    row = db.exec_driver_sql(
        "SELECT (SELECT max(id) FROM items), (SELECT max(serial) FROM vectors), removals "
        f"FROM accounts WHERE id = {int(account_id)}"
    ).one()
    return Version(*(value or 0 for value in row))


def items_after(db: Connection, account_id: int, after: int) -> Iterator[Sequence[Row[Any]]]:
    """Batches of (id, traits, twin, kind, name), oldest first."""
    while rows := db.execute(_NEW_ITEMS, {"account": account_id, "after": after}).all():
        yield rows
        after = rows[-1][0]


def all_ids(db: Connection, account_id: int) -> list[int]:
    found = db.exec_driver_sql(f"SELECT id FROM items WHERE account_id = {int(account_id)}")
    return list(found.scalars())


def between(db: Connection, account_id: int, start: float, end: float, limit: int) -> list[int]:
    asked = {"account": account_id, "start": start, "end": end, "limit": limit}
    return list(db.scalars(_BETWEEN, asked))


def neighbours(db: Connection, ids: Iterable[int], reach: int) -> list[int]:
    """The first slices of the messages around these."""
    found = db.exec_driver_sql(
        "SELECT n.id FROM items s JOIN items n "
        "ON n.account_id = s.account_id AND n.session_id = s.session_id "
        f"AND n.position BETWEEN s.position - {int(reach)} AND s.position + {int(reach)} "
        f"WHERE s.id IN ({_listed(ids)}) AND n.slice = 0"
    )
    return list(found.scalars())


def fetch(db: Connection, ids: Iterable[int], model: str) -> list[tuple[Item, Packed | None]]:
    """In order of id, each with its vectors if `model` made them."""
    rows = db.exec_driver_sql(
        f"SELECT v.model, v.plain, v.in_context, v.words, {_FIELDS} "
        "FROM items i LEFT JOIN vectors v ON v.item_id = i.id "
        f"WHERE i.id IN ({_listed(ids)}) ORDER BY i.id"
    )
    return [
        (Item._make(row[4:]), Packed._make(row[1:4]) if row[0] == model else None)
        for row in rows.cursor.fetchall()
    ]
