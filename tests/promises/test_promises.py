"""Programs written for a release keep working, and its data keeps opening."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lyra.store import Store
from lyra.store.migrations import revisions
from tests.promises import surface
from tests.support.calls import get, post, transcript
from tests.support.filled import NOTE

KEPT = sorted(Path(__file__).parent.glob("format-*.db.gz"))
RECORD = "python -m pytest tests/promises/record.py"


def test_no_public_name_has_gone_and_each_new_one_is_recorded(api):
    offered = surface.offered(api)
    assert surface.promised() - offered == set(), "Programs depend on these. Bring them back."
    assert offered - surface.promised() == set(), f"If these are to last for good, run: {RECORD}"


def test_todays_format_has_a_filled_database():
    assert KEPT[-1].name == f"format-{revisions()[-1]}.db.gz", f"Run: {RECORD}"


def contents(file, columns=None):
    """Each table's columns, and its rows."""
    with closing(sqlite3.connect(file)) as db:
        if columns is None:
            every = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
            names = [n for (n,) in every if not n.startswith(("sqlite_", "items_text", "lyra_"))]
            listing = "SELECT group_concat('[' || name || ']') FROM pragma_table_info(?)"
            columns = {name: db.execute(listing, [name]).fetchone()[0] for name in names}
        return columns, {n: set(db.execute(f"SELECT {c} FROM {n}")) for n, c in columns.items()}


@pytest.mark.parametrize("kept", KEPT, ids=lambda file: file.name)
def test_a_kept_database_opens_whole(kept, home, make_api, clock):
    file = home / "lyra.db"
    file.write_bytes(gzip.decompress(kept.read_bytes()))
    columns, before = contents(file)
    Store.open(home).close()
    assert contents(file, columns)[1] == before

    clock.advance(days=4)
    api = make_api()
    api.settle()
    assert transcript(api, "home")[0] == ("user", "My dog is called Biscuit")
    best = post(api, "/api/recall", query="Where does my sister live?")["results"][0]
    assert "Ghent" in best["text"]
    assert "My dog is called Biscuit" in [fact["text"] for fact in get(api, "/api/facts")["facts"]]
    assert "Pay rent" in [each["text"] for each in get(api, "/api/reminders")["reminders"]]
    assert any(note["text"].endswith(NOTE[-8:]) for note in get(api, "/api/notes")["notes"])
    assert get(api, "/api/projects/greenhouse")["tasks"][0]["text"] == "buy Biscuit hinges"
    assert "200.1" in str(get(api, "/api/ledgers/poker/rows")["rows"])
    assert post(api, "/rag/search", query="feed twice a day")["results"][0]["text"].count("Feed")
    again = [{"role": "user", "content": "I went kayaking with Quentin last summer"}]
    assert post(api, "/api/sessions", messages=again)["dropped"] == 1  # it stays forgotten
