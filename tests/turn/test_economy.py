"""What a turn costs before its first token, and what it leaves behind."""

import pytest
from sqlalchemy import func, insert, select, update

from lyra.custody.forgetting import PURGE_JOB
from lyra.library.library import SWEEP_JOB
from lyra.store import schema, traces
from lyra.turn.runner import PRUNE_JOB

pytestmark = pytest.mark.anyio


async def test_a_turn_reads_its_message_once_and_leaves_indexing_to_the_job(lyra, monkeypatch):
    await lyra.say("hello", "s")
    await lyra.settle()
    encoder, passes, live = lyra.app.minilm._ready(), [], []
    run, embed_some = encoder._session.run, lyra.app.indexer.embed_some

    def counted(outputs, feed):
        passes.append(feed["input_ids"].tobytes())
        return run(outputs, feed)

    async def only_live(account_id, **how):
        return how["live"] and not live.append(account_id) and await embed_some(account_id, **how)

    monkeypatch.setattr(encoder._session, "run", counted)
    monkeypatch.setattr(lyra.app.indexer, "embed_some", only_live)
    turn = await lyra.say("My sister Odalys lives in Tromsø.", "s")
    assert turn.noticed.receipts, "a fact was made, which has no vector yet"
    assert not live
    assert passes and len(passes) == len(set(passes))


async def test_traces_are_pruned_unless_rated(lyra_on_each, clock):
    lyra = lyra_on_each
    lyra.save("My dog is called Biscuit.")
    await lyra.settle()
    plain, rated = [await lyra.say("What is my dog called?") for _ in range(2)]
    with lyra.app.store.write() as db:
        db.execute(update(schema.turns).where(schema.turns.c.id == rated.id).values(rating=1))

    async def kept(days):
        clock.advance(days=days)
        await lyra.settle()
        with lyra.app.store.read() as db:
            found = [traces.load(db, lyra.me.id, turn.id) for turn in (plain, rated)]
        assert all("Biscuit" in turn.used[0].item.text and turn.used[0].score for turn in found)
        return [(bool(turn.prompt), bool(turn.used[0].why)) for turn in found]

    assert await kept(6) == [(True, True), (True, True)]
    assert await kept(2) == [(False, True), (True, True)]
    assert await kept(81) == [(False, True), (True, True)]
    assert await kept(2) == [(False, False), (True, True)]
    with lyra.app.store.read() as db:
        assert db.scalar(select(func.count()).select_from(schema.jobs)) == 0


async def test_no_failed_job_outlasts_a_start(make_lyra, clock):
    lyra = await make_lyra()
    await lyra.settle()
    failed = {"account_id": lyra.me.id, "key": "", "state": "failed", "attempts": 8}
    with lyra.app.store.write() as db:
        for kind in (PRUNE_JOB, PURGE_JOB, SWEEP_JOB):
            db.execute(insert(schema.jobs).values(**failed, kind=kind, run_at=clock(), error="x"))
    assert lyra.app.jobs.counts()["failed"] == 3
    await (await make_lyra()).settle()
    assert lyra.app.jobs.counts() == {"pending": 0, "failed": 0}
