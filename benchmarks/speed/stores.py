"""Building the stores: `python -m benchmarks.speed.stores DATA FOLDER FILLER`."""

import argparse
import asyncio
import heapq
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
from filelock import FileLock
from sqlalchemy import select

from benchmarks.recall import sets
from benchmarks.speed import filler
from benchmarks.speed.shortcut import Shortcut, insert
from lyra.app import App
from lyra.llm.embedders.protocol import Passage
from lyra.memory.journal import NewMessage
from lyra.memory.packing import from_bytes, pack, to_int8
from lyra.store import schema
from lyra.store.index import vectors
from lyra.store.index.items import Item
from lyra.store.index.vectors import Packed

SESSIONS_A_COMMIT = 500


def built(
    folder: Path, conversations: list[sets.Conversation], size: int, *, quick: bool = False
) -> Path:
    """The home that holds the conversations and `size` other messages, made if it is missing."""
    home = folder / f"lyra-{size}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{home}.lock"):
        if not (home / "built.json").exists():
            shutil.rmtree(home, ignore_errors=True)
            app = sets.open_app(home)
            if size:
                with closing(app.store):
                    report = _mix(app, folder, conversations, size, quick)
            else:
                report = asyncio.run(_embed_conversations(app, conversations))
            (home / "built.json").write_text(json.dumps(report | {"load": load()}))
    return home


def load() -> float | None:
    return round(os.getloadavg()[0], 1) if hasattr(os, "getloadavg") else None


def contents(home: Path) -> Iterator[tuple[tuple[str, int, int], str, Packed]]:
    """Each item's session, position and slice, its text, and its vectors."""
    i, v = schema.items.c, schema.vectors.c
    found = select(i.session_id, i.position, i.slice, i.text, v.plain, v.in_context, v.words)
    with closing(sets.open_app(home).store) as store, store.read() as db:
        for row in db.execute(found.where(v.item_id == i.id).order_by(i.id)):
            yield row[:3], row[3], Packed(*row[4:])


async def _embed_conversations(app: App, conversations: list[sets.Conversation]) -> dict:
    for conversation in conversations:
        sets.save(app, conversation)
    async with app.running():
        await app.settle(1800)
        with app.store.read() as db:
            if vectors.unembedded(db, app.owner.id, app.embedder.model, 1):
                raise SystemExit(f"Not all was embedded. {app.embedder.status().detail}")
    return {}


def _stock(app: App, folder: Path) -> list[tuple[str, Packed]]:
    path = folder / "sentences.json"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            texts = filler.stock(filler.vocabulary(app.settings.cache))
            made = asyncio.run(app.embedder.embed([*map(Passage, texts)], live=False))
            rows = [[t, *(b.hex() for b in pack(t, e))] for t, e in zip(texts, made, strict=True)]
            path.write_text(json.dumps(rows))
    rows = json.loads(path.read_bytes())
    return [(text, Packed(*map(bytes.fromhex, blobs))) for text, *blobs in rows]


def _mix(
    app: App, folder: Path, conversations: list[sets.Conversation], size: int, quick: bool
) -> dict:
    texts, packed = zip(*_stock(app, folder), strict=True)
    plain, in_context = (from_bytes([p[column] for p in packed]) for column in (0, 1))
    real = {place: made for place, _, made in contents(built(folder, conversations, 0))}
    talks = [(s[0].at, name, s) for c in conversations for name, s in c.sessions.items()]
    talks.sort(key=lambda talk: talk[0])
    chats = ((c.at, c.id, c) for c in filler.chats(size, talks[0][0], talks[-1][0]))
    sessions = heapq.merge(talks, chats, key=lambda session: session[0])

    shortcut = Shortcut(texts, talks[0][0]) if quick else None
    i, owner, model = schema.items.c, app.owner.id, app.embedder.model
    last = count = 0
    journal_seconds = vector_seconds = 0.0
    while batch := list(islice(sessions, SESSIONS_A_COMMIT)):
        new, pairs, direct = {}, {}, []
        for at, name, session in batch:
            if isinstance(session, filler.Chat):
                pairs[name] = [pair for _, *pair in session.messages]
                if shortcut:
                    direct += shortcut.items(session)
                    continue
                said = [(role, f"{texts[a]} {texts[b]}", None) for role, a, b in session.messages]
            else:
                said = [(m.role, m.content, m.name) for m in session]
            new[name] = [
                NewMessage(role=role, content=text, name=who, at=at, tz="UTC", origin="imported")
                for role, text, who in said
            ]
        started = time.perf_counter()
        with app.store.write() as db:
            for name, messages in new.items():
                count += len(app.journal.append(db, app.owner, name, messages))
            columns = ("account_id", "embedded_by", *Item._fields[:-1])
            insert(db, "items", columns, [(owner, model, *item[:-1]) for item in direct])
            count += len(direct)
        journal_seconds += time.perf_counter() - started

        with app.store.read() as db:
            added = select(i.id, i.session_id, i.position, i.slice).where(i.id > last)
            rows = db.execute(added.order_by(i.id)).all()
        last = rows[-1].id
        made = {row[0]: real[row[1:]] for row in rows if row[1] not in pairs}
        joined = {key: pairs[name][place] for key, name, place, _ in rows if name in pairs}
        both = np.array(list(joined.values()), dtype=int).reshape(-1, 2)
        sums = [to_int8(each[both].sum(axis=1)) for each in (plain, in_context)]
        bulk = []
        for (item_id, (a, b)), one, other in zip(joined.items(), *sums, strict=True):
            words = packed[a].words + packed[b].words
            both_ways = Packed(one.tobytes(), other.tobytes(), words)
            if quick:
                bulk.append((owner, model, item_id, *both_ways))
            else:
                made[item_id] = both_ways
        started = time.perf_counter()
        vectors.save(app.store, owner, model, made)
        with app.store.write() as db:
            insert(db, "vectors", ("account_id", "model", "item_id", *Packed._fields), bulk)
        vector_seconds += time.perf_counter() - started
        print(f"{count:,} messages, {count / journal_seconds:,.0f} a second", flush=True)
    return {
        "messages": count,
        "items_per_second" if quick else "journal_per_second": round(count / journal_seconds),
        "vectors_per_second": round(count / vector_seconds),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="conversations in LoCoMo's format")
    parser.add_argument("folder", type=Path, help="where stores are kept")
    parser.add_argument("filler", type=int, help="how many other messages")
    parser.add_argument("--quick", action="store_true", help="the filler skips the journal")
    args = parser.parse_args()
    print(built(args.folder, sets.load(args.data), args.filler, quick=args.quick))
