"""Ending the facts that state a project's decision once another has replaced it."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, select

from lyra.memory.facts import queries
from lyra.memory.facts.book import Facts
from lyra.memory.facts.reader import Reader
from lyra.memory.facts.shapes import Source
from lyra.store.accounts import Account
from lyra.store.schema import facts, statements


class Overturning:
    def __init__(self, book: Facts, reader: Reader) -> None:
        self._book = book
        self._reader = reader

    def end(
        self, db: Connection, account: Account, fact_ids: Collection[str], at: datetime
    ) -> None:
        """The ending has no message, so it lasts for as long as any successor does."""
        self._book.lock(db, account)
        holding = queries.facts_where(
            account, facts.c.id.in_(fact_ids), queries.HOLDS, ~facts.c.critical
        )
        for fact in queries.read(db, holding):
            self._book.end(db, account, fact, Source("code", max(at, fact.said_at)))

    def restore(self, db: Connection, account: Account, fact_ids: Collection[str]) -> None:
        """Takes back `end`, and no ending that the user said or marked."""
        s = statements.c
        ours = (s.ends, s.made_by == "code", s.message_id.is_(None), s.text == "")
        endings = select(s.id).where(s.fact_id.in_(fact_ids), *ours)
        self._book.unsay(db, account, db.scalars(endings).all())

    def leave(self, db: Connection, account: Account, message_id: str) -> None:
        """A model that has yet to read the message would make it a fact again."""
        self._reader.leave(db, account, [message_id])
