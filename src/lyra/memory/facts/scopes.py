"""Facts as a client of the Mem0 API reaches them: by scope, then by filter."""

from collections.abc import Collection
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, func, select

from lyra.memory.facts import queries
from lyra.memory.facts.filters import Filter
from lyra.memory.facts.shapes import Fact, Scope
from lyra.store.accounts import Account
from lyra.store.paging import decode_cursor, encode_cursor
from lyra.store.schema import facts, statements

IDS = ("user_id", "agent_id", "run_id")
Conditions = list[ColumnElement[bool]]
_ROLE = (
    select(statements.c.role)
    .where(statements.c.fact_id == facts.c.id)
    .order_by(statements.c.id)
    .limit(1)
    .scalar_subquery()
)


class Owner(NamedTuple):
    """A user, agent or run that has facts."""

    id: str
    type: str
    total_memories: int
    created_at: datetime
    updated_at: datetime


def within(scope: Scope, table: Table = facts) -> Conditions:
    """An id that is unset matches any, so a user's facts include those of all their runs."""
    return [table.c[name] == value for name in IDS if (value := getattr(scope, name))]


def current(scope: Scope, today: date, *, expired: bool) -> Conditions:
    return [*within(scope), queries.HOLDS, *([] if expired else [queries.unexpired(today)])]


def ids_where(db: Connection, account: Account, conditions: Conditions) -> list[str]:
    return list(db.scalars(select(facts.c.id).where(facts.c.account_id == account.id, *conditions)))


def matching(db: Connection, account: Account, conditions: Conditions, keep: Filter) -> list[str]:
    """The filter sees only what the conditions let through, so it cannot widen them."""
    columns = (
        *(facts.c[name] for name in ("details", "id", *IDS, "created_at", "updated_at")),
        facts.c.speaker.label("actor_id"),
        _ROLE.label("role"),
    )
    found = []
    for row in db.execute(select(*columns).where(facts.c.account_id == account.id, *conditions)):
        own: dict[str, Any] = {
            name: value.isoformat() if isinstance(value, datetime) else value
            for name, value in row._asdict().items()
            if value and name not in ("details", "id")
        }
        given = {key: value for key, value in (row.details or {}).items() if key not in IDS}
        if keep(own | given):
            found.append(row.id)
    return found


def page(
    db: Connection, account: Account, conditions: Conditions, limit: int, cursor: str | None
) -> tuple[list[Fact], str | None]:
    """Newest first, and the cursor of the next page if there is one."""
    found = queries.facts_where(account, *conditions)
    if cursor:
        at, last = decode_cursor(cursor)
        tied = (facts.c.created_at == at) & (facts.c.id < last)
        found = found.where((facts.c.created_at < at) | tied)
    found = found.order_by(facts.c.created_at.desc(), facts.c.id.desc())
    rows = queries.read(db, found.limit(limit + 1))
    shown = rows[:limit]
    more = shown and len(rows) > limit
    return shown, encode_cursor(shown[-1].created_at, shown[-1].id) if more else None


def roles(db: Connection, fact_ids: Collection[str]) -> dict[str, str | None]:
    """Set for those that a client stored verbatim."""
    found = db.execute(select(facts.c.id, _ROLE).where(facts.c.id.in_(fact_ids)))
    return {row[0]: row[1] for row in found}


def owners(db: Connection, account: Account) -> list[Owner]:
    changed = func.coalesce(facts.c.updated_at, facts.c.created_at)
    found = []
    for name in IDS:
        column = facts.c[name]
        tally = select(column, func.count(), func.min(facts.c.created_at), func.max(changed))
        tally = tally.where(facts.c.account_id == account.id, column != "", queries.HOLDS)
        for owner, total, first, last in db.execute(tally.group_by(column).order_by(column)):
            found.append(Owner(owner, name.removesuffix("_id"), total, first, last))
    return found
