"""What code has asked the user, so that a bare "yes" or "at four" can be understood."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from lyra.store.accounts import Account
from lyra.store.schema import questions


def ask(
    db: Connection, account: Account, message_id: str, kind: str, about: Mapping[str, Any]
) -> None:
    """`about` holds ids and times. Forgetting does not search it, so it must hold no words."""
    key = {"message_id": message_id, "kind": kind}
    db.execute(delete(questions).filter_by(**key))
    db.execute(insert(questions).values(**key, account_id=account.id, about=about))


def asked(db: Connection, message_id: str | None, kind: str) -> Any:
    """What was asked after that message, or None."""
    return db.scalar(select(questions.c.about).filter_by(message_id=message_id or "", kind=kind))
