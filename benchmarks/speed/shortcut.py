"""Filler as searchable items without the journal, which reads every message afresh."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain

from sqlalchemy import Connection

from benchmarks.speed.filler import Chat
from lyra.language.kinds.traits import Trait
from lyra.slicing import sliced
from lyra.store.index.items import Item

ROWS_A_STATEMENT = 1000


class Shortcut:
    """Reads each sentence once. A message has the terms and traits of its two, and no dates."""

    def __init__(self, texts: Sequence[str], at: datetime) -> None:
        self._read = [sliced("message", "", text, at, Trait(0))[0] for text in texts]

    def items(self, chat: Chat) -> Iterator[Item]:
        at, hers, only_asks = chat.at.timestamp(), Trait.HERS.value, Trait.ONLY_ASKS.value
        for position, (role, first, second) in enumerate(chat.messages):
            a, b = self._read[first], self._read[second]
            traits = (a.traits | b.traits) & ~only_asks | a.traits & b.traits
            yield Item(
                kind="message",
                ref=f"{chat.id} {position}",
                slice=0,
                text=f"{a.text} {b.text}",
                terms=f"{a.terms} {b.terms}",
                at=at,
                session_id=chat.id,
                position=position,
                role=role,
                traits=traits | (hers if role == "assistant" else 0),
                twin=first * len(self._read) + second,
            )


def insert(db: Connection, table: str, columns: Sequence[str], rows: Sequence[tuple]) -> None:
    """Many rows a statement, since SQLite's text index is flushed after each one."""
    names, marks = ", ".join(f'"{c}"' for c in columns), f"({','.join('?' * len(columns))})"
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        some = rows[start : start + ROWS_A_STATEMENT]
        statement = f"INSERT INTO {table} ({names}) VALUES {','.join([marks] * len(some))}"
        db.exec_driver_sql(statement, tuple(chain.from_iterable(some)))
