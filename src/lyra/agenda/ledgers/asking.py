"""Answering questions about ledgers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from sqlalchemy import Connection

from lyra.agenda.ledgers import queries, sums, wording
from lyra.agenda.ledgers.queries import Which
from lyra.agenda.ledgers.shapes import Field, Ledger, key
from lyra.agenda.saying import Saying
from lyra.errors import InvalidInput
from lyra.language.talk import ledgers as ledger_talk
from lyra.language.talk.ledgers import Measure, Question
from lyra.store.accounts import Account

NONE_YET = 'You have no ledgers. "Log 20 to spending" starts one.'


def figure(
    db: Connection,
    ledger: Ledger,
    measure: Measure | None,
    which: Which = queries.ALL,
    field: str | None = None,
    by: str | None = None,
) -> Saying:
    """In words, with what they come from. Without a measure: the total and the latest rows."""
    rows = queries.rows(db, ledger, which)
    text = wording.answer(ledger, which, sums.summary(ledger, rows, field, by), measure or "total")
    if rows and not measure:
        text += "\n" + wording.table(ledger, rows)
    return Saying.of(text, ledger, *rows)


def listing(db: Connection, account: Account) -> Saying:
    every = queries.every(db, account)
    lines = [f"- {x.name} ({', '.join(['date', *(f.name for f in x.fields)])})" for x in every]
    return Saying.of("\n".join(["Ledgers:", *lines]) if every else NONE_YET, *every)


def answer(db: Connection, account: Account, message: str, today: date) -> Saying | None:
    if ledger_talk.asks_for_list(message):
        return listing(db, account)
    for asked in (ledger_talk.question(message, today), ledger_talk.to_show(message, today)):
        for ledger in queries.every(db, account) if asked else ():
            try:
                if asked and (said := _about(db, ledger, asked)):
                    return said
            except InvalidInput as error:
                return Saying.of(str(error), ledger)
    name = ledger_talk.missing(message)
    return (
        Saying(f'There is no ledger called {name}. "Log 20 to {name}" starts it.') if name else None
    )


def _about(db: Connection, ledger: Ledger, asked: Question) -> Saying | None:
    """None unless every word is accounted for: "how many workouts should I do?" is talk."""
    for naming, filter_ in ledger_talk.readings(asked.subject):
        if (rest := _without(naming, ledger.name)) is None:
            continue
        field, rest = _field_in(rest, [f for f in ledger.fields if f.type == "number"])
        if not ledger_talk.only_filler(rest):
            continue
        which = _which(ledger, filter_)
        if filter_ and not asked.personal and not queries.rows(db, ledger, which):
            continue
        by = asked.by and _grouping(ledger, asked.by)
        if asked.by and not by and not asked.personal:
            continue
        measure = "total" if field and asked.measure == "count" else asked.measure  # "how many km"
        which = replace(which, first=asked.first, last=asked.last)
        return figure(db, ledger, measure, which, field and field.name, by or asked.by)
    return None


def _grouping(ledger: Ledger, words: str) -> str | None:
    names = [*(field.name for field in ledger.fields), *sums.PERIODS]
    return next((name for name in names if key(name) == key(words)), None)


def _which(ledger: Ledger, words: str) -> Which:
    said = re.fullmatch(r"(.+?)(?: is | ?= ?| )(.+)", words)
    if said and (field := ledger.find(said[1])):
        return Which(where={field.name: said[2]})
    return Which(words=ledger_talk.trimmed(words))


def _field_in(words: str, fields: Sequence[Field]) -> tuple[Field | None, str]:
    for field in fields:
        if (rest := _without(words, field.name)) is not None:
            return field, rest
    return None, words


def _without(text: str, name: str) -> str | None:
    """None if the name is not in it."""
    words, size, wanted = text.replace(",", " ").split(), len(name.split()), key(name)
    for at in range(len(words)):
        if key(" ".join(words[at : at + size])) == wanted:
            return " ".join(words[:at] + words[at + size :])
    return None
