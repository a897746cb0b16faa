"""What became of each item on each channel. A delivery's id is the key of its job."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, insert, select, update

from lyra.store import new_id
from lyra.store.accounts import Account
from lyra.store.schema import deliveries

State = Literal["waiting", "sent", "failed", "skipped"]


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
    row = {"id": new_id(), "item_id": item_id, "channel": channel}
    db.execute(insert(deliveries).values(**row, account_id=account.id, state="waiting", attempts=0))
    return row["id"]


def where(db: Connection, account: Account, *conditions: ColumnElement[bool]) -> list[Delivery]:
    found = select(*(deliveries.c[f.name] for f in fields(Delivery)))
    found = found.where(deliveries.c.account_id == account.id, *conditions)
    return [Delivery(*row) for row in db.execute(found.order_by(deliveries.c.id))]


def change(db: Connection, delivery: Delivery, state: State, **values: object) -> None:
    db.execute(update(deliveries).filter_by(id=delivery.id).values(state=state, **values))
