"""Reading projects, and telling which one a message is about."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, Table, exists, func, select

from lyra.agenda.projects.shapes import Decision, Project, Task
from lyra.errors import NotFound
from lyra.language.talk.projects import trimmed
from lyra.language.text.terms import fold, terms
from lyra.store import Store, schema
from lyra.store.accounts import Account
from lyra.store.locality import LOCAL_PROJECT, said_locally
from lyra.store.schema import messages, project_messages, project_sessions, projects

# A project stays at hand for so many messages of a chat after it was spoken of, and for so long.
AT_HAND, AT_HAND_FOR = 10, timedelta(hours=12)
Part = TypeVar("Part", Decision, Task)
LONGEST_READ = 20_000
_COLUMNS = [
    LOCAL_PROJECT if f.name == "local_only" else projects.c[f.name] for f in fields(Project)
]


def every(db: Connection, account: Account) -> list[Project]:
    """The most recently active first."""
    found = select(*_COLUMNS).where(projects.c.account_id == account.id)
    return [
        Project(*row)
        for row in db.execute(found.order_by(projects.c.active_at.desc(), projects.c.id))
    ]


def key(name: str) -> str:
    """Equal for spellings of one name."""
    return " ".join(terms(trimmed(name))) or fold(name).strip()


def find(db: Connection, account: Account, id_or_name: str) -> Project | None:
    wanted = key(id_or_name)
    return next(
        (p for p in every(db, account) if p.id == id_or_name or wanted in map(key, p.names)), None
    )


def get(db: Connection, account: Account, id_or_name: str) -> Project:
    if found := find(db, account, id_or_name):
        return found
    raise NotFound("No project has that id or name.")


def named_in(among: list[Project], text: str) -> list[Project]:
    said = f" {' '.join(terms(text[:LONGEST_READ]))} " if among else ""
    return [p for p in among if any(f" {key(name)} " in said for name in p.names)]


def of_session(db: Connection, account: Account, session_id: str) -> str | None:
    owner = select(project_sessions.c.project_id)
    found: str | None = db.scalar(owner.filter_by(account_id=account.id, session_id=session_id))
    return found


def at_hand(
    db: Connection, account: Account, session_id: str, text: str, now: datetime, but: str = ""
) -> Project | None:
    """The one that the text names, or that the chat was just on, or that the chat belongs to.

    `but` is a message whose own links do not count.
    """
    among = every(db, account)
    if not among or (named := named_in(among, text)):
        return named[0] if among else None
    m = messages.c
    here = (m.account_id == account.id, m.session_id == session_id, m.active)
    last = db.scalar(select(func.max(m.position)).where(*here)) or 0
    lately = select(project_messages.c.project_id).join(messages).where(*here)
    lately = lately.where(m.position > last - AT_HAND, m.at > now - AT_HAND_FOR, m.id != but)
    local_first = is_local(project_messages.c.project_id).desc()
    latest = db.scalar(lately.order_by(m.position.desc(), local_first).limit(1))
    found = latest or of_session(db, account, session_id)
    return next((project for project in among if project.id == found), None)


def talk_of(account: Account, project_id: str) -> Select[str]:
    """The ids of the messages that are about it."""
    linked = select(project_messages.c.message_id).filter_by(project_id=project_id)
    sessions = select(project_sessions.c.session_id).filter_by(project_id=project_id)
    about = messages.c.id.in_(linked) | messages.c.session_id.in_(sessions)
    return select(messages.c.id).where(
        messages.c.account_id == account.id, messages.c.active, about
    )


def mentions(
    store: Store, db: Connection, account: Account, name: str, since: float
) -> list[tuple[str, str, str]]:
    """The id, session and text of the user's messages that have the word."""
    ids = store.engine.match(db, account.id, dict.fromkeys(terms(name), 1.0), 200)
    i = schema.items.c
    theirs = (i.id.in_(ids), i.kind == "message", i.role == "user", i.at > since, i.slice == 0)
    return [(*row,) for row in db.execute(select(i.ref, i.session_id, i.text).where(*theirs))]


def passages_of(project_id: str) -> Select[str]:
    """The ids of the slices of its documents."""
    its = schema.sources.c.project_id == project_id
    return select(schema.passages.c.id).join(schema.sources).where(its)


def is_local(project_id: ColumnElement[Any]) -> ColumnElement[bool]:
    return exists().where(projects.c.id == project_id, LOCAL_PROJECT)


def decisions(db: Connection, account: Account, **equal: str) -> list[Decision]:
    return [
        Decision(*row) for row in db.execute(_parts(schema.decisions, Decision, account, equal))
    ]


def tasks(db: Connection, account: Account, **equal: str) -> list[Task]:
    return [Task(*row) for row in db.execute(_parts(schema.tasks, Task, account, equal))]


def one_with(words: str, among: Sequence[Part], what: str) -> Part:
    found = [part for part in among if set(terms(words)) <= set(terms(part.text))]
    if len(found) != 1:
        raise NotFound(f"{'More than one' if found else 'No'} {what} has those words.")
    return found[0]


def _parts(
    table: Table, shape: Any, account: Account, equal: dict[str, str]
) -> Select[*tuple[Any, ...]]:
    local = said_locally(table.c.message_id) | is_local(table.c.project_id)
    columns = [local if f.name == "local_only" else table.c[f.name] for f in fields(shape)]
    mine = [table.c[name] == value for name, value in {"account_id": account.id, **equal}.items()]
    return select(*columns).where(*mine).order_by(table.c.at, table.c.id)
