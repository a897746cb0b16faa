"""Offering, once, to make a project of a name that keeps coming up."""

import hmac
from datetime import timedelta

from sqlalchemy import Connection, select

from lyra.agenda.projects import queries
from lyra.hearing import Heard
from lyra.language.claims import relation_named
from lyra.language.talk.projects import names_of_work
from lyra.language.text.terms import terms
from lyra.store import Store, preferences, questions
from lyra.store.accounts import Account
from lyra.store.schema import items, relations

QUESTION = "project"
_OFFERED = "projects offered"
LATELY = timedelta(days=60)


def mentions(
    store: Store, db: Connection, account: Account, name: str, since: float
) -> list[tuple[str, str, str]]:
    """The id, session and text of the user's messages that have the word."""
    ids = store.engine.match(db, account.id, dict.fromkeys(terms(name), 1.0), 200)
    i = items.c
    theirs = (i.id.in_(ids), i.kind == "message", i.role == "user", i.at > since, i.slice == 0)
    return [(*row,) for row in db.execute(select(i.ref, i.session_id, i.text).where(*theirs))]


def offer(store: Store, db: Connection, heard: Heard) -> str | None:
    account = heard.account
    if not (names := names_of_work(heard.text)):
        return None
    offered = preferences.get(db, account, _OFFERED) or []
    tasks = [set(terms(task.text)) for task in queries.tasks(db, account)]
    for start, end in names:
        name = heard.text[start:end]
        # A hash, since forgetting does not search preferences.
        mark = hmac.digest(account.secret, queries.key(name).encode(), "sha256")[:8].hex()
        if mark in offered or relation_named(name) or _is_someone(db, account, name):
            continue
        if any(task.issuperset(terms(name)) for task in tasks):
            continue  # it is part of one already
        said = mentions(store, db, account, name, (heard.at - LATELY).timestamp())
        about_work = sum(bool(names_of_work(text)) for _, _, text in said)
        chats = len({session for _, session, _ in said})
        if about_work >= 2 and len(said) >= (3 if chats > 1 else 5):
            preferences.put(db, account, _OFFERED, [*offered, mark])
            questions.ask(db, account, heard.message_id, QUESTION, {"name": [start, end]})
            return f'"{name}" keeps coming up. Shall I make it a project?'
    return None


def _is_someone(db: Connection, account: Account, name: str) -> bool:
    r = relations.c
    known = select(r.id).where(r.account_id == account.id, r.target == name)
    return bool(db.scalar(known.where(r.kind.not_in(("project", "thing"))).limit(1)))
