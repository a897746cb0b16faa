"""An export loses nothing, whichever database it comes from or goes to."""

import json
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import inspect, select

from lyra.app import App
from lyra.cli.custody import own_export
from lyra.custody.export import importing, pages, tables, writing
from lyra.errors import Conflict, InvalidInput
from lyra.library.chats.stream import Records
from lyra.settings import load_settings
from lyra.store import accounts, schema
from tests.support import remains
from tests.support.calls import get, post, save, say, transcript
from tests.support.environment import environment
from tests.support.filled import empty_tables, fill
from tests.support.imports import upload
from tests.support.servers import run_lyra

# In the first format of the database. It must open for good, so it is never edited.
FIRST_FORMAT = Path(__file__).with_name("export-0001.json")
NOW = datetime(2026, 4, 1, tzinfo=UTC)


@pytest.fixture
def stopped(clock, tmp_path):
    """Opens a Lyra that runs no jobs, in a home of that name."""
    apps = []

    def open_(name, url=None):
        env = environment({"LYRA_HOME": tmp_path / name, "LYRA_DATABASE_URL": url})
        apps.append(App(load_settings(env), clock=clock))
        return apps[-1]

    yield open_
    for app in apps:
        app.store.close()


def bring(app, file, **options):
    with file.open("rb") as stream:
        home = app.settings.home
        return importing.bring_in(app.store, home, file, Records(stream), NOW, **options)


def contents(app, name):
    """Every table in order, without the numbers that a database gives to rows."""
    me, found = accounts.named(app.store, name), {}
    with app.store.read() as db:
        for table in schema.metadata.sorted_tables:
            theirs = select(table).where(tables.holder(table) == me.id)
            found[table.name] = [
                *map(dict, db.execute(theirs.order_by(*table.primary_key)).mappings())
            ]
    places = {row["id"]: place for place, row in enumerate(found["statements"])}
    for row in found["receipts"]:
        if "statement" in row["undo"]:
            row["undo"]["statement"] = places.get(row["undo"]["statement"])
    del found["vectors"]
    for table, rows in found.items():
        serial = schema.metadata.tables[table].autoincrement_column
        dropped = {"account_id", "embedded_by", getattr(serial, "name", None)}
        found[table] = [repr({k: v for k, v in row.items() if k not in dropped}) for row in rows]
        if serial is None:
            found[table].sort()
    return found


def test_everything_survives_sqlite_to_postgres_and_back(
    api, make_api, clock, stopped, postgres_url, tmp_path
):
    fill(api, clock)
    ana = accounts.add(api.app.store, "ana", clock())
    key = fill(api, clock, ana, "Waffle")
    assert empty_tables(api.app, ana) == [], "tests/support/filled.py must fill each table"
    with pytest.raises(Conflict, match="Stop it first"):
        bring(api.app, FIRST_FORMAT)
    api.stop()
    before = {name: contents(api.app, name) for name in ("me", "ana")}
    api.app.store.close()

    done = run_lyra("export", tmp_path / "all", "--everyone")
    assert done.returncode == 0, done.stderr
    there = {"LYRA_HOME": tmp_path / "pg", "LYRA_DATABASE_URL": postgres_url}
    done = run_lyra("import", tmp_path / "all", env=there)
    assert "Imported into me, ana" in done.stdout, done.stderr
    on_postgres = stopped("pg", postgres_url)
    assert {name: contents(on_postgres, name) for name in before} == before
    with on_postgres.store.read() as db:
        unknown = set(inspect(db).get_table_names()) - set(schema.metadata.tables)
    assert unknown == {"lyra_version"}, "a table outside the schema would not be exported"

    # One at a time and in the other order, so that every number changes.
    back = stopped("back")
    for name in ("ana", "me"):
        file, who = tmp_path / f"{name}.json", accounts.named(on_postgres.store, name)
        writing.export(on_postgres.store, [who], file, NOW, "UTC")
        bring(back, file)
    assert "Waffle" not in (tmp_path / "me.json").read_text("utf-8")
    assert {name: contents(back, name) for name in before} == before
    for app in (back, on_postgres):
        rows = remains.rows(app)
        with pytest.raises(Conflict, match="has data already"):
            bring(app, tmp_path / "ana.json")
        with pytest.raises(Conflict, match="another account here holds"):
            bring(app, tmp_path / "ana.json", name="bo")
        assert remains.rows(app) == rows
        assert bring(app, tmp_path / "ana.json", replace=True).safety_copy.is_file()
        assert contents(app, "ana") == before["ana"]

    renamed = stopped("renamed")
    bring(renamed, tmp_path / "ana.json", name="me")
    with renamed.store.read() as db:
        dog = select(schema.facts.c.user_id).where(schema.facts.c.text.contains("called Waffle"))
        assert db.scalars(dog).all() == ["me"]
        assert db.execute(select(schema.tokens)).all() == []

    moved = make_api(there)
    moved.client.headers.update(key)
    moved.settle()
    hits = post(moved, "/api/recall", query="Which pet do I have?")["results"]
    assert "My dog is called Waffle" in [hit["text"] for hit in hits]
    with moved.app.store.read() as db:
        embedded = set(db.scalars(select(schema.vectors.c.item_id)))
        assert embedded == set(db.scalars(select(schema.items.c.id))) != set()
        receipt = select(schema.receipts.c.id).where(
            schema.receipts.c.text.contains("called Waffle")
        )
        undone = db.scalar(receipt)
    post(moved, f"/api/receipts/{undone}/undo")
    assert not any("called Waffle" in fact["text"] for fact in get(moved, "/api/facts")["facts"])
    again = save(moved, "I went kayaking with Quentin last summer", "Oh?", "Anyway")
    assert "Quentin" not in str(transcript(moved, again["id"]))
    clock.advance(days=31)
    moved.settle()
    assert any("Pay rent" in item["text"] for item in get(moved, "/api/inbox")["items"])

    written = [*(tmp_path / "all").rglob("*"), tmp_path / "all"]
    assert not any(path.stat().st_mode & 0o077 for path in written)
    mine = tmp_path / "all" / "markdown" / "me"
    text = "".join(path.read_text("utf-8") for path in mine.rglob("*.md"))
    for part in ("> My dog is called Biscuit", "| 200.10 |", "Feed Biscuit", "Vet for", "glass"):
        assert part in text
    assert "Waffle" not in text and "<script" not in text
    assert "東京 🧦" in (mine / "notes" / "packing-a-b.md").read_text("utf-8")


