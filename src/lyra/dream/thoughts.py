"""Her thoughts as they are stored. Writes join the caller's transaction."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Text, cast, delete, insert, select, update

from lyra.clock import localize
from lyra.dream.talk import MUTED, WITHDRAWN
from lyra.store import new_id
from lyra.store.accounts import Account
from lyra.store.locality import LOCAL, LOCAL_PROJECT
from lyra.store.schema import messages, projects, thought_sources, thoughts, turns

NARRATIVE, THREAD = "narrative", "thread"


class Source(NamedTuple):
    message_id: str
    quote: str
    at: datetime


@dataclass(frozen=True)
class Thought:
    id: str
    kind: str
    topic: str
    project_id: str | None
    text: str
    made_by: str
    settled: bool
    status: str
    at: datetime
    sources: Sequence[Source]
    local_only: bool
    withheld: bool  # something that it rests on is muted, or no longer stands

    @property
    def quotes(self) -> dict[str, str]:
        return {source.message_id: source.quote for source in self.sources}


def read(db: Connection, account: Account, **equal: Any) -> list[Thought]:
    """The latest first. Marks are looked up each time, since they can be set afterwards."""
    own = [column for column in thoughts.c if column.name != "account_id"]
    found = select(*own).filter_by(account_id=account.id, **equal)
    rows = db.execute(found.order_by(thoughts.c.at.desc(), thoughts.c.id)).all()
    return [_with_sources(db, row._asdict()) for row in rows]


def narrative(db: Connection, account: Account) -> Thought | None:
    return next(iter(read(db, account, kind=NARRATIVE)), None)


def add(db: Connection, account: Account, quotes: Mapping[str, str], **values: Any) -> str:
    thought_id = new_id()
    fresh = {"topic": "", "status": "open", "made_by": "code", "settled": False}
    db.execute(insert(thoughts).values(id=thought_id, account_id=account.id, **fresh | values))
    _cite(db, account, thought_id, quotes)
    return thought_id


def rewrite(
    db: Connection, account: Account, thought_id: str, quotes: Mapping[str, str], **values: Any
) -> None:
    """Earlier sources stay known: a kept prompt may show what was made from them."""
    change(db, thought_id, made_by="code", settled=False, **values)
    db.execute(update(thought_sources).filter_by(thought_id=thought_id).values(quote=None))
    again = thought_sources.c.message_id.in_(quotes)
    db.execute(delete(thought_sources).filter_by(thought_id=thought_id).where(again))
    _cite(db, account, thought_id, quotes)


def change(db: Connection, thought_id: str, **values: Any) -> None:
    db.execute(update(thoughts).filter_by(id=thought_id).values(**values))


def remove(db: Connection, account: Account, ids: Collection[str]) -> None:
    """With their lines in the log, and the kept prompts that showed them."""
    for thought_id in ids:
        showed = (turns.c.prompt.is_not(None), cast(turns.c.trace, Text).contains(thought_id))
        mine = update(turns).filter_by(account_id=account.id)
        db.execute(mine.where(*showed).values(prompt=None))
        db.execute(delete(thoughts).filter_by(account_id=account.id, id=thought_id))


def _cite(db: Connection, account: Account, thought_id: str, quotes: Mapping[str, str]) -> None:
    shared = {"account_id": account.id, "thought_id": thought_id}
    if rows := [shared | {"message_id": id_, "quote": quote} for id_, quote in quotes.items()]:
        db.execute(insert(thought_sources), rows)


def _with_sources(db: Connection, values: dict[str, Any]) -> Thought:
    m, quote = messages.c, thought_sources.c.quote
    barred = MUTED if values["made_by"] == "user" else WITHDRAWN
    rows = db.execute(
        select(m.id, quote, m.at, m.tz, LOCAL.label("local"), barred.label("barred"))
        .join_from(thought_sources, messages)
        .where(thought_sources.c.thought_id == values["id"], quote.is_not(None))
        .order_by(m.at, m.position, m.id)
    ).all()
    sealed = values["project_id"] and db.scalar(
        select(LOCAL_PROJECT).where(projects.c.id == values["project_id"])
    )
    return Thought(
        **values,
        sources=[Source(row.id, row.quote, localize(row.at, row.tz)) for row in rows],
        local_only=bool(sealed) or any(row.local for row in rows),
        withheld=any(row.barred for row in rows),
    )
