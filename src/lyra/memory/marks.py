"""The user's marks on a memory: "outdated", and "muted" for "don't bring this up"."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, and_, delete, insert, select

from lyra.errors import NotFound
from lyra.memory.facts import Facts, Source, queries
from lyra.store.accounts import Account
from lyra.store.schema import facts, items, marks, statements

Mark = Literal["outdated", "muted"]


def set_mark(
    db: Connection, book: Facts, account: Account, ref: str, mark: Mark, on: bool, now: datetime
) -> None:
    """`ref` is the id of any memory. A message's mark passes to the facts that rest on it."""
    book.lock(db, account)
    known = select(items.c.id).where(items.c.account_id == account.id, items.c.ref == ref)
    if db.scalar(known.limit(1)) is None:
        raise NotFound("No memory has that id.")
    resting = select(statements.c.fact_id).where(
        statements.c.message_id == ref,
        statements.c.fact_id == facts.c.id,
        statements.c.version == facts.c.version,
    )
    affected = queries.read(db, queries.facts_where(account, facts.c.id == ref))
    refs = set() if affected else {ref}
    affected += queries.read(db, queries.facts_where(account, facts.c.id.in_(db.scalars(resting))))
    ids = {fact.id for fact in affected}
    if mark == "muted":
        refs |= ids
    elif on:
        for fact in affected:
            if not fact.true_until:
                book.end(db, account, fact, Source("user", max(now, fact.said_at)))
    else:
        endings = and_(statements.c.fact_id.in_(ids), statements.c.ends)
        book.unsay(db, account, db.scalars(select(statements.c.id).where(endings)).all())
    db.execute(delete(marks).where(marks.c.ref.in_(refs), marks.c.mark == mark))
    if on and refs:
        db.execute(
            insert(marks), [{"ref": r, "mark": mark, "account_id": account.id} for r in refs]
        )


def silenced(db: Connection, account: Account) -> set[str | None]:
    """The ids of what is not to be brought up, with the messages behind such facts."""
    refs = select(marks.c.ref).filter_by(account_id=account.id, mark="muted")
    said = select(statements.c.message_id).where(statements.c.fact_id.in_(refs))
    return {*db.scalars(refs), *db.scalars(said)} - {None}
