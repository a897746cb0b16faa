"""Reading ledgers and their rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import ColumnElement, Connection, select

from lyra.agenda.ledgers.shapes import Field, Ledger, Row, Value, checked, key, restored
from lyra.errors import InvalidInput, NotFound
from lyra.store.accounts import Account
from lyra.store.locality import said_locally
from lyra.store.schema import ledger_rows, ledgers

MISSING = "No ledger has that id or name."


@dataclass(frozen=True)
class Which:
    """Rows between two days, both included, with these values and these words."""

    first: date | None = None
    last: date | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    words: str = ""  # in any text field


ALL = Which()


def every(db: Connection, account: Account) -> list[Ledger]:
    c = ledgers.c
    local = c.local_only | said_locally(c.message_id)
    found = select(c.id, c.name, c.fields, c.created_at, c.message_id, local)
    return [
        Ledger(id_, name, [Field(*pair) for pair in fields], at, message_id, bool(private))
        for id_, name, fields, at, message_id, private in db.execute(
            found.filter_by(account_id=account.id).order_by(c.created_at, c.id)
        )
    ]


def find(db: Connection, account: Account, id_or_name: str) -> Ledger | None:
    wanted = key(id_or_name)
    return next(
        (x for x in every(db, account) if x.id == id_or_name or key(x.name) == wanted), None
    )


def get(db: Connection, account: Account, id_or_name: str) -> Ledger:
    if found := find(db, account, id_or_name):
        return found
    raise NotFound(MISSING)


def rows(db: Connection, ledger: Ledger, which: Which = ALL) -> list[Row]:
    """The oldest first."""
    c, first, last = ledger_rows.c, which.first or date.min, which.last or date.max
    if first > last:
        raise InvalidInput(f"The period ends ({last}) before it starts ({first}).")
    fields = {ledger.field(name): given for name, given in which.where.items()}
    wanted = {its.name: _comparable(checked(its, given)) for its, given in fields.items()}
    words = set(key(which.words).split())
    return [
        row
        for row in read(db, ledger, ~c.removed, c.day.between(first, last))
        if all(_comparable(row.values.get(name, "")) == value for name, value in wanted.items())
        and (not words or words <= _words(row))
    ]


def row(db: Connection, ledger: Ledger, row_id: str) -> Row:
    if found := read(db, ledger, ~ledger_rows.c.removed, ledger_rows.c.id == row_id):
        return found[0]
    raise NotFound("The ledger has no row with that id.")


def read(db: Connection, ledger: Ledger, *conditions: ColumnElement[bool]) -> list[Row]:
    """Removed rows too."""
    c = ledger_rows.c
    local = c.local_only | said_locally(c.message_id)
    found = select(c.id, c.day, c.cells, c.serial, c.message_id, local)
    found = found.where(c.ledger_id == ledger.id, *conditions).order_by(c.day, c.serial)
    return [
        Row(id_, day, restored(ledger.fields, cells), serial, message_id, bool(private))
        for id_, day, cells, serial, message_id, private in db.execute(found)
    ]


def _comparable(value: Value) -> Value:
    return value.casefold() if isinstance(value, str) else value


def _words(row: Row) -> set[str]:
    text = " ".join(value for value in row.values.values() if isinstance(value, str))
    return set(key(text).split()) | set(key(re.sub(r"\W", " ", text)).split())
