"""What became of each item on each channel. A delivery's id is the key of its job."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from lyra.store import new_id
from lyra.store.accounts import Account
from lyra.store.schema import deliveries, inbox

State = Literal["waiting", "sent", "failed", "skipped"]
KEPT = timedelta(days=90)


@dataclass(frozen=True)
class Delivery:
    id: str
    item_id: str
    channel: str
    state: State
    attempts: int
    detail: str | None  # why it failed or was skipped
    sent_at: datetime | None


def add(db: Connection, account: Account, item_id: str, channel: str) -> str:
    _prune(db, account, db.execute(select(inbox.c.at).filter_by(id=item_id)).scalar_one())
    row = {"id": new_id(), "item_id": item_id, "channel": channel}
    db.execute(insert(deliveries).values(**row, account_id=account.id, state="waiting", attempts=0))
    return row["id"]


def where(db: Connection, account: Account, *conditions: ColumnElement[bool]) -> list[Delivery]:
    found = select(*(deliveries.c[f.name] for f in fields(Delivery)))
    found = found.where(deliveries.c.account_id == account.id, *conditions)
    return [Delivery(*row) for row in db.execute(found.order_by(deliveries.c.id))]


def change(db: Connection, delivery: Delivery, state: State, **values: object) -> None:
    db.execute(update(deliveries).filter_by(id=delivery.id).values(state=state, **values))


def _prune(db: Connection, account: Account, now: datetime) -> None:
    """Old ones that are settled. Their items stay in the inbox."""
    old = select(inbox.c.id).where(inbox.c.account_id == account.id, inbox.c.at < now - KEPT)
    settled = deliveries.c.state.in_(["sent", "skipped"])
    db.execute(delete(deliveries).where(settled, deliveries.c.item_id.in_(old)))
