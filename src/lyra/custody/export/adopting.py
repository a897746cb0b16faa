"""Copying one account from a staged export into the database."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Table, delete, insert, select, update

from lyra.custody.export import tables
from lyra.store import Store, schema
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.index import items

Row = dict[str, Any]


@dataclass
class Adoption:
    store: Store
    source: Connection
    db: Connection
    old: Account  # in the export
    new: Account
    counts: Counter[str] = field(default_factory=Counter)
    overruled: int = 0  # preferences that the account had set otherwise
    _statements: dict[int, int] = field(default_factory=dict)

    def run(self) -> None:
        a = schema.accounts
        row = self.source.execute(select(a).filter_by(id=self.old.id)).one()
        theirs = {name: getattr(row, name) for name in ("tz", "secret", "removals", "created_at")}
        self.db.execute(update(a).filter_by(id=self.new.id).values(theirs))
        for table in tables.exported():
            # A token must not come to open another account than the one that it was made for.
            same = (self.old.name, self.old.owner) == (self.new.name, self.new.owner)
            if table is not a and (same or table is not schema.tokens):
                self._copy(table)

    def _copy(self, table: Table) -> None:
        theirs = select(table).filter_by(account_id=self.old.id).order_by(*table.primary_key)
        own = [key.parent for key in table.foreign_keys if key.column.table is table]
        rows = (
            self._adapted(table, dict(row)) | {column.name: None for column in own}
            for row in self.source.execute(theirs).mappings()
        )
        for some in batches(rows, 200):
            self._insert(table, some)
            self.counts[table.name] += len(some)
        for column in own:  # a row may point at a later one
            for row in self.source.execute(theirs.where(column.is_not(None))).mappings():
                this = update(table).filter_by(id=row["id"])
                self.db.execute(this.values({column.name: row[column.name]}))

    def _adapted(self, table: Table, row: Row) -> Row:
        row["account_id"] = self.new.id
        if table is schema.items:
            row["embedded_by"] = items.OWN_BACKLOG if row["role"] == "user" else items.BACKLOG
        elif table is schema.jobs and row["state"] == "running":
            row |= {"state": "waiting", "lease": None}
        elif table is schema.receipts:
            if isinstance(undo := row["undo"], dict) and "statement" in undo:
                row["undo"] = undo | {"statement": self._statements.get(undo["statement"], 0)}
        elif row.get("user_id") == self.old.name:  # the scope of facts from chat
            row["user_id"] = self.new.name
        return row

    def _insert(self, table: Table, rows: list[Row]) -> None:
        # Other accounts may have these numbers, so rows get new ones, in the same order.
        serial = table.autoincrement_column
        numbers = [row.pop(serial.name) for row in rows] if serial is not None else []
        if table is schema.statements:
            for number, row in zip(numbers, rows, strict=True):
                made = self.db.execute(insert(table).returning(table.c.id), row)
                self._statements[number] = made.scalar_one()
        elif table is schema.preferences:
            for row in rows:
                this = delete(table).filter_by(account_id=self.new.id, name=row["name"])
                was = self.db.scalars(this.returning(table.c.value))
                self.overruled += sum(value != row["value"] for value in was)
            self.db.execute(insert(table), rows)
        elif table in (schema.jobs, schema.tokens):
            self.db.execute(self.store.engine.insert_if_new(table), rows)
        else:
            self.db.execute(insert(table), rows)
