"""Recall on PostgreSQL, where pgvector searches the vectors."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import psycopg
import pytest
from sqlalchemy import insert, make_url, text
from sqlalchemy.exc import OperationalError

from lyra.errors import StoreError
from lyra.llm.embedders.protocol import unit
from lyra.memory.packing import from_bytes, to_int8
from lyra.memory.recall import nearness
from lyra.memory.recall.catalog import Catalog
from lyra.store import Store, accounts, schema
from lyra.store.engines import pgvector
from lyra.store.engines.base import VectorSearch
from lyra.store.index import vectors
from lyra.store.index.items import Item
from tests.support.lyra import companions
from tests.support.programs import wait_until

pytestmark = pytest.mark.anyio
MODEL = "it's 100% a\\:model"


def ask(url, statement):
    with psycopg.connect(url, autocommit=True) as db:
        found = db.execute(statement)
        return [row[0] for row in found] if found.description else None


def indexes(url):
    return ask(
        url,
        "SELECT pg_get_indexdef(indexrelid) FROM pg_index "
        "WHERE indisvalid AND indexrelid::regclass::text LIKE '%hnsw%'",
    )


def files_with(url, data):
    ask(url, "CHECKPOINT")
    return ask(
        url,
        "SELECT relname FROM pg_class"
        " WHERE relnamespace::regnamespace::text IN ('lyra', 'pg_toast')"
        f" AND position('\\x{data.hex()}' IN pg_read_binary_file(pg_relation_filepath(oid))) > 0",
    )


def fill(store, account, points, kind="message"):
    """The ids of new items with these vectors."""
    own = {"account_id": account.id, "embedded_by": ""}
    rows = [Item(kind, secrets.token_hex(), 0, "", "", 0)._asdict() | own for _ in points]
    added = insert(schema.items).returning(schema.items.c.id, sort_by_parameter_order=True)
    with store.write() as db:
        ids = db.scalars(added, [{k: v for k, v in r.items() if k != "id"} for r in rows]).all()
    packed = [vectors.Packed(to_int8(point).tobytes()) for point in points]
    vectors.save(store, account.id, MODEL, dict(zip(ids, packed, strict=True)))
    return ids


def nearest(store, account, query, kinds=None, among=None):
    """The ids, and whether HNSW was searched."""
    catalog = Catalog(account.id, MODEL, store.engine.vectors)
    scans = text(
        "SELECT sum(pg_stat_get_xact_numscans(oid)) FROM pg_class WHERE relname LIKE '%hnsw%'"
    )
    with store.read() as db:
        catalog.follow(db)
        before = db.scalar(scans)
        found = catalog.nearest(db, query, catalog.allowed(kinds, among)).tolist()
        assert db.scalar(text("SHOW enable_seqscan")) == "on"
        return found, db.scalar(scans) > before


@pytest.fixture
def small_is_large(monkeypatch):
    monkeypatch.setattr(VectorSearch, "exact_up_to", 10)
    monkeypatch.setattr(nearness, "ENOUGH", 5)


@pytest.mark.parametrize("size", [24, 3072])
def test_each_account_and_filter_gets_its_nearest(home, postgres_url, clock, small_is_large, size):
    ask(postgres_url, 'CREATE SCHEMA "Old 5%"; CREATE EXTENSION vector SCHEMA "Old 5%"')
    points = unit(np.random.default_rng(0).normal(size=(60, size)).astype(np.float32))
    with closing(Store.open(home, postgres_url)) as store:
        large, small = (accounts.ensure(store, name, clock()) for name in ("me", "ida"))
        messages = fill(store, large, points[:40])
        notes = fill(store, large, points[40:55], "note")
        hers = fill(store, small, points[55:])
        store.engine.vectors.keep_indexes(MODEL)
        assert len(indexes(postgres_url)) == 1

        query = points[7]
        stored = unit(from_bytes([to_int8(point).tobytes() for point in points])[:, :2000])
        order = np.array(messages + notes + hers)[np.argsort(-stored @ query[:2000])].tolist()

        def of(ids):
            return [one for one in order if one in ids]

        assert nearest(store, large, query) == (of(messages + notes), True)
        assert nearest(store, large, query, kinds=["note"]) == (of(notes), True)
        assert nearest(store, large, query, among=notes[:3] + hers) == (of(notes[:3]), False)
        assert nearest(store, small, query) == (of(hers), False)


def test_what_a_filter_keeps_is_found_beyond_the_reach_of_hnsw(
    home, postgres_url, clock, small_is_large
):
    noise = np.random.default_rng(0).normal(size=(1120, 8)).astype(np.float32)
    query = np.eye(8, dtype=np.float32)[0]
    with closing(Store.open(home, postgres_url)) as store:
        me = accounts.ensure(store, "me", clock())
        fill(store, me, noise[:1100] + 9 * query)
        notes = fill(store, me, noise[1100:] - 9 * query, "note")
        store.engine.vectors.keep_indexes(MODEL)
        found, tried_hnsw = nearest(store, me, query, kinds=["note"])
        assert tried_hnsw and sorted(found) == notes


def test_a_build_that_was_stopped_is_made_again(home, postgres_url, clock, small_is_large):
    with closing(Store.open(home, postgres_url)) as store, ThreadPoolExecutor() as threads:
        search = store.engine.vectors
        fill(store, accounts.ensure(store, "me", clock()), np.eye(20, dtype=np.float32))
        with psycopg.connect(postgres_url) as writer:  # a build waits for it
            writer.execute("LOCK lyra.vectors IN ROW EXCLUSIVE MODE")
            building = threads.submit(search.keep_indexes, MODEL)
            begun = "SELECT 1 FROM pg_class WHERE relname LIKE '%hnsw%'"
            wait_until(lambda: ask(postgres_url, begun), lambda: "the build to begin")
            search.interrupt()
            assert isinstance(building.exception(), OperationalError)
        assert indexes(postgres_url) == []

        def built():  # the stopped builder's lock lasts until its connection has gone
            search.keep_indexes(MODEL)
            return indexes(postgres_url)

        wait_until(built, lambda: "the index")


async def test_recall_follows_a_change_of_embedder_and_forgetting(
    home, model, clock, postgres_url, small_is_large
):
    env = model.env | {"LYRA_DATABASE_URL": postgres_url}
    async with companions(env, clock) as start:
        lyra = await start({"EMBED_LLM": "PRIMARY", "EMBED_MODEL": "first"})
        lyra.save(*(f"note {number}" for number in range(14)))
        lyra.save("we walked the spaniel to Zanzibar")
        await lyra.settle()
        assert ["vector(32)" in index for index in indexes(postgres_url)] == [True]
        assert "spaniel" in (await lyra.find("spaniel"))[0]

    async with companions(env, clock) as start:
        lyra = await start()
        await lyra.settle()
        assert ["vector(384)" in index for index in indexes(postgres_url)] == [True]
        assert "spaniel" in (await lyra.find("dog"))[0]  # no word in common
        assert isinstance(lyra.app.recall._catalogs[lyra.me.id]._near, nearness.InDatabase)

        its = "SELECT public.vector_send(point) FROM lyra.vectors JOIN lyra.items ON id = item_id"
        sent = ask(postgres_url, f"{its} WHERE text LIKE '%spaniel%'")[0]
        on_disk = np.frombuffer(sent[4:68], ">f4").astype("=f4").tobytes()
        assert len(files_with(postgres_url, on_disk)) == 2  # the table and the index
        await asyncio.to_thread(lyra.app.forgetting.forget, lyra.me, "Zanzibar")
        await lyra.settle()
        assert len(indexes(postgres_url)) == 1
        assert files_with(postgres_url, on_disk) == []
        assert "spaniel" not in " ".join(await lyra.find("dog"))


def test_a_user_without_the_rights_is_told_what_to_ask_for(home, postgres_url):
    name, password = f"user_{secrets.token_hex(4)}", secrets.token_hex(8)
    url = make_url(postgres_url).set(username=name, password=password).render_as_string(False)
    ask(postgres_url, f"CREATE USER {name} PASSWORD '{password}'")
    ask(postgres_url, f"CREATE SCHEMA lyra AUTHORIZATION {name}")
    with pytest.raises(StoreError, match=r"As a superuser.*CREATE EXTENSION vector;"):
        Store.open(home, url)
    ask(postgres_url, "CREATE SCHEMA extras; CREATE EXTENSION vector SCHEMA extras")
    with pytest.raises(StoreError, match="GRANT USAGE ON SCHEMA extras") as refused:
        Store.open(home, url)
    ask(postgres_url, str(refused.value).partition("run: ")[2])
    Store.open(home, url).close()


def test_a_server_without_pgvector_is_named_and_left_empty(home, postgres_url, monkeypatch):
    absent = text(pgvector._AVAILABLE.text.replace("'vector'", "'not installed'"))
    monkeypatch.setattr(pgvector, "_AVAILABLE", absent)
    with pytest.raises(StoreError, match="the server has no pgvector"):
        Store.open(home, postgres_url)
    assert ask(postgres_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'lyra'") == []
