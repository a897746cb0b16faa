"""The people who use this Lyra."""

import re
import secrets
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, delete, func, insert, select, update

from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.store.database import Store
from lyra.store.schema import accounts

FIRST = "me"


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    owner: bool
    secret: bytes = field(repr=False)


_COLUMNS = (accounts.c.id, accounts.c.name, accounts.c.owner, accounts.c.secret)


def ensure(store: Store, name: str, now: datetime) -> Account:
    """The account of that name, made if need be. The first one is the owner."""
    with store.write() as db:
        store.engine.lock(db, "accounts")
        row = db.execute(select(*_COLUMNS).where(accounts.c.name == name)).first()
        if row is None:
            first = db.scalar(select(accounts.c.id).limit(1)) is None
            new = insert(accounts).values(
                name=name, owner=first, removals=0, secret=secrets.token_bytes(32), created_at=now
            )
            row = db.execute(new.returning(*_COLUMNS)).one()
    return Account(*row)


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
        raise InvalidInput("A name is 1 to 64 letters, digits and . _ - @, with no spaces.")


def add(store: Store, name: str, now: datetime) -> Account:
    check_name(name)
    if any(other.name.casefold() == name.casefold() for other in everyone(store)):
        raise Conflict(f"{name} has an account already. For a token, run: lyra user token {name}")
    return ensure(store, name, now)


def named(store: Store, name: str) -> Account:
    known = everyone(store)
    for account in known:
        if account.name.casefold() == name.casefold():
            return account
    raise NotFound(f"No account has that name. There are: {', '.join(a.name for a in known)}.")


def remove(db: Connection, account: Account) -> None:
    """With every row of theirs."""
    if account.owner:
        raise Conflict("The owner's account cannot be removed.")
    db.execute(delete(accounts).where(accounts.c.id == account.id))


def count(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(accounts)) or 0


def get(db: Connection, account_id: int) -> Account:
    return Account(*db.execute(select(*_COLUMNS).where(accounts.c.id == account_id)).one())


def owner(db: Connection) -> Account | None:
    row = db.execute(select(*_COLUMNS).where(accounts.c.owner)).first()
    return Account(*row) if row else None


def everyone(store: Store) -> list[Account]:
    with store.read() as db:
        return [Account(*row) for row in db.execute(select(*_COLUMNS).order_by(accounts.c.id))]


def last_zone(store: Store, account: Account, sent: str | None) -> str | None:
    """The zone that a client last sent, so that clients which send none get it too."""
    this = accounts.c.id == account.id
    with store.read() as db:
        known: str | None = db.scalar(select(accounts.c.tz).where(this))
    if sent and sent != known:
        with store.write() as db:
            db.execute(update(accounts).where(this).values(tz=sent))
    return sent or known
