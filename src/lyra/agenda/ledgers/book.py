"""Changing ledgers. Writes join the caller's transaction, and each gives a receipt."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from lyra.agenda.ledgers import queries, shapes, wording
from lyra.agenda.ledgers.shapes import Dated, Field, Ledger, Row, Value
from lyra.agenda.source import Source
from lyra.clock import Clock
from lyra.errors import Conflict, InvalidInput
from lyra.language.text.clean import clean, one_line
from lyra.language.text.terms import fold
from lyra.store import Store, new_id, receipts, schema
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.store.schema import ledger_rows, ledgers

RECEIPT = "ledger"
USUAL = (Field("amount", "number"), Field("note", "text"))


class Imported(NamedTuple):
    ledger: Ledger
    added: int
    known: int  # rows that the ledger had already
    receipt: Receipt


class Ledgers:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def lock(self, db: Connection) -> None:
        self._store.lock_writers(db)

    def start(
        self, by: Source, name: str, fields: Sequence[Field] = USUAL
    ) -> tuple[Ledger, Receipt]:
        self.lock(by.db)
        ledger = self._make(by, name, fields)
        return ledger, self._report(by, ledger, f"Ledger started: {ledger.name}", made=True)

    def change(
        self, by: Source, old: Ledger, name: str | None = None, more: Sequence[Field] = ()
    ) -> tuple[Ledger, Receipt]:
        """Rename it, or give it more fields."""
        self.lock(by.db)
        new = self._save(by, replace(old, name=name or old.name, fields=[*old.fields, *more]))
        added = [field.name for field in new.fields[len(old.fields) :]]
        said = [f"renamed from {old.name}"] * (new.name != old.name) + [f"has {n}" for n in added]
        text = f"Ledger {new.name}: {', '.join(said) or 'unchanged'}"
        return new, self._report(by, new, text, fields=added, name=name and old.name)

    def log(
        self,
        by: Source,
        name: str,
        day: date,
        values: Mapping[str, object],
        fields: Sequence[Field] = (),
    ) -> tuple[Row, Receipt]:
        """Add a row. The ledger is made if need be, and is given the `fields` that it lacks."""
        ledger, undo = self._opened(by, name, fields, USUAL)
        cells = _checked(ledger, values)
        if not cells:
            raise InvalidInput("A row needs at least one value.")
        [row] = self._insert(by, ledger, [(day, cells)], undo["batch"])
        text = f"Logged to {'the new ledger ' * undo['made']}{ledger.name}"
        return row, self._report(by, ledger, f"{text}: {wording.row(ledger, row)}", row.id, **undo)

    def take_in(
        self,
        by: Source,
        name: str,
        fields: Sequence[Field],
        rows: Sequence[Dated],
        local_only: bool,
    ) -> Imported:
        """Add checked rows as one change. A row is added as often as the ledger is short of it."""
        ledger, undo = self._opened(by, name, fields, ())
        if not set(fields) <= set(ledger.fields):
            raise Conflict("The ledger was changed while the file was read. Try again.")
        have = Counter((r.day, frozenset(r.values.items())) for r in queries.rows(by.db, ledger))
        new = []
        for day, values in rows:
            same = day, frozenset(values.items())
            have[same] -= 1
            if have[same] < 0:
                new.append((day, values))
        self._insert(by, ledger, new, undo["batch"], local_only)
        if local_only and undo["made"]:
            by.db.execute(update(ledgers).filter_by(id=ledger.id).values(local_only=True))
        known = len(rows) - len(new)
        text = f"Imported {wording.rows(len(new))} into {ledger.name}"
        text += f"; it had {known:,} already" * bool(known)
        return Imported(ledger, len(new), known, self._report(by, ledger, text, **undo))

    def edit(
        self, by: Source, ledger: Ledger, old: Row, day: date | None, values: Mapping[str, object]
    ) -> tuple[Row, Receipt]:
        """None empties a cell. Cells that are not named stay."""
        named = {ledger.field(name).name: given for name, given in values.items()}
        new = replace(old, day=day or old.day, values=_checked(ledger, {**old.values, **named}))
        this = update(ledger_rows).filter_by(id=old.id)
        by.db.execute(this.values(day=new.day, cells=shapes.stored(new.values)))
        text = f"Changed in {ledger.name}: {wording.row(ledger, new)}"
        was = {"day": old.day.isoformat(), "cells": shapes.stored(old.values)}
        return new, self._report(by, ledger, text, old.id, **was)

    def strike(self, by: Source, ledger: Ledger, row: Row) -> Receipt:
        by.db.execute(update(ledger_rows).filter_by(id=row.id).values(removed=True))
        text = f"Removed from {ledger.name}: {wording.row(ledger, row)}"
        return self._report(by, ledger, text, row.id, struck=True)

    def remove(self, db: Connection, account: Account, ledger_id: str) -> None:
        """For good, with its rows and receipts."""
        r = schema.receipts.c
        its = (
            r.account_id == account.id,
            r.kind == RECEIPT,
            r.undo["ledger"].as_string() == ledger_id,
        )
        db.execute(delete(schema.receipts).where(*its))
        db.execute(delete(ledgers).filter_by(account_id=account.id, id=ledger_id))

    def drop_fields(self, db: Connection, ledger: Ledger, names: Collection[str]) -> None:
        kept = [field for field in ledger.fields if field.name not in names]
        db.execute(update(ledgers).filter_by(id=ledger.id).values(fields=kept))
        for row in queries.read(db, ledger):
            if any(name in row.values for name in names):
                cells = {name: value for name, value in row.values.items() if name not in names}
                db.execute(
                    update(ledger_rows).filter_by(id=row.id).values(cells=shapes.stored(cells))
                )

    def undo(self, db: Connection, account: Account, receipt: Receipt) -> None:
        self.lock(db)
        how, row = receipt.undo, update(ledger_rows).filter_by(id=receipt.ref)
        if not (ledger := queries.find(db, account, how["ledger"])):
            return
        if "struck" in how:
            db.execute(row.values(removed=False))
        elif "cells" in how:
            db.execute(row.values(day=date.fromisoformat(how["day"]), cells=how["cells"]))
        elif how.get("name"):
            self._save(Source(db, account), replace(ledger, name=how["name"]))
        if "batch" in how:
            db.execute(delete(ledger_rows).filter_by(ledger_id=ledger.id, batch=how["batch"]))
        # What the change made stays if something else has come to use it.
        if how.get("made") or how.get("fields"):
            left = queries.read(db, ledger)
            used = {name for each in left for name in each.values}
            self.drop_fields(db, ledger, set(how.get("fields", ())) - used)
            if how.get("made") and not left:
                db.execute(delete(ledgers).filter_by(id=ledger.id))

    def _opened(
        self, by: Source, name: str, fields: Sequence[Field], otherwise: Sequence[Field]
    ) -> tuple[Ledger, dict[str, Any]]:
        """The ledger with these fields, and how to undo what that took."""
        self.lock(by.db)
        if not (ledger := queries.find(by.db, by.account, name)):
            return self._make(by, name, fields or otherwise), {"batch": new_id(), "made": True}
        if more := [field for field in fields if not ledger.find(field.name)]:
            ledger = self._save(by, replace(ledger, fields=[*ledger.fields, *more]))
        return ledger, {"batch": new_id(), "made": False, "fields": [f.name for f in more]}

    def _make(self, by: Source, name: str, fields: Sequence[Field]) -> Ledger:
        ledger = _valid(by, Ledger(new_id(), name, fields, self._clock(), by.message_id))
        by.db.execute(insert(ledgers).values(**vars(ledger), account_id=by.account.id))
        return ledger

    def _save(self, by: Source, ledger: Ledger) -> Ledger:
        new = _valid(by, ledger)
        by.db.execute(update(ledgers).filter_by(id=new.id).values(name=new.name, fields=new.fields))
        return new

    def _insert(
        self, by: Source, ledger: Ledger, new: Sequence[Dated], batch: str, local_only: bool = False
    ) -> list[Row]:
        c = ledger_rows.c
        so_far = select(func.count().filter(~c.removed), func.coalesce(func.max(c.serial), 0))
        count, last = by.db.execute(so_far.where(c.ledger_id == ledger.id)).one()
        if count + len(new) > shapes.MOST_ROWS:
            raise Conflict(f"A ledger holds at most {shapes.MOST_ROWS:,} rows. Start another.")
        rows = [
            Row(new_id(), *dated, n, by.message_id, local_only)
            for n, dated in enumerate(new, last + 1)
        ]
        shared = {
            "account_id": by.account.id,
            "ledger_id": ledger.id,
            "batch": batch,
            "removed": False,
        }
        shared |= {"message_id": by.message_id, "local_only": local_only}
        own = [
            {"id": r.id, "day": r.day, "serial": r.serial, "cells": shapes.stored(r.values)}
            for r in rows
        ]
        if rows:
            by.db.execute(insert(ledger_rows), [shared | each for each in own])
        return rows

    def _report(self, by: Source, ledger: Ledger, text: str, ref: str = "", **undo: Any) -> Receipt:
        return receipts.issue(
            by.db,
            by.account,
            RECEIPT,
            one_line(text, 400),
            ref=ref or ledger.id,
            undo=undo | {"ledger": ledger.id},
            message_id=by.message_id,
            at=self._clock(),
        )


def usual_in(ledger: Ledger | None) -> tuple[Field, Field]:
    """Where an amount and a note go."""
    if not ledger:
        return USUAL
    amount, note = USUAL
    return ledger.first("number") or amount, ledger.find("note") or ledger.first("text") or note


def _checked(ledger: Ledger, values: Mapping[str, object]) -> dict[str, Value]:
    given = {ledger.field(name): value for name, value in values.items()}
    return {
        field.name: shapes.checked(field, value)
        for field, value in given.items()
        if value is not None and str(value).strip()
    }


def _valid(by: Source, ledger: Ledger) -> Ledger:
    name = " ".join(clean(ledger.name).split())
    fields = [Field(" ".join(clean(field.name).split()), field.type) for field in ledger.fields]
    names = ["date", *(fold(field.name) for field in fields)]
    if not all(0 < len(each) <= shapes.MAX_NAME for each in (name, *names)):
        raise InvalidInput(f"The name of a ledger or field has 1 to {shapes.MAX_NAME} characters.")
    if len(fields) > shapes.MOST_FIELDS:
        raise InvalidInput(f"A ledger has at most {shapes.MOST_FIELDS} fields.")
    if twice := [each for each in names if names.count(each) > 1]:
        raise InvalidInput(f'The ledger has a field called "{twice[0]}" already.')
    others = [other for other in queries.every(by.db, by.account) if other.id != ledger.id]
    if len(others) >= shapes.MOST_LEDGERS:
        raise Conflict(f"There are {shapes.MOST_LEDGERS} ledgers. Delete some first.")
    for other in others:
        if shapes.key(other.name) == shapes.key(name):
            raise Conflict(f"There is a ledger called {other.name} already.")
    return replace(ledger, name=name, fields=fields)
