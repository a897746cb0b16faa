"""No connection outlives its store. On Windows, one would keep the file from being replaced."""

import sqlite3

import pytest

from lyra.errors import StoreError
from lyra.store import Store
from lyra.store.database import FILE_NAME, engine_for


def test_one_that_cannot_be_set_up_is_closed(home, monkeypatch):
    made, connect = [], sqlite3.connect

    def noted(*args, **options):
        made.append(connect(*args, **options))
        return made[-1]

    monkeypatch.setattr(sqlite3, "connect", noted)
    (home / FILE_NAME).write_bytes(b"garbage" * 1000)
    with pytest.raises(StoreError, match="damaged"), Store(engine_for(home, None)).read():
        pass
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        made[0].cursor()


def test_one_that_was_in_use_is_closed_when_it_comes_back(home):
    store = Store.open(home)
    with store.read() as db:
        connection = db.connection.dbapi_connection
        store.close()
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        connection.cursor()
