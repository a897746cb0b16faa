"""An import beside live use: what waits for what, and that batching changes nothing."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from lyra.app import App
from lyra.language.kinds.traits import Trait, traits
from lyra.language.periods import periods
from lyra.language.text.terms import terms, words
from lyra.library import importer
from lyra.library.storing import chats as storing_chats
from lyra.llm.embedders.minilm import MiniLM
from lyra.memory import indexer, journal
from lyra.memory.journal import NewMessage
from lyra.settings import load_settings
from lyra.store import schema
from lyra.store.index import vectors
from lyra.store.index.items import INDEX_JOB
from lyra.store.work.worker import Worker


@pytest.fixture
def app(home, clock, database_url):
    """With no jobs running, so that the backlog stays."""
    env = {"LYRA_EMBEDDED_MODEL": "none", "LYRA_DATABASE_URL": database_url or ""}
    made = App(load_settings(env, home=home), clock=clock)
    with closing(made.store):
        yield made


@pytest.fixture
def bring(app, tmp_path):
    def run(*chats):
        path = tmp_path / "conversations.json"
        path.write_text(json.dumps(chats))
        record = app.library.begin(app.owner, app.library.new("x", "UTC", None, local_only=False))
        return app.library.importer.run(app.owner, record, path)

    return run


def chat(year, *texts):
    said = [
        {"sender": ("human", "assistant")[place % 2], "text": text}
        for place, text in enumerate(texts)
    ]
    at = f"{year}-05-01T00:00:00Z"
    return {"uuid": f"chat-{year}", "name": "", "created_at": at, "chat_messages": said}


def append(app, session_id, at, *texts, origin="live"):
    new = [
        NewMessage(role=("user", "assistant")[i % 2], content=text, at=at, tz="UTC", origin=origin)
        for i, text in enumerate(texts)
    ]
    with app.store.write() as db:
        app.journal.append(db, app.owner, session_id, new)


def waiting(app, limit=100):
    with app.store.read() as db:
        return [item.text for item in vectors.unembedded(db, app.owner.id, "a model", limit)]


def test_live_talk_gets_vectors_first_then_the_users_newest_words(app, bring):
    append(app, "live", datetime(2020, 1, 1, tzinfo=UTC), "live question", "live reply")
    bring(*(chat(year, f"mine {year}", f"hers {year}") for year in (2022, 2024, 2023)))
    order = ["live reply", "live question"]
    order += [f"{whose} {year}" for whose in ("mine", "hers") for year in (2024, 2023, 2022)]
    assert waiting(app) == order
    assert waiting(app, 3) == order[:3]


@pytest.mark.anyio
async def test_a_backlog_takes_turns_with_other_jobs(app, bring, clock, model_cache, monkeypatch):
    monkeypatch.setattr(indexer, "BATCH", 2)
    bring(chat(2023, *(f"remark {number}" for number in range(8))))
    with app.store.write() as db:
        app.jobs.add(db, app.owner.id, "other")
    left = []

    async def other(job):
        left.append(len(waiting_for_minilm()))
        return timedelta()

    def waiting_for_minilm():
        with app.store.read() as db:
            return vectors.unembedded(db, app.owner.id, app.embedder.model, 100)

    with closing(MiniLM(model_cache)) as embedder:
        await embedder.ready()
        embedding = indexer.Indexer(app.store, embedder)
        worker = Worker(app.jobs, {INDEX_JOB: embedding.run, "other": other})
        for _ in range(8):
            clock.advance(seconds=1)
            await worker.run_one()
    assert left == [6, 4, 2, 0]


def test_a_batch_stores_what_the_journal_would(app, bring):
    said = (
        "Where did I park yesterday?",
        "By the quay.",
        " ".join(["I love it there."] * 60),
        "Good!",
    )
    bring(chat(2023, *said))
    append(app, "one by one", datetime(2023, 5, 1, tzinfo=UTC), *said, origin="imported")
    apart = {"id", "ref", "message_id", "session_id", "parent_id"}
    for table in (schema.messages, schema.items, schema.sessions):
        found = select(*(column for column in table.c if column.name not in apart))
        its = table.c.get("session_id", table.c.id) == "one by one"
        with app.store.read() as db:
            batched, single = (
                sorted(map(repr, db.execute(found.where(which)))) for which in (~its, its)
            )
        assert batched == single != []


def test_a_chat_twice_in_one_batch_is_stored_once(bring):
    counts = bring(chat(2023, "a", "b"), chat(2023, "a", "b", "c")).counts
    assert counts["imported"] == {"chats": 1, "messages": 3}
    assert counts["already_there"] == {"chats": 1, "messages": 2}


def test_others_can_write_while_words_are_read(app, bring, clock, monkeypatch):
    seen = []

    def reading(*args):
        append(app, "live", clock(), "still here")  # would hang inside the import's transaction
        with app.store.read() as db:
            seen.append(db.scalar(select(func.count()).select_from(schema.sources)))
        return journal.Draft.of(*args)

    monkeypatch.setattr(importer, "BATCH_THINGS", 2)
    monkeypatch.setattr(storing_chats, "Draft", type("Watched", (), {"of": reading}))
    bring(*(chat(year, "hello") for year in range(2020, 2025)))
    assert seen == [0, 0, 2, 2, 4]


@pytest.mark.parametrize("text", ["I LOVE IT SINCE FRIDAY", "İ love it ſince FRİDAY"])
def test_case_changes_no_cue(text, clock):
    assert Trait.STANCE | Trait.TIME | Trait.REASON in traits(text)
    assert [(p.start, p.end) for p in periods(text, clock().date())] == [(16, 22)]


def test_plain_text_has_the_terms_of_its_words():
    text = "".join(f"Ab1{chr(code)}c2d " for code in range(128))
    assert terms(text) == [term for _, _, found in words(text) for term in found]
