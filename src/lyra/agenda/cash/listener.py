"""Buy-ins and cash-outs in live talk. It hears only chats in cash mode."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlalchemy import Connection, insert

from lyra.agenda.cash import sitting
from lyra.agenda.cash.sitting import OUT, Sitting
from lyra.agenda.ledgers import book, queries
from lyra.agenda.ledgers.book import Ledgers
from lyra.agenda.ledgers.listener import NOT_STORED
from lyra.agenda.saying import Saying
from lyra.agenda.source import Source
from lyra.errors import InvalidInput, LyraError
from lyra.hearing import Heard, Outcome
from lyra.language.talk import cash as cash_talk
from lyra.language.talk.cash import Move, Told
from lyra.store import Store, receipts
from lyra.store.schema import cash_moves

LEDGER = "poker"
NO_SITTING = 'No buy-in yet in this chat. "Bought in for 200" starts a sitting.'
TOO_MANY = 2  # quick rebuys


class CashListener:
    def __init__(
        self, store: Store, ledgers: Ledgers, at_table: Callable[[Connection, Heard], bool]
    ) -> None:
        self._store = store
        self._ledgers = ledgers
        self._at_table = at_table

    def listen(self, heard: Heard) -> Outcome | None:
        if not (told := self._told(heard)):
            return None
        try:
            logged = self._log(heard, told.moves) if told.moves else []
        except LyraError as error:
            return _worded(told, f"No ledger was changed. {error}")
        # With more in the message she replies herself, and the receipts tell of the rows.
        return None if heard.answered else self._standing(heard, told, [] if told.more else logged)

    def off_the_record(self, heard: Heard) -> Outcome | None:
        if not (told := self._told(heard)):
            return None
        return _worded(told, NOT_STORED) if told.moves else self._standing(heard, told, [])

    def _told(self, heard: Heard) -> Told | None:
        with self._store.read() as db:
            return cash_talk.read(heard.text) if self._at_table(db, heard) else None

    def _log(self, heard: Heard, moves: Sequence[Move]) -> list[str]:
        """A regenerated reply logs nothing again."""
        with self._store.write() as db:
            self._ledgers.lock(db)
            by = Source(db, heard.account, heard.message_id, heard.at)
            before = receipts.of_message(db, heard.account, heard.message_id)
            given = [receipt for receipt in before if receipt.kind == book.RECEIPT]
            given = given or [self._row(by, heard, move) for move in moves]
        return [f"{'Undone: ' * receipt.undone}{receipt.text}." for receipt in given]

    def _row(self, by: Source, heard: Heard, move: Move) -> receipts.Receipt:
        out = move.kind in OUT
        if move.amount is None or move.amount < 0 or not (move.amount or out):
            raise InvalidInput(f'How much? Say it with the amount, as in "{move.kind} 200".')
        number, text = book.usual_in(queries.find(by.db, by.account, LEDGER))
        values = {
            number.name: move.amount if out else move.amount.copy_negate(),
            text.name: f"{move.kind} {move.where}".strip(),
        }
        row, receipt = self._ledgers.log(by, LEDGER, heard.at.date(), values, [number, text])
        by.db.execute(
            insert(cash_moves).values(account_id=by.account.id, row_id=row.id, kind=move.kind)
        )
        return receipt

    def _standing(self, heard: Heard, told: Told, logged: list[str]) -> Outcome | None:
        with self._store.read() as db:
            ledger = queries.find(db, heard.account, LEDGER)
            now = sitting.latest(db, ledger, heard.session_id) if ledger else Sitting()
        wanted = told.asks or bool(told.moves)
        if not (ledger and now.entries):
            return _worded(told, "\n".join([*logged, NO_SITTING])) if wanted else None
        said = Saying.of(_in_words(now), ledger, *(entry.row for entry in now.entries))
        rebuys = now.quick_rebuys(heard.at) if told.moves and not now.over else 0
        return replace(
            _worded(told, "\n".join([*logged, said.text])) if wanted else Outcome(),
            background=f"- Poker. {said.text}",
            local_only=said.local_only,
            sources=said.sources,
            caution=f"That's {rebuys} rebuys in half an hour." if rebuys >= TOO_MANY else None,
        )


def _worded(told: Told, text: str) -> Outcome:
    return Outcome(aside=text) if told.more else Outcome(text)


def _in_words(now: Sitting) -> str:
    net = f"{now.net:+f}" if now.net else "0"
    if not now.over:
        return f"This sitting: in for {now.put_in:f}. Net {net}, not counting your stack."
    if not now.put_in:
        return f"This sitting: out with {now.taken_out:f}, and no buy-in in this chat. Net {net}."
    return f"This sitting: in for {now.put_in:f}, out with {now.taken_out:f}. Net {net}."
