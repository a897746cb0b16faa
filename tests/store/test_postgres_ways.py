"""Where PostgreSQL behaves otherwise than SQLite."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import text

from lyra.store import Store, accounts, preferences
from lyra.store.index import items, vectors
from lyra.store.work.jobs import Jobs
from tests.support.programs import wait_until


@pytest.fixture
def database_url(postgres_url):
    return postgres_url


def test_two_writers_can_set_one_preference_at_once(store, me):
    def put(value):
        with store.write() as db:
            preferences.put(db, me, "colour", value)

    def waiting():
        with store.read() as db:
            here = "datname = current_database() AND wait_event_type = 'Lock'"
            return db.scalar(text(f"SELECT count(*) FROM pg_stat_activity WHERE {here}"))

    with ThreadPoolExecutor() as pool, store.write() as db:
        preferences.put(db, me, "colour", "red")
        second = pool.submit(put, {"is": "blue"})
        wait_until(waiting, "the second writer")
    second.result()
    with store.read() as db:
        assert preferences.get(db, me, "colour") == {"is": "blue"}


def test_embedding_ends_where_the_database_sorts_as_a_dictionary(postgres, home, clock):
    model = "XAI/embed/2"  # before "withheld" in Python, and after it in English
    with (
        postgres.database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'") as url,
        closing(Store.open(home, url)) as store,
    ):
        me = accounts.ensure(store, "me", clock())
        with store.write() as db:
            new = [items.Item("note", ref, 0, "text", "text", 0.0) for ref in "ab"]
            items.add(db, Jobs(store, clock), me.id, new)
            made, withheld = vectors.unembedded(db, me.id, model, 10)
        vectors.save(store, me.id, model, {made.id: vectors.Packed(b"ab"), withheld.id: None})
        with store.read() as db:
            assert vectors.unembedded(db, me.id, model, 10) == []
            assert vectors.unembedded(db, me.id, "another", 10)
