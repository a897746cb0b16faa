"""Tokens and logins. Only a hash is kept; a secret is 256 random bits, so a fast one will do."""

import hashlib
import re
import secrets
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select

from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.store.accounts import Account
from lyra.store.ids import new_id
from lyra.store.schema import tokens

# A login is a browser's cookie. The last two can only be traded for one, and only once.
Kind = Literal["token", "login", "phone", "setup"]
LIFETIMES: dict[Kind, timedelta] = {
    "login": timedelta(days=180),
    "phone": timedelta(minutes=10),
    "setup": timedelta(days=1),
}
MOST = 1000  # of an account
MAX_LABEL_CHARS = 100
SHAPE = re.compile(r"lyra_[0-9a-f]{64}")


@dataclass(frozen=True)
class Token:
    id: str
    account_id: int
    kind: Kind
    label: str
    read_only: bool
    project_id: str | None
    parent_id: str | None
    created_at: datetime
    expires_at: datetime | None


class Issued(NamedTuple):
    token: Token
    secret: str


_COLUMNS = [tokens.c[field.name] for field in fields(Token)]


def issue(
    db: Connection,
    account: Account,
    kind: Kind,
    now: datetime,
    *,
    label: str = "",
    read_only: bool = False,
    project_id: str | None = None,
    parent_id: str | None = None,
) -> Issued:
    if len(label) > MAX_LABEL_CHARS or not label.isprintable():
        raise InvalidInput(f"A token's label is up to {MAX_LABEL_CHARS} printable characters.")
    db.execute(delete(tokens).where(tokens.c.expires_at <= now))
    if len(of(db, account, now)) >= MOST:
        raise Conflict(f"There are {MOST:,} tokens and logins already. Revoke some first.")
    if kind == "token" and not (read_only or project_id):
        # Set-up is over, and its secret lies in a log.
        db.execute(delete(tokens).filter_by(account_id=account.id, kind="setup"))
    ends = now + LIFETIMES[kind] if kind in LIFETIMES else None
    token = Token(new_id(), account.id, kind, label, read_only, project_id, parent_id, now, ends)
    secret = f"lyra_{secrets.token_hex(32)}"
    db.execute(insert(tokens).values(**vars(token), digest=_digest(secret)))
    return Issued(token, secret)


def find(db: Connection, secret: str, now: datetime) -> Token | None:
    if not SHAPE.fullmatch(secret):
        return None
    return next(iter(_valid(db, now, tokens.c.digest == _digest(secret))), None)


def of(db: Connection, account: Account, now: datetime) -> list[Token]:
    """Its tokens and logins, oldest first."""
    lasting = tokens.c.kind.in_(("token", "login"))
    return _valid(db, now, tokens.c.account_id == account.id, lasting)


def revoke(db: Connection, account: Account, token_id: str) -> None:
    if not db.execute(delete(tokens).filter_by(account_id=account.id, id=token_id)).rowcount:
        raise NotFound("No token has that id.")


def revoke_all(db: Connection, account: Account) -> None:
    db.execute(delete(tokens).filter_by(account_id=account.id))


def use_up(db: Connection, token: Token) -> bool:
    """Ends it, and the others of its kind. False if someone else was first."""
    alike = delete(tokens).filter_by(account_id=token.account_id, kind=token.kind)
    return token.id in db.scalars(alike.returning(tokens.c.id)).all()


def for_setup(db: Connection, owner: Account, now: datetime) -> str | None:
    """A one-time secret, unless the owner has a token to get in with."""
    if any(t.kind == "token" and not (t.read_only or t.project_id) for t in of(db, owner, now)):
        return None
    return issue(db, owner, "setup", now).secret


def _valid(db: Connection, now: datetime, *which: ColumnElement[bool]) -> list[Token]:
    current = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > now)
    found = select(*_COLUMNS).where(current, *which).order_by(tokens.c.created_at, tokens.c.id)
    return [Token(*row) for row in db.execute(found)]


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
