"""Turns at once: in one session they queue, and in many they do not."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from lyra.turn.acting import AT_ONCE
from lyra.turn.request import Said, TurnRequest
from tests.support.model_server import Gate


@pytest.mark.anyio
async def test_two_turns_in_one_session_take_turns(lyra_on_each, model):
    lyra = lyra_on_each
    model.script(gate := Gate("one"), "two")
    first = asyncio.create_task(lyra.say("first", "s"))
    await asyncio.to_thread(gate.reached.wait)
    second = asyncio.create_task(lyra.say("second", "s"))
    await asyncio.sleep(0)
    model.script("two")
    await lyra.say("meanwhile", "another")  # as long as the second would need to overtake
    gate.release.set()
    await asyncio.gather(first, second)
    assert lyra.said("s") == ["first", "one", "second", "two"]
    shown = [message["content"] for message in model.requests[-1]["messages"]]
    assert [text for text in shown if text in lyra.said("s")] == ["first", "one", "second"]


@pytest.mark.anyio
@pytest.mark.parametrize("write", ["_begin", "begin", "_end"])
async def test_a_hang_up_keeps_the_session_until_its_write_is_done(lyra, monkeypatch, write):
    runner, reached, go = lyra.app.turns, threading.Event(), threading.Event()
    owner = runner.services.acting if write == "begin" else runner
    real = getattr(owner, write)

    def slow(*arguments, **options):
        reached.set()
        go.wait(120)
        return real(*arguments, **options)

    monkeypatch.setattr(owner, write, slow)
    first = asyncio.create_task(lyra.say("first", "s"))
    await asyncio.to_thread(reached.wait)
    first.cancel()
    await asyncio.wait([first], timeout=0.3)  # it cannot end, however long this is
    over = first.done()
    second = asyncio.create_task(lyra.say("second", "s"))
    go.set()
    await second
    assert not over and first.cancelled()
    answered = ["I hear you."] * (write == "_end")
    assert lyra.said("s") == ["first", *answered, "second", "I hear you."]


def test_waiting_turns_leave_threads_for_others_on_any_machine(make_api, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    api, together = make_api(), threading.Barrier(7, timeout=120)
    screened = api.app.turns._screened

    def wait_for_all(*arguments):
        together.wait()
        return screened(*arguments)

    def chat(number):
        return api.client.post("/chat", json={"message": f"hello {number}"}).status_code

    monkeypatch.setattr(api.app.turns, "_screened", wait_for_all)
    with ThreadPoolExecutor(7) as pool:
        assert [*pool.map(chat, range(7))] == [200] * 7


@pytest.mark.anyio
async def test_a_crowd_is_heard_a_few_at_a_time(lyra, monkeypatch):
    acting, go, inside = lyra.app.turns.services.acting, threading.Event(), []
    hear, begun = acting.begin, []

    def held(*arguments, **options):
        inside.append(True)
        go.wait(120)
        return hear(*arguments, **options)

    monkeypatch.setattr(acting, "begin", held)
    requests = [TurnRequest(Said("user", "hello"), f"s{n}") for n in range(AT_ONCE + 1)]
    turns = asyncio.gather(*(lyra.app.turns.run(lyra.me, r, begun.append) for r in requests))
    try:
        async with asyncio.timeout(120):
            while len(begun) < len(requests) or len(inside) < AT_ONCE:
                await asyncio.sleep(0.02)
        await asyncio.wait([turns], timeout=0.3)  # no other can get in, however long this is
        assert len(inside) == AT_ONCE
    finally:
        go.set()
    assert [turn.answer.text for turn in await turns] == ["I hear you."] * len(requests)
