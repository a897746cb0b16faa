"""The talk that she may dream of."""

from collections.abc import Collection
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, select

from lyra.clock import localize
from lyra.language.text.gist import READ_CHARS
from lyra.store.accounts import Account
from lyra.store.locality import LOCAL
from lyra.store.schema import facts, marks, messages, statements, undreamt

MOST = 400  # messages; the latest
_SAYS = statements.c.message_id == messages.c.id
_MUTED_FACT = (marks.c.ref == statements.c.fact_id, marks.c.mark == "muted")
MUTED = exists().where(marks.c.ref == messages.c.id, marks.c.mark == "muted") | exists().where(
    _SAYS, *_MUTED_FACT
)
OUTDATED = exists().where(marks.c.ref == messages.c.id, marks.c.mark == "outdated") | (
    exists().where(
        _SAYS,
        ~statements.c.ends,
        facts.c.id == statements.c.fact_id,
        (facts.c.version != statements.c.version) | facts.c.true_until.is_not(None),
    )
)
WITHDRAWN = MUTED | OUTDATED | ~messages.c.active


class Said(NamedTuple):
    id: str
    text: str
    at: datetime  # in the user's zone
    local_only: bool


def latest(db: Connection, account: Account, *which: ColumnElement[bool]) -> list[Said]:
    """The user's own live messages, oldest first."""
    m = messages.c
    found = (
        select(m.id, m.content, m.at, m.tz, LOCAL)
        .where(m.account_id == account.id, m.role == "user", m.origin == "live", *which)
        .where(~WITHDRAWN, ~exists().where(undreamt.c.message_id == m.id))
        .order_by(m.at.desc(), m.position.desc(), m.id.desc())
        .limit(MOST)
    )
    return [
        Said(id_, text[:READ_CHARS], localize(at, tz), local)
        for id_, text, at, tz, local in reversed(db.execute(found).all())
    ]


def lasting(db: Connection, ids: Collection[str]) -> dict[str, list[str]]:
    """By message, the quotes that made facts."""
    s = statements.c
    quotes: dict[str, list[str]] = {}
    for id_, quote in db.execute(select(s.message_id, s.quote).where(s.message_id.in_(ids))):
        quotes.setdefault(id_, []).append(quote)
    return quotes


def days(talk: Collection[Said]) -> set[date]:
    return {said.at.date() for said in talk}
