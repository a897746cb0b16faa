"""Stored vectors, and the items that still lack one."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import Connection, Row, delete, insert, select, update

from lyra.store.database import Store
from lyra.store.items import COLUMNS, Item
from lyra.store.schema import items, vectors


def unembedded(db: Connection, account_id: int, model: str, limit: int) -> list[Item]:
    """Items with no vector from `model`: those with none at all first, then the newest."""
    by = items.c.embedded_by
    # Ranges can use the index, where `!=` cannot; adding 0 keeps other indexes out of the plan.
    for stale in (by == "", (by > "") & (by < model), by > model):
        found = select(*COLUMNS).where(stale, items.c.account_id + 0 == account_id)
        if rows := db.execute(found.order_by(by.desc(), items.c.id.desc()).limit(limit)).all():
            return [Item(*row) for row in rows]
    return []


def save(store: Store, account_id: int, model: str, made: Mapping[int, bytes]) -> None:
    with store.write() as db:
        store.engine.lock(db, "vectors")  # so that serials rise in order of commit
        marked = update(items).where(items.c.id.in_(made)).values(embedded_by=model)
        alive = db.scalars(marked.returning(items.c.id)).all()  # some may be deleted by now
        db.execute(delete(vectors).where(vectors.c.item_id.in_(alive)))
        shared = {"account_id": account_id, "model": model}
        if alive:
            db.execute(insert(vectors), [shared | {"item_id": i, "vector": made[i]} for i in alive])


def since(
    db: Connection, account_id: int, model: str, serial: int
) -> Iterator[Sequence[Row[int, int, bytes]]]:
    """Batches of (serial, item id, vector) written after `serial`, oldest first."""
    found = (
        select(vectors.c.serial, vectors.c.item_id, vectors.c.vector)
        .where(vectors.c.account_id == account_id, vectors.c.model == model)
        .order_by(vectors.c.serial)
        .limit(5000)
    )
    while rows := db.execute(found.where(vectors.c.serial > serial)).all():
        yield rows
        serial = rows[-1][0]
