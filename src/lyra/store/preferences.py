"""An account's own choices, each a JSON value under a name."""

from typing import Any

from sqlalchemy import Connection, bindparam, select, text

from lyra.store.accounts import Account
from lyra.store.schema import preferences

# Built once: a turn reads a dozen.
_THIS = [preferences.c[name] == bindparam(name) for name in ("account_id", "name")]
_GET = select(preferences.c.value).where(*_THIS)
# In one statement, since on PostgreSQL two writers can be here at once.
_PUT = text(
    "INSERT INTO preferences (account_id, name, value) VALUES (:account_id, :name, :value) "
    "ON CONFLICT (account_id, name) DO UPDATE SET value = excluded.value"
).bindparams(bindparam("value", type_=preferences.c.value.type))


def get(db: Connection, account: Account, name: str) -> Any:
    return db.scalar(_GET, {"account_id": account.id, "name": name})


def put(db: Connection, account: Account, name: str, value: Any) -> None:
    db.execute(_PUT, {"account_id": account.id, "name": name, "value": value})
