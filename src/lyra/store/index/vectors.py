"""Stored vectors, and the items that still lack one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, insert, literal, select, update

from lyra.store.database import Store
from lyra.store.index.items import COLUMNS, WAITING, Item
from lyra.store.schema import items, vectors

# The mark of an item that is local only while the embedder is a cloud.
WITHHELD = "withheld from "


class Packed(NamedTuple):
    plain: bytes
    in_context: bytes | None = None
    words: bytes | None = None


_by = items.c.embedded_by
_NEWEST = (
    select(*COLUMNS)
    .where(items.c.account_id + 0 == bindparam("account"))  # 0 keeps other indexes out of the plan
    .order_by(_by.desc(), items.c.at.desc(), items.c.id.desc())
    .limit(bindparam("most"))
)
_MARKED = _NEWEST.where(_by == bindparam("mark"))
# Ranges can use the index, where `!=` cannot.
_STALE = (
    _NEWEST.where(_by < bindparam("low")),
    _NEWEST.where(_by > bindparam("low"), _by < bindparam("high")),
    _NEWEST.where(_by > bindparam("high")),
)


def unembedded(db: Connection, account_id: int, model: str, limit: int) -> list[Item]:
    """Items that `model` has not seen: those with no vector at all first, the newest first."""
    waiting: list[Item] = []
    for mark in WAITING:
        if most := limit - len(waiting):
            rows = db.execute(_MARKED, {"account": account_id, "mark": mark, "most": most})
            waiting += [Item(*row) for row in rows]
    if waiting:
        return waiting
    low, high = model, WITHHELD + model
    if db.scalar(select(literal(low) > literal(high))):  # its collation is not Python's
        low, high = high, low
    asked = {"account": account_id, "low": low, "high": high, "most": limit}
    for stale in _STALE:
        if found := [Item(*row) for row in db.execute(stale, asked)]:
            return found
    return []


def text_before(db: Connection, account_id: int, item: Item) -> str:
    """The slice that an item follows, unless it is more private than the item."""
    if item.slice:
        which = [items.c.ref == item.ref, items.c.slice == item.slice - 1]
    elif item.position:
        which = [
            items.c.account_id == account_id,
            items.c.session_id == item.session_id,
            items.c.position == item.position - 1,
        ]
    else:
        return ""
    found = select(items.c.text, items.c.local_only).where(*which).order_by(items.c.slice.desc())
    row = db.execute(found.limit(1)).first()
    return row.text if row and row.local_only <= item.local_only else ""


def save(store: Store, account_id: int, model: str, made: Mapping[int, Packed | None]) -> None:
    """None stands for an item that was withheld."""
    withheld = [item_id for item_id, packed in made.items() if packed is None]
    with store.write() as db:
        store.engine.lock(db, "vectors")  # so that serials rise in order of commit
        marked = update(items).where(items.c.id.in_(made)).values(embedded_by=model)
        alive = db.scalars(marked.returning(items.c.id)).all()  # some may be deleted by now
        if withheld:
            kept_back = update(items).where(items.c.id.in_(withheld))
            db.execute(kept_back.values(embedded_by=WITHHELD + model))
        db.execute(delete(vectors).where(vectors.c.item_id.in_(alive)))
        shared = {"account_id": account_id, "model": model}
        rows = [shared | {"item_id": i} | packed._asdict() for i in alive if (packed := made[i])]
        if rows:
            db.execute(insert(vectors), rows)


def since(
    db: Connection, account_id: int, model: str, serial: int, *, whole: bool
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Batches of (serial, item id) after `serial`, oldest first. `whole` adds plain, in context."""
    data = (vectors.c.plain, vectors.c.in_context) if whole else ()
    found = (
        select(vectors.c.serial, vectors.c.item_id, *data)
        .where(vectors.c.account_id == account_id, vectors.c.model == model)
        .order_by(vectors.c.serial)
        .limit(5000)
    )
    while rows := db.execute(found.where(vectors.c.serial > serial)).all():
        yield rows
        serial = rows[-1][0]
