"""Recall@10 on PostgreSQL beside SQLite, with the same rows and the same vectors in both."""

import argparse
import asyncio
import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import mean, median

from sqlalchemy import delete, insert, select, text

from benchmarks.recall import sets
from benchmarks.speed import stores
from lyra.app import App
from lyra.store import accounts, schema
from lyra.store.accounts import Account
from lyra.store.index import vectors

SCANS = text(
    "SELECT coalesce(sum(idx_scan), 0) FROM pg_stat_user_indexes "
    "WHERE starts_with(indexrelname, 'vectors_hnsw_')"
)


def add_small_accounts(app: App, talks: list[sets.Conversation], embedded: Path) -> list[Account]:
    """One for each conversation, with the vectors that were made for it already."""
    known = {place: packed for place, _, packed in stores.contents(embedded)}
    people, i = [], schema.items.c
    for talk in talks:
        people.append(account := accounts.ensure(app.store, talk.name, talk.now))
        sets.save(app, talk, account)
        theirs = select(i.id, i.session_id, i.position, i.slice).filter_by(account_id=account.id)
        with app.store.read() as db:
            made = {row[0]: known[row[1:]] for row in db.execute(theirs.filter_by(kind="message"))}
        vectors.save(app.store, account.id, app.embedder.model, made)
    return people


def copy(source: App, target: App) -> None:
    with source.store.read() as old, target.store.write() as new:
        if new.execute(select(schema.items.c.id).limit(1)).first():
            raise SystemExit("That database holds Lyra's data. Give an empty one.")
        new.execute(delete(schema.accounts))
        for table in schema.metadata.sorted_tables:
            rows = old.execute(select(table).order_by(*table.primary_key)).mappings()
            for batch in rows.partitions(2000):
                new.execute(insert(table), [*map(dict, batch)])
        new.exec_driver_sql("ANALYZE")


def hnsw_scans(app: App) -> int:
    app.store.close()  # a connection hands in its counts as it ends
    time.sleep(1)
    with app.store.read() as db:
        return db.scalar(SCANS)


async def score(app: App, account: Account, talk: sets.Conversation, question: sets.Question):
    started = time.perf_counter()
    found = await app.recall.search(account, question.text, 10, now=talk.now)
    if found.degraded:
        raise SystemExit(found.degraded)
    places = {(hit.item.session_id, hit.item.position) for hit in found.memories}
    share = len(places.intersection(question.evidence)) / len(question.evidence)
    return 100 * share, 1000 * (time.perf_counter() - started)


async def compare(sqlite: App, postgres: App, talks: list, small: list, every: int) -> None:
    print("| Account | Questions | SQLite | PostgreSQL | p50 ms of each | HNSW searches | Load |")
    for app in (sqlite, postgres):
        app.embedder.start()
    for name, people in {"large": [sqlite.owner] * len(talks), "small": small}.items():
        asked = [(a, t, q) for a, t in zip(people, talks, strict=True) for q in t.questions]
        before = hnsw_scans(postgres)
        both = [[await score(app, *one) for app in (sqlite, postgres)] for one in asked[::every]]
        shares = " | ".join(f"{mean(pair[n][0] for pair in both):.1f}" for n in (0, 1))
        times = " / ".join(f"{median(pair[n][1] for pair in both):.0f}" for n in (0, 1))
        scans = hnsw_scans(postgres) - before
        print(f"| {name} | {len(both)} | {shares} | {times} | {scans} | {stores.load()} |")
    for app in (sqlite, postgres):
        app.embedder.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="conversations in LoCoMo's format")
    parser.add_argument("folder", type=Path, help="where stores are kept, to embed only once")
    parser.add_argument("url", help="an empty PostgreSQL database, which is filled")
    parser.add_argument("--filler", type=int, default=20_000, help="messages in the large account")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    given = parser.parse_args()
    talks = sets.load(given.data)
    large = stores.built(given.folder, talks, given.filler, quick=True)
    with tempfile.TemporaryDirectory() as scratch:
        sqlite = sets.open_app(shutil.copytree(large, Path(scratch, "sqlite")))
        postgres = sets.open_app(Path(scratch, "postgres"), LYRA_DATABASE_URL=given.url)
        with closing(sqlite.store), closing(postgres.store):
            small = add_small_accounts(sqlite, talks, stores.built(given.folder, talks, 0))
            copy(sqlite, postgres)
            print("Copied.")
            started = time.perf_counter()
            postgres.store.engine.vectors.keep_indexes(postgres.embedder.model)
            print(f"Indexed in {time.perf_counter() - started:.0f} s, at load {stores.load()}.")
            asyncio.run(compare(sqlite, postgres, talks, small, given.every))


if __name__ == "__main__":
    main()
