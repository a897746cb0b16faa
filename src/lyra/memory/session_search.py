"""Finding sessions by the words of their titles and messages."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, select

from lyra.language.text.clean import one_line
from lyra.language.text.terms import fold, terms, words
from lyra.memory import sessions
from lyra.memory.sessions import Session
from lyra.store import Store, schema
from lyra.store.accounts import Account
from lyra.store.schema import items

CANDIDATES = 5000  # slices that hold the rarest word
EXCERPT_CHARS, LEAD_CHARS = 110, 25


@dataclass(frozen=True)
class Match:
    session: Session
    position: int | None = None  # of the latest message that has the words
    excerpt: str | None = None


def search(store: Store, account: Account, query: str, limit: int) -> tuple[list[Match], bool]:
    """Newest first, and whether there are more. If so, matching titles are kept first."""
    pieces, wanted = fold(query).split(), set(terms(query))
    if not pieces:
        return [], False
    table = schema.sessions.c
    every = select(table.id, table.title).where(table.account_id == account.id)
    with store.read() as db:
        said = _said(store, db, account, wanted)
        by_title, by_talk = list[str](), list[str]()
        # Folded here, since SQLite knows the case of ASCII only.
        for id_, title in db.execute(every.order_by(table.updated_at.desc(), table.id.desc())):
            folded = fold(title or "")
            if all(piece in folded for piece in pieces):
                by_title.append(id_)
            elif id_ in said:
                by_talk.append(id_)
        kept = sessions.among(db, account, (by_title + by_talk)[:limit])
    found = [
        Match(s, said[s.id][0], _excerpt(said[s.id][1], wanted)) if s.id in said else Match(s)
        for s in kept
    ]
    return found, len(by_title) + len(by_talk) > limit


def _said(
    store: Store, db: Connection, account: Account, wanted: set[str]
) -> dict[str | None, tuple[int, str]]:
    """By session, the position and text of the latest slice that has every term."""
    if not wanted:
        return {}
    counts = store.engine.term_counts(db, account.id, [*wanted])
    rarest = min(wanted, key=lambda term: counts.get(term, 0))
    ids = store.engine.match(db, account.id, {rarest: 1.0}, CANDIDATES)
    slices = select(items.c.session_id, items.c.position, items.c.text, items.c.terms)
    slices = slices.where(items.c.id.in_(ids), items.c.kind == "message")
    return {
        row.session_id: (row.position, row.text)
        for row in db.execute(slices.order_by(items.c.position))
        if wanted.issubset(row.terms.split())
    }


def _excerpt(text: str, wanted: Collection[str]) -> str:
    first = next((at for at, _, its in words(text) if any(term in wanted for term in its)), 0)
    if first <= LEAD_CHARS:
        return one_line(text, EXCERPT_CHARS)
    start = text.find(" ", first - LEAD_CHARS, first) + 1 or first
    return "…" + one_line(text[start:], EXCERPT_CHARS)
