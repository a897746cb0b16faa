"""An account's own choices, each a JSON value under a name."""

from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select

from lyra.store.accounts import Account
from lyra.store.schema import preferences

# Built once: a turn reads a dozen.
_THIS = [preferences.c[name] == bindparam(name) for name in ("account_id", "name")]
_GET, _DROP = select(preferences.c.value).where(*_THIS), delete(preferences).where(*_THIS)


def get(db: Connection, account: Account, name: str) -> Any:
    return db.scalar(_GET, {"account_id": account.id, "name": name})


def put(db: Connection, account: Account, name: str, value: Any) -> None:
    this = {"account_id": account.id, "name": name}
    db.execute(_DROP, this)
    db.execute(insert(preferences), this | {"value": value})
