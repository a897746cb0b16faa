"""Making a project of imported chats and documents."""

import asyncio
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from lyra.agenda.projects import queries
from lyra.agenda.projects.book import Projects
from lyra.agenda.source import Source
from lyra.errors import InvalidInput, NotFound
from lyra.library import searching
from lyra.library.records import counted
from lyra.memory.recall import Recall
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.schema import messages, passages, project_sessions, sources


class Choice(NamedTuple):
    category: str | None = None
    query: str | None = None
    top_k: int = 10


class Gathered(NamedTuple):
    id: str  # of the project
    name: str
    chats: int
    documents: int
    elsewhere: int  # those that stay with another project

    def summary(self) -> str:
        things = f"{counted(self.chats, 'chats')} and {counted(self.documents, 'documents')}"
        left = f" Left with another project: {self.elsewhere:,}." if self.elsewhere else ""
        return f"Project {self.name} has {things} from this.{left}"


class Gathering:
    def __init__(self, store: Store, recall: Recall, projects: Projects) -> None:
        self._store = store
        self._recall = recall
        self._projects = projects

    async def gather(
        self, account: Account, name: str | None, choice: Choice, now: datetime
    ) -> Gathered:
        """A hit brings its whole chat or document. `now` is in the user's zone."""
        category, query, top_k = choice
        if not (category or query):
            raise InvalidInput("Name a category, or something to search for.")
        refs = []
        if query:
            where = {"category": category} if category else None
            found = await searching.ranked(self._recall, account, query, top_k, where, now=now)
            refs = [hit.item.ref for hit in found.memories if hit.relevant]

        def work() -> Gathered:
            with self._store.write() as db:
                self._projects.lock(db)
                ids = _holding(db, account, refs) if query else _in_category(db, account, category)
                by = Source(db, account, at=now)
                return _give(self._projects, by, name or category or query or "", ids)

        return await asyncio.to_thread(work)


def _in_category(db: Connection, account: Account, category: str | None) -> set[str]:
    """The ids of its sources."""
    return set(db.scalars(select(sources.c.id).filter_by(account_id=account.id, category=category)))


def _holding(db: Connection, account: Account, refs: Collection[str]) -> set[str]:
    """The ids of the sources that these messages and passages are in."""
    s, found = sources.c, set[str]()
    mine = select(s.id).filter_by(account_id=account.id)
    for some in batches(refs):
        chats = select(messages.c.session_id).where(messages.c.id.in_(some))
        documents = select(passages.c.source_id).where(passages.c.id.in_(some))
        found.update(db.scalars(mine.where(s.session_id.in_(chats) | s.id.in_(documents))))
    return found


def _give(projects: Projects, by: Source, name: str, source_ids: Collection[str]) -> Gathered:
    """Give them to the project of that name, which is started if there is none."""
    db, account, s = by.db, by.account, sources.c
    owner = select(project_sessions.c.project_id).filter_by(
        account_id=s.account_id, session_id=s.session_id
    )
    mine = select(s.id, s.session_id, s.project_id, owner.scalar_subquery().label("owner"))
    mine = mine.where(s.account_id == account.id)
    found = [row for some in batches(source_ids) for row in db.execute(mine.where(s.id.in_(some)))]
    if not found:
        raise NotFound("No imported chat or document matches that.")
    project = queries.find(db, account, name) or projects.start(by, name)[0]
    its = [row for row in found if (row.owner or project.id) == project.id]
    its = [row for row in its if (row.project_id or project.id) == project.id]
    shared = {"account_id": account.id, "project_id": project.id}
    if new := [shared | {"session_id": r.session_id} for r in its if r.session_id and not r.owner]:
        db.execute(insert(project_sessions), new)
    documents = [row.id for row in its if not row.session_id]
    for some in batches(documents):
        db.execute(update(sources).where(s.id.in_(some)).values(project_id=project.id))
    if project.local_only:
        projects.seal(db, account, project.id)
    return Gathered(
        project.id, project.name, len(its) - len(documents), len(documents), len(found) - len(its)
    )
