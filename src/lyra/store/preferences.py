"""An account's own choices, each a JSON value under a name."""

from typing import Any

from sqlalchemy import Connection, delete, insert, select

from lyra.store.accounts import Account
from lyra.store.schema import preferences


def get(db: Connection, account: Account, name: str) -> Any:
    return db.scalar(select(preferences.c.value).filter_by(account_id=account.id, name=name))


def put(db: Connection, account: Account, name: str, value: Any) -> None:
    db.execute(delete(preferences).filter_by(account_id=account.id, name=name))
    db.execute(insert(preferences).values(account_id=account.id, name=name, value=value))
