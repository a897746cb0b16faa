"""Forgetting what she thought."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from lyra.agenda.projects import queries as projects
from lyra.dream import thoughts
from lyra.dream.thoughts import THREAD
from lyra.store import Store, schema
from lyra.store.accounts import Account
from lyra.store.forgettable import Found, Target


class ForgettableThoughts:
    """It must come before the projects, whose talk it looks up while it removes."""

    tables = (schema.thoughts, schema.thought_sources, schema.undreamt, schema.dream_log)

    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        every = projects.every(db, account)
        named = {p.id for p in every if p.id in target.ids or target.holds(p.name)}
        going = set(target.message_ids)
        for project_id in named:
            going.update(db.scalars(projects.talk_of(account, project_id)))
        cited = schema.thought_sources.c
        rows = db.execute(
            select(cited.thought_id, cited.message_id).filter_by(account_id=account.id)
        )
        ids = target.ids | {thought_id for thought_id, source in rows if source in going}
        return [
            Found(thought.kind, thought.id, thought.text)
            for thought in thoughts.read(db, account)
            if thought.id in ids
            or thought.project_id in named
            or target.holds(thought.topic, thought.text)
        ]

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        ids = {thing.id for thing in found}
        behind: set[str] = set()
        for thread in thoughts.read(db, account, kind=THREAD):
            if thread.id in ids:
                behind.update(thread.quotes)
                behind.update(db.scalars(projects.talk_of(account, thread.project_id or "")))
        if rows := [{"message_id": id_, "account_id": account.id} for id_ in behind]:
            db.execute(self._store.engine.insert_if_new(schema.undreamt), rows)
        thoughts.remove(db, account, ids)
