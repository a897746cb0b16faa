"""Ledgers in live talk."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection

from lyra.agenda.ledgers import asking, book, queries
from lyra.agenda.ledgers.book import Ledgers
from lyra.agenda.ledgers.shapes import Ledger, key
from lyra.agenda.saying import Saying
from lyra.agenda.source import Source
from lyra.errors import InvalidInput, LyraError
from lyra.hearing import Heard, Outcome
from lyra.language.talk import ledgers as ledger_talk
from lyra.language.talk.ledgers import Entry
from lyra.store import Store, receipts
from lyra.store.schema import ledger_rows

NOT_STORED = "No ledger was changed, since this chat is off the record."
Act = Callable[[Source], Saying]


class LedgerListener:
    def __init__(self, store: Store, ledgers: Ledgers) -> None:
        self._store = store
        self._ledgers = ledgers

    def obey(self, heard: Heard) -> Outcome | None:
        with self._store.read() as db:
            act = self._asked_for(db, heard)
            said = None if act else asking.answer(db, heard.account, heard.text, heard.at.date())
        if act:
            try:
                with self._store.write() as db:
                    self._ledgers.lock(db)
                    by = Source(db, heard.account, heard.message_id, heard.at)
                    said = _done_before(db, heard) or act(by)
            except LyraError as error:
                said = Saying(f"No ledger was changed. {error}")
        if not said or heard.answered:
            return None
        return said.as_reply(tells=bool(ledger_talk.entry(heard.text, heard.at.date())))

    def off_the_record(self, heard: Heard) -> Outcome | None:
        with self._store.read() as db:
            if self._asked_for(db, heard):
                return Outcome(NOT_STORED)
            said = asking.answer(db, heard.account, heard.text, heard.at.date())
        return said.as_reply() if said else None

    def _asked_for(self, db: Connection, heard: Heard) -> Act | None:
        if called := ledger_talk.to_start(heard.text):
            return lambda by: Saying(self._ledgers.start(by, called)[1].text)
        if name := ledger_talk.to_shorten(heard.text):
            ledger = queries.find(db, heard.account, ledger_talk.trimmed(name))
            return partial(self._shorten, ledger) if ledger else None
        if not (entry := ledger_talk.entry(heard.text, heard.at.date())):
            return None
        _, rest = ledger_talk.split_name(entry.tail)
        for ledger, after in _named(queries.every(db, heard.account), entry.tail):
            fits = entry.measured or any(key(f.name) == key(entry.unit) for f in ledger.fields)
            if not entry.strict or (fits and after.strip() == rest.strip()):
                return partial(self._log, heard, entry, ledger, ledger.name, after)
        new = ledger_talk.new_name(entry)
        return new and partial(self._log, heard, entry, None, *new)

    def _log(
        self, heard: Heard, entry: Entry, ledger: Ledger | None, name: str, rest: str, by: Source
    ) -> Saying:
        if doubt := ledger_talk.doubt(entry, rest, heard.at.date()):
            raise InvalidInput(doubt)
        fields = ledger.fields if ledger else ()
        units = [f for f in fields if f.type == "number" and key(f.name) == key(entry.unit)]
        number, text = book.usual_in(ledger)
        number = units[0] if units else number
        words = ["" if units else entry.unit, ledger_talk.as_note(rest), entry.note]
        values: dict[str, object] = {number.name: entry.amount}
        if note := ", ".join(filter(None, words)):
            values[text.name] = note
        needed = [field for field in (number, text) if field.name in values or not ledger]
        day = min(entry.days, default=heard.at.date())
        receipt = self._ledgers.log(by, name, day, values, needed)[1]
        return Saying(receipt.text, local_only=bool(ledger and ledger.local_only))

    def _shorten(self, ledger: Ledger, by: Source) -> Saying:
        if not (rows := queries.rows(by.db, ledger)):
            return Saying.of(f"There are no rows in {ledger.name}.", ledger)
        last = max(rows, key=lambda row: row.serial)
        return Saying.of(self._ledgers.strike(by, ledger, last).text, ledger, last)


def _named(among: list[Ledger], tail: str) -> list[tuple[Ledger, str]]:
    """The ledger whose name the words start with, the longest first, and the words after it."""
    ends = [at for at, char in enumerate(f"{tail} ") if char in " ,:;.("]
    by_key = {key(ledger.name): ledger for ledger in among}
    return [
        (ledger, tail[end:])
        for end in reversed(ends)
        if (ledger := by_key.get(key(ledger_talk.trimmed(tail[:end]))))
    ][:1]


def _done_before(db: Connection, heard: Heard) -> Saying | None:
    """A regenerated reply changes nothing again."""
    for given in receipts.of_message(db, heard.account, heard.message_id):
        if given.kind == book.RECEIPT:
            ledger = queries.find(db, heard.account, given.undo["ledger"])
            rows = queries.read(db, ledger, ledger_rows.c.id == given.ref) if ledger else []
            text = f"Undone: {given.text}" if given.undone else given.text
            return Saying.of(text, *filter(None, [ledger]), *rows)
    return None
