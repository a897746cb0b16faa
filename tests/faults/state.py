"""What a database holds, in a form that two runs can compare, and whether it is sound."""

import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import NullPool, create_engine, make_url

from tests.support.programs import wait_until

_HERS = "CASE WHEN role = 'assistant' THEN '' ELSE {} END"  # her words may tell the time
_CONTENTS = {
    "messages": f"SELECT position, role, {_HERS.format('content')}, active, cut FROM messages",
    "items": f"SELECT kind, role, slice, {_HERS.format('text')} FROM items",
    "vectors": "SELECT kind, role FROM vectors JOIN items ON item_id = items.id",
    "facts": "SELECT text, version FROM facts",
    "statements": "SELECT text, made_by FROM statements",
    "receipts": "SELECT kind, undone FROM receipts",
    "reminders": "SELECT text FROM reminders",
    "nudges": "SELECT r.text FROM inbox JOIN reminders r ON r.id = reminder_id WHERE asked",
    "notes": "SELECT number, text FROM note_revisions",
    "ledgers": "SELECT CAST(cells AS text), removed FROM ledger_rows",
    "projects": "SELECT name FROM projects",
    "decisions": "SELECT text FROM decisions",
    "tasks": "SELECT text FROM tasks",
    "sources": "SELECT title FROM sources",
    "passages": "SELECT number, text FROM passages",
    "undone": "SELECT 'unread' FROM unread UNION ALL SELECT name FROM imports WHERE state != 'done'"
    " UNION ALL SELECT error FROM jobs WHERE error IS NOT NULL",
}


def contents(db):
    return {
        name: dict(Counter(map(str, db.exec_driver_sql(query))))
        for name, query in _CONTENTS.items()
    }


def differences(found, expected):
    """By kind: what there is too much of, and what is missing."""
    pairs = {name: (Counter(found[name]), Counter(expected[name])) for name in expected}
    return {name: (a - b, b - a) for name, (a, b) in pairs.items() if a != b}


@contextmanager
def as_left(home, url=None):
    """The database, checked. SQLite's is a copy, so that recovering the real one is up to Lyra."""
    if url:
        address = make_url(url).set(drivername="postgresql+psycopg")
        with create_engine(address, poolclass=NullPool).connect() as db:
            wait_until(lambda: _alone(db), "PostgreSQL to notice the death")
            db.exec_driver_sql("SET search_path = lyra")
            yield db
        return
    with tempfile.TemporaryDirectory() as folder:
        for path in home.glob("lyra.db*"):
            shutil.copy(path, folder)
        with create_engine(
            f"sqlite:///{Path(folder, 'lyra.db')}", poolclass=NullPool
        ).begin() as db:
            _check(db.exec_driver_sql)
            yield db


def _alone(db):
    db.rollback()  # a transaction sees one snapshot of the list
    others = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        " AND backend_type = 'client backend' AND pid != pg_backend_pid()"
    )
    return not db.exec_driver_sql(others).scalar()


def _check(run):
    assert run("PRAGMA integrity_check").all() == [("ok",)]
    assert run("PRAGMA foreign_key_check").all() == []
    if run("SELECT 1 FROM sqlite_master WHERE name = 'items'").first():
        run("INSERT INTO items_text (items_text) VALUES ('integrity-check')")
        # The index keeps no text of its own, so that check cannot compare it with the items.
        run("CREATE VIRTUAL TABLE temp.indexed USING fts5vocab(main, items_text, 'instance')")
        indexed = Counter(doc for (doc,) in run("SELECT doc FROM indexed"))
        items = run("SELECT id, terms FROM items")  # one without terms has its prefix alone
        assert indexed == {id_: len(terms.split(" ")) for id_, terms in items}
