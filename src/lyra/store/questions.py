"""What code has asked the user, so that a bare "yes" or "at four" can be understood."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from lyra.store.accounts import Account
from lyra.store.schema import messages, questions

OPEN = "open"  # the one kind that may hold words: those of a call that waits for a yes


def ask(
    db: Connection, account: Account, message_id: str, kind: str, about: Mapping[str, Any]
) -> None:
    """Forgetting does not search `about`, so but for the `OPEN` kind it holds no words."""
    drop(db, message_id, kind)
    row = {"message_id": message_id, "kind": kind, "account_id": account.id, "about": about}
    db.execute(insert(questions).values(row))


def mark(db: Connection, account: Account, message_ids: Sequence[str], kind: str) -> None:
    """On those of the messages that still exist."""
    existing = select(messages.c.id).filter_by(account_id=account.id)
    for message_id in db.scalars(existing.where(messages.c.id.in_(message_ids))).all():
        ask(db, account, message_id, kind, {"marked": True})


def asked(db: Connection, message_id: str | None, kind: str) -> Any:
    """What was asked after that message, or None."""
    return db.scalar(select(questions.c.about).filter_by(message_id=message_id or "", kind=kind))


def drop(db: Connection, message_id: str, kind: str) -> None:
    db.execute(delete(questions).filter_by(message_id=message_id, kind=kind))
