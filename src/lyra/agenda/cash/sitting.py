"""A sitting: one stretch at the table, as it follows from a chat's rows in the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal, localcontext
from typing import NamedTuple

from sqlalchemy import Connection, select

from lyra.agenda.ledgers import book, queries
from lyra.agenda.ledgers.shapes import EXACT, Ledger, Row, tidy
from lyra.language.talk.cash import Kind
from lyra.store.schema import cash_moves, ledger_rows, messages

OUT: tuple[Kind, ...] = ("cash-out", "bust")
LEFT, GAVE_UP = timedelta(hours=12), timedelta(hours=2)  # with no word; after a bust
QUICKLY = timedelta(minutes=30)


class Entry(NamedTuple):
    kind: Kind
    at: datetime
    amount: Decimal  # as in the ledger: money in is negative
    row: Row


@dataclass(frozen=True)
class Sitting:
    entries: Sequence[Entry] = ()

    @property
    def put_in(self) -> Decimal:
        return _sum([e.amount.copy_negate() for e in self.entries if e.kind not in OUT])

    @property
    def taken_out(self) -> Decimal:
        return _sum([e.amount for e in self.entries if e.kind in OUT])

    @property
    def net(self) -> Decimal:
        return _sum([e.amount for e in self.entries])

    @property
    def over(self) -> bool:
        return self.entries[-1].kind in OUT

    def quick_rebuys(self, now: datetime) -> int:
        """Buying in again counts. Topping up a stack is ordinary play."""
        again = [e for e in self.entries[1:] if e.kind in ("buy-in", "rebuy")]
        return sum(now - e.at <= QUICKLY for e in again)


def latest(db: Connection, ledger: Ledger, session_id: str) -> Sitting:
    """Amounts are read from the rows, so undoing or editing one corrects the net."""
    its = (
        select(cash_moves.c.row_id, cash_moves.c.kind, messages.c.at)
        .join(ledger_rows, ledger_rows.c.id == cash_moves.c.row_id)
        .join(messages, messages.c.id == ledger_rows.c.message_id)
        .where(ledger_rows.c.ledger_id == ledger.id, messages.c.session_id == session_id)
    )
    moves = {row_id: (kind, at) for row_id, kind, at in db.execute(its)}
    among = ledger_rows.c.id.in_(its.with_only_columns(cash_moves.c.row_id).correlate(None))
    field = book.usual_in(ledger)[0].name
    entries: list[Entry] = []
    for row in sorted(queries.read(db, ledger, ~ledger_rows.c.removed, among), key=_serial):
        if row.id in moves and isinstance(amount := row.values.get(field), Decimal):
            entry = Entry(*moves[row.id], amount, row)
            if entries and _starts_anew(entries[-1], entry):
                entries = []
            entries.append(entry)
    return Sitting(entries)


def _starts_anew(last: Entry, entry: Entry) -> bool:
    if last.kind == "cash-out":
        return True
    pause = entry.at - last.at
    return pause > GAVE_UP if last.kind == "bust" else entry.kind == "buy-in" and pause > LEFT


def _serial(row: Row) -> int:
    return row.serial


def _sum(amounts: Sequence[Decimal]) -> Decimal:
    with localcontext(EXACT):
        return tidy(sum(amounts, Decimal(0)))
