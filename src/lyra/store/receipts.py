"""Receipts: code's own report of what it changed, each with a way back."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from lyra.errors import Conflict, NotFound
from lyra.store.accounts import Account
from lyra.store.ids import new_id
from lyra.store.schema import messages, receipts


@dataclass(frozen=True)
class Receipt:
    id: str
    kind: str
    text: str
    ref: str  # the id of what was made or changed
    undo: Mapping[str, Any]  # whatever its kind's `Undo` needs
    message_id: str | None
    undone: bool = False


Undo = Callable[[Connection, Account, Receipt], None]
_COLUMNS = [receipts.c[field.name] for field in fields(Receipt)]


def issue(
    db: Connection,
    account: Account,
    kind: str,
    text: str,
    *,
    ref: str,
    undo: Mapping[str, Any],
    message_id: str | None,
    at: datetime,
) -> Receipt:
    receipt = Receipt(new_id(), kind, text, ref, undo, message_id)
    serial = db.scalar(select(func.count()).where(receipts.c.message_id == (message_id or "")))
    db.execute(
        insert(receipts), vars(receipt) | {"account_id": account.id, "serial": serial, "at": at}
    )
    return receipt


def of_message(db: Connection, account: Account, message_id: str) -> list[Receipt]:
    return _read(db, account, receipts.c.message_id == message_id)


def among(db: Connection, account: Account, ids: Collection[str]) -> list[Receipt]:
    return _read(db, account, receipts.c.id.in_(ids))


def any_since(db: Connection, account: Account, ref: str, message_id: str, at: datetime) -> bool:
    r = receipts.c
    said = select(messages.c.at).where(messages.c.id == r.message_id).scalar_subquery()
    later = (r.message_id == message_id) | (func.coalesce(said, r.at) > at)
    return bool(_read(db, account, (r.ref == ref) & later))


def of_session(db: Connection, account: Account, session_id: str) -> list[Receipt]:
    its = select(messages.c.id).where(
        messages.c.account_id == account.id, messages.c.session_id == session_id
    )
    return _read(db, account, receipts.c.message_id.in_(its))


def drop(db: Connection, account: Account, refs: Collection[str]) -> None:
    """For things that are gone: a receipt repeats their words."""
    db.execute(
        delete(receipts).where(receipts.c.account_id == account.id, receipts.c.ref.in_(refs))
    )


def drop_one(db: Connection, receipt_id: str) -> None:
    db.execute(delete(receipts).filter_by(id=receipt_id))


def drop_of_message(db: Connection, account: Account, message_id: str, kind: str) -> None:
    db.execute(delete(receipts).filter_by(account_id=account.id, message_id=message_id, kind=kind))


def _read(db: Connection, account: Account, which: ColumnElement[bool]) -> list[Receipt]:
    found = select(*_COLUMNS).where(receipts.c.account_id == account.id, which)
    return [Receipt(*row) for row in db.execute(found.order_by(receipts.c.at, receipts.c.serial))]


class Undoing:
    def __init__(self, by_kind: Mapping[str, Undo]) -> None:
        self._by_kind = by_kind

    def undo(self, db: Connection, account: Account, receipt_id: str) -> Receipt:
        """Doing it twice changes nothing more."""
        this = receipts.c.id == receipt_id
        found = _read(db, account, this)
        if not found:
            raise NotFound("No receipt has that id. What it was for may have been deleted.")
        if db.execute(
            update(receipts).where(this, ~receipts.c.undone).values(undone=True)
        ).rowcount:
            self._by_kind[found[0].kind](db, account, found[0])
        return found[0]

    def take_back(self, db: Connection, account: Account, message_ids: Collection[str]) -> None:
        """These messages were edited away, so what they did is undone, the latest first."""
        theirs = receipts.c.message_id.in_(message_ids)
        for receipt in reversed(_read(db, account, theirs)):
            if _read(db, account, receipts.c.id == receipt.id):
                with suppress(Conflict):  # what was built on since then stays
                    self.undo(db, account, receipt.id)
        db.execute(delete(receipts).where(theirs))
