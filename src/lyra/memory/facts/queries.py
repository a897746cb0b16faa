"""Reading facts."""

from collections.abc import Collection
from dataclasses import fields
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, exists, func, or_, select

from lyra.errors import NotFound
from lyra.language.claims import Claim
from lyra.memory.facts.shapes import Fact, Scope, Statement
from lyra.store.accounts import Account
from lyra.store.schema import fact_keys, facts, marks, statements

RELATED, LATEST = 40, 20  # how many known facts a new claim is compared with
PROFILE, REVIEWED = 40, 20
HOLDS = facts.c.true_until.is_(None)
MUTED = exists().where(marks.c.ref == facts.c.id, marks.c.mark == "muted")
_COLUMNS = [facts.c[field.name] for field in fields(Fact)]
Query = Select[*tuple[object, ...]]


def unexpired(today: date) -> ColumnElement[bool]:
    return or_(facts.c.expires.is_(None), facts.c.expires >= today.isoformat())


def in_scope(scope: Scope) -> ColumnElement[bool]:
    return and_(*(facts.c[name] == value for name, value in scope._asdict().items()))


def facts_where(account: Account, *conditions: ColumnElement[bool]) -> Query:
    return select(*_COLUMNS).where(facts.c.account_id == account.id, *conditions)


def _values(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    return row._asdict() | {"claim": Claim.load(row.claim)}


def read(db: Connection, query: Query) -> list[Fact]:
    return [Fact(**_values(row)) for row in db.execute(query)]


def find(db: Connection, account: Account, fact_id: str) -> Fact | None:
    return next(iter(read(db, facts_where(account, facts.c.id == fact_id))), None)


def get(db: Connection, account: Account, fact_id: str) -> Fact:
    if fact := find(db, account, fact_id):
        return fact
    raise NotFound("No fact has that id.")


def statements_of(db: Connection, fact_id: str) -> list[Statement]:
    """In the order in which they were said."""
    columns = [statements.c[field.name] for field in fields(Statement)]
    found = select(*columns).where(statements.c.fact_id == fact_id)
    rows = db.execute(found.order_by(statements.c.said_at, statements.c.id))
    return [Statement(**_values(row)) for row in rows]


def related(db: Connection, account: Account, scope: Scope, keys: Collection[str]) -> list[Fact]:
    """The facts that a claim with these keys may bear on, newest first. Some may have ended."""
    sharing = (
        select(fact_keys.c.fact_id)
        .join(facts)
        .where(fact_keys.c.account_id == account.id, fact_keys.c.key.in_(keys), in_scope(scope))
        .group_by(fact_keys.c.fact_id)
        .order_by(func.count().desc(), func.max(facts.c.said_at).desc())
        .limit(RELATED)
    )
    latest = select(facts.c.id).where(facts.c.account_id == account.id, in_scope(scope))
    latest = latest.order_by(facts.c.said_at.desc(), facts.c.id.desc()).limit(LATEST)
    ids = {*db.scalars(sharing), *db.scalars(latest)}
    # They are the account's already, and saying so would make SQLite go through all its facts.
    found = select(*_COLUMNS).where(facts.c.id.in_(ids))
    return read(db, found.order_by(facts.c.said_at.desc(), facts.c.id.desc()))


def profile(db: Connection, account: Account, today: date) -> list[Fact]:
    """What belongs in every prompt: what safety needs first, then what was pinned."""
    found = facts_where(
        account,
        (facts.c.critical & ~facts.c.unconfirmed) | facts.c.pinned,
        facts.c.user_id == account.name,
        HOLDS,
        ~MUTED,
        unexpired(today),
    )
    order = (facts.c.critical.desc(), facts.c.pinned.desc(), facts.c.said_at.desc(), facts.c.id)
    return read(db, found.order_by(*order).limit(PROFILE))


def to_review(db: Connection, account: Account, today: date) -> list[Fact]:
    """The unconfirmed ones that matter most.

    What safety needs comes first, then what has one value that may have changed, such as a home or
    a job, then what was said most often.
    """
    found = facts_where(
        account,
        facts.c.unconfirmed,
        facts.c.user_id == account.name,
        HOLDS,
        ~MUTED,
        unexpired(today),
    )
    one_value = func.coalesce(facts.c.claim["slot"].as_string(), "") != ""
    first = (facts.c.critical, one_value, facts.c.strength, facts.c.said_at, facts.c.id)
    return read(db, found.order_by(*(each.desc() for each in first)).limit(REVIEWED))