def test_only_vectors_are_left_out():
    assert set(schema.metadata.tables) - {table.name for table in tables.exported()} == {"vectors"}


def test_an_export_of_the_first_format_still_opens(stopped, make_api, tmp_path):
    app = stopped("old")
    bring(app, FIRST_FORMAT, name="me")
    with closing(app.store):
        api = make_api({"LYRA_HOME": tmp_path / "old"})
    assert transcript(api, "home") == [("user", "My dog is called Zoë")]
    assert "own export" in str(upload(api, FIRST_FORMAT.read_text("utf-8")))
    assert say(api, "Hello again", session_id="home")["reply"]


def test_a_broken_export_is_named_and_changes_nothing(stopped, tmp_path):
    app, file, whole = stopped("new"), tmp_path / "any name", FIRST_FORMAT.read_text("utf-8")
    lines, before = whole.splitlines(keepends=True), remains.rows(app)
    for broken, cause in [
        (whole[: len(whole) // 2], "cut off"),
        ("".join(lines[:3] + lines[4:]), "sessions has 0 rows, and not 1"),
        ("".join(lines[:4] + lines[3:]), "sessions is there twice"),
        (whole.replace('"schema": "0001"', '"schema": "9999"'), "newer Lyra"),
        (whole.replace('"version": 1', '"version": 2'), "newer Lyra"),
        (whole.replace('"position": 0', '"position": "0"'), "messages.position"),
        (whole.replace('"session_id": "home"', '"session_id": "x"'), "points at one"),
        (whole.replace('"name": "ida"', '"name": "a b"'), "A name is"),
        (whole.replace('"title": "The dog", ', ""), "sessions.title is missing"),
        (whole + whole, "goes on after its end"),
    ]:
        file.write_text(broken, "utf-8")
        assert own_export(file) == file
        with pytest.raises(InvalidInput, match=cause):
            bring(app, file)
    assert remains.rows(app) == before
    assert list((app.settings.home / "backups").iterdir()) == []

    file.write_text(json.dumps(json.loads(whole), indent=2, sort_keys=True), "utf-16")
    assert bring(app, own_export(file)).names == ["ida"]
    with pytest.raises(Conflict, match="exists already"):
        writing.export(app.store, [app.owner], tmp_path, NOW, "UTC")


def test_any_title_makes_a_safe_name(tmp_path):
    titles = ["../..", "", "CON", "a\0b\n", "C:\\x", "東" * 500, "Same", "same", "SAME?"]
    for title in titles:
        pages.page(tmp_path, title, title, [])
    assert {path.stem for path in tmp_path.iterdir()} == {
        *("untitled", "untitled-2", "con-file", "a-b", "c-x", "東" * 33, "same", "same-2", "same-3")
    }
