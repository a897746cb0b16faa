"""Forgetting ledgers, fields and rows."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, delete, select

from lyra.agenda.ledgers import queries, wording
from lyra.agenda.ledgers.book import RECEIPT, Ledgers
from lyra.agenda.ledgers.shapes import Ledger, stored
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.forgettable import Found, Target
from lyra.store.schema import cash_moves, ledger_rows, ledgers, receipts


class ForgettableLedgers:
    tables = (ledgers, ledger_rows, cash_moves)

    def __init__(self, book: Ledgers) -> None:
        self._book = book

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        found = [thing for x in queries.every(db, account) for thing in _in(db, x, target)]
        going, r = {thing.id for thing in found}, receipts.c
        # A receipt may be all that is left of a value that was changed or undone.
        given = select(r.id, r.ref, r.text, r.undo).filter_by(account_id=account.id, kind=RECEIPT)
        for id_, ref, text, undo in db.execute(given):
            was = undo.get("cells", {})
            if ref not in going and target.holds(text, undo.get("name"), *was, *was.values()):
                found.append(Found("ledger receipt", id_, text))
        return found

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        for kind, table in (("ledger row", ledger_rows), ("ledger receipt", receipts)):
            for some in batches(thing.id for thing in found if thing.kind == kind):
                db.execute(delete(table).where(table.c.id.in_(some)))
        for thing in found:
            if thing.kind == "ledger":
                self._book.remove(db, account, thing.id)
            elif thing.kind == "ledger field":
                self._book.drop_fields(db, queries.get(db, account, thing.id), [thing.text])


def _in(db: Connection, ledger: Ledger, target: Target) -> Iterator[Found]:
    named = ledger.id in target.ids or target.holds(ledger.name)
    rows = queries.read(db, ledger)
    going = [
        row
        for row in rows
        if named
        or row.id in target.ids
        or row.message_id in target.message_ids
        or target.holds(*(cell for cell in stored(row.values).values() if isinstance(cell, str)))
    ]
    yield from (
        Found("ledger row", r.id, f"{ledger.name}: {wording.row(ledger, r)}") for r in going
    )
    # It outlives the message that started it, if it holds anything else.
    if named or (ledger.message_id in target.message_ids and len(going) == len(rows)):
        yield Found("ledger", ledger.id, ledger.name)
    else:
        yield from (
            Found("ledger field", ledger.id, n) for n, _ in ledger.fields if target.holds(n)
        )
