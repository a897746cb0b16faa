"""English rules for ledgers."""

from collections.abc import Mapping
from typing import Any

from lyra.actions import Call, Reading, Run
from lyra.agenda.ledgers import asking, book, queries
from lyra.agenda.ledgers.shapes import Ledger, key
from lyra.agenda.saying import Saying
from lyra.features.ledgers import actions, cash
from lyra.features.ledgers.actions import UNCHANGED
from lyra.language.talk import ledgers as ledger_talk
from lyra.language.talk.ledgers import Entry


def commands(run: Run, about: Mapping[str, Any]) -> Reading | None:
    db, text, today = run.db, run.heard.text, run.now.date()
    if called := ledger_talk.to_start(text):
        return Reading([actions.start_ledger(called)], failure=UNCHANGED)
    name = ledger_talk.to_shorten(text)
    if name and (ledger := queries.find(db, run.account, ledger_talk.trimmed(name))):
        if not (rows := queries.rows(db, ledger)):
            return Reading(reply=Saying.of(f"There are no rows in {ledger.name}.", ledger))
        last = max(rows, key=lambda row: row.serial)
        return Reading([actions.remove_row(ledger.id, last.id)], failure=UNCHANGED)
    if not name and (entry := ledger_talk.entry(text, today)) and (into := _into(run, entry)):
        if doubt := ledger_talk.doubt(entry, into[2], today):
            return Reading(reply=Saying(f"{UNCHANGED} {doubt}"), tells=True)
        return Reading([_log(run, entry, *into)], tells=True, failure=UNCHANGED)
    if said := asking.answer(db, run.account, text, today):
        return Reading(reply=said)
    return cash.command(run)


def _into(run: Run, entry: Entry) -> tuple[Ledger | None, str, str] | None:
    """The ledger if it exists, its name, and the words after that."""
    _, rest = ledger_talk.split_name(entry.tail)
    for ledger, after in _named(queries.every(run.db, run.account), entry.tail):
        fits = entry.measured or any(key(f.name) == key(entry.unit) for f in ledger.fields)
        if not entry.strict or (fits and after.strip() == rest.strip()):
            return ledger, ledger.name, after
    new = ledger_talk.new_name(entry)
    return new and (None, *new)


def _log(run: Run, entry: Entry, ledger: Ledger | None, name: str, rest: str) -> Call[Any]:
    fields = ledger.fields if ledger else ()
    units = [f for f in fields if f.type == "number" and key(f.name) == key(entry.unit)]
    number, text = book.usual_in(ledger)
    number = units[0] if units else number
    words = ["" if units else entry.unit, ledger_talk.as_note(rest), entry.note]
    values: dict[str, Any] = {number.name: entry.amount}
    if note := ", ".join(filter(None, words)):
        values[text.name] = note
    needed = [field for field in (number, text) if field.name in values or not ledger]
    day = min(entry.days, default=run.now.date())
    return actions.log_to_ledger(name, values, day, new=True, fields=needed)


def _named(among: list[Ledger], tail: str) -> list[tuple[Ledger, str]]:
    """The ledger whose name the words start with, the longest first, and the words after it."""
    ends = [at for at, char in enumerate(f"{tail} ") if char in " ,:;.("]
    by_key = {key(ledger.name): ledger for ledger in among}
    return [
        (ledger, tail[end:])
        for end in reversed(ends)
        if (ledger := by_key.get(key(ledger_talk.trimmed(tail[:end]))))
    ][:1]
