"""What differs on Windows, macOS and older systems, as far as it can be brought about here."""

import mimetypes
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyra.clock import from_seconds, zone
from lyra.errors import StoreError
from lyra.store import Store
from lyra.store.engines.sqlite import file_uri
from lyra.voice.shelf import Shelf
from tests.support.installing import PACKAGE, package_files
from tests.support.servers import run_lyra

# Text is not UTF-8 by default, as on Windows, and opening a file with no encoding warns.
LEGACY = {
    "LC_ALL": "C",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONUTF8": "0",
    "PYTHONIOENCODING": None,
    "PYTHONWARNDEFAULTENCODING": "1",
    "PYTHONWARNINGS": "always::EncodingWarning",
}
TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def test_text_survives_pipes_and_files_where_the_locale_is_not_utf8(model, tmp_path):
    said, reply = "My dog is called Žofie, or 小白 at home", "Ahoj, Žofie 🐕"
    model.script(reply)
    asked = run_lyra("ask", "-", input=f"\ufeff{said}", env=model.env | LEGACY)
    assert asked.stdout.startswith(reply), asked.stderr
    assert model.requests[0]["messages"][-1]["content"] == said

    exported = run_lyra("export", tmp_path / "all", env=LEGACY)
    assert exported.returncode == 0, exported.stderr
    [page] = tmp_path.glob("all/markdown/*/chats/*.md")
    assert said in page.read_text(encoding="utf-8")
    assert str(PACKAGE) not in asked.stderr + exported.stderr  # where a warning came from


def test_assets_have_their_types_whatever_the_registry_says(make_api, monkeypatch):
    mimetypes.init()
    for suffix in TYPES:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("a.css")[0] == "text/plain"
    client = make_api().client
    examples = {Path(name).suffix: name for name in package_files(PACKAGE / "server/ui")}
    del examples[".md"], examples[".txt"]
    served = {suffix: client.get(f"/ui/{name}").headers for suffix, name in examples.items()}
    assert {suffix: sent["content-type"].split(";")[0] for suffix, sent in served.items()} == TYPES


@given(
    st.integers(-2_208_988_800_000, 7_258_118_400_000),  # 1900 to 2200, in milliseconds
    st.sampled_from(["UTC", "America/New_York", "Australia/Lord_Howe"]),
)
def test_unix_time_is_read_without_the_system(millis, name):
    expected = datetime.fromtimestamp(millis / 1000, zone(name))
    assert from_seconds(millis / 1000, zone(name)).isoformat() == expected.isoformat()


def test_a_database_is_opened_by_any_kind_of_path(tmp_path):
    assert file_uri(PureWindowsPath(r"\\nas\copies\a.db")) == "file:////nas/copies/a.db"
    assert file_uri(PureWindowsPath(r"C:\Users\A B\a.db")) == "file:///C:/Users/A%20B/a.db"
    path = tmp_path / "50% #1 é.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version=7")
    with closing(sqlite3.connect(f"{file_uri(path)}?mode=ro", uri=True)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (7,)


def test_an_old_sqlite_is_refused_before_anything_is_stored(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35"):
        Store.open(home)
    assert not (home / "lyra.db").exists()


def test_a_voice_that_the_system_will_not_delete_says_why(home, monkeypatch):
    def in_use(folder):
        raise PermissionError(13, "It is being used by another process", str(folder))

    shelf = Shelf(home, 1)
    shelf.folder("warm").mkdir(parents=True)
    with monkeypatch.context() as patch, pytest.raises(StoreError, match=r"warm.+stop her"):
        patch.setattr(shutil, "rmtree", in_use)
        shelf.remove("warm")
