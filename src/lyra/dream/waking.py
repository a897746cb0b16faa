"""What of her thoughts comes to mind in a turn."""

from datetime import datetime

from sqlalchemy import Connection

from lyra.agenda.projects import queries as projects
from lyra.dream import concerns, diary, thoughts, threads, tidying
from lyra.dream.thoughts import NARRATIVE, Thought
from lyra.hearing import Musing
from lyra.language.text.gist import READ_CHARS
from lyra.memory.facts import Fact
from lyra.store.accounts import Account

MOST_LIT = 2


def musings(db: Connection, account: Account, said: str, now: datetime) -> list[Musing]:
    """The narrative, and the threads whose topic the message names."""
    if not diary.choices(db, account).enabled:
        return []
    standing = [t for t in thoughts.read(db, account, status="open") if not t.withheld]
    story = [t for t in standing if t.kind == NARRATIVE]
    lit = [t for t in standing if t.kind != NARRATIVE and _lights(db, account, t, said, now)]
    return [
        Musing(t.id, t.kind, t.text, t.made_by == "user", t.local_only, tuple(t.quotes))
        for t in (*story, *lit[:MOST_LIT])
    ]


def profile(db: Connection, account: Account, now: datetime) -> list[Fact]:
    enabled = diary.choices(db, account).enabled
    return tidying.often_said(db, account, now.date()) if enabled else []


def _lights(db: Connection, account: Account, thread: Thought, said: str, now: datetime) -> bool:
    project = projects.find(db, account, thread.project_id) if thread.project_id else None
    if threads.has_faded(thread, now) or (project and project.status != "active"):
        return False
    names, said = project.names if project else [thread.topic], said[:READ_CHARS]
    return concerns.names_it(said, names) and not concerns.is_over(said, names)
