import asyncio
import json

import pytest

from tests.support.model_server import Cut, Gate, Status

pytestmark = pytest.mark.anyio


def steps(turn):
    return {step.part: step for step in turn.trace.steps}


async def test_the_message_is_committed_before_the_model_is_called(lyra_on_each, model):
    model.script(gate := Gate("Good name."))
    turn = asyncio.create_task(lyra_on_each.say("my dog is called Biscuit", "s"))
    await asyncio.to_thread(gate.reached.wait)
    assert lyra_on_each.said("s") == ["my dog is called Biscuit"]
    gate.release.set()
    await turn
    assert lyra_on_each.said("s") == ["my dog is called Biscuit", "Good name."]


async def test_recall_is_dated_and_attributed_just_before_the_message(lyra, model, clock):
    clock.advance(hours=12)  # Tuesday evening in UTC, Wednesday in Tokyo
    await lyra.say("my dog is called Biscuit")
    clock.advance(days=3)
    turn = await lyra.say("what is my dog called?", tz="Asia/Tokyo")
    anchor, note, message = model.requests[-1]["messages"]
    assert anchor["content"].startswith("You are Lyra")
    assert (
        'On Wednesday 11 March 2026, the user said: "my dog is called Biscuit"' in note["content"]
    )
    assert "Saturday 14 March 2026, 06:30" in note["content"]
    assert message == {"role": "user", "content": "what is my dog called?"}
    assert [step.backend for step in turn.trace.steps if step.backend] == ["PRIMARY"]
    assert len(model.requests) == 2


async def test_the_prompt_says_when_memory_holds_nothing(lyra, model):
    await lyra.say("the boiler was serviced in March")
    await lyra.settle()
    await lyra.say("what is my sister's name?")
    assert "memory holds nothing" in model.last_prompt
    await lyra.say("how do volcanoes form?")
    assert "memory holds nothing" not in model.last_prompt


async def test_broken_recall_is_named_and_not_taken_for_an_empty_memory(lyra, model, monkeypatch):
    monkeypatch.setattr(lyra.app.recall, "search", None)
    turn = await lyra.say("what is my sister's name?")
    assert turn.answer.text and "internal error" in steps(turn)["recall"].degraded
    assert "could not be searched" in model.last_prompt


async def test_with_no_model_she_says_so_and_stores_no_reply(lyra, model):
    await lyra.say("my dog is called Biscuit")
    model.stop()
    turn = await lyra.say("what is my dog called?", "later")
    assert (
        "no language model is reachable" in turn.answer.notice and "Biscuit" in turn.answer.notice
    )
    assert steps(turn)["speak"].degraded
    assert lyra.said("later") == ["what is my dog called?"]


async def test_a_reply_that_breaks_off_is_kept_as_cut(lyra, model):
    model.script(Cut("The first step"))
    turn = await lyra.say("how do I start?", "s")
    assert (turn.answer.cut, turn.answer.notice, lyra.said("s")[-1]) == (
        True,
        None,
        "The first step",
    )
    assert turn.answer.failure


async def test_an_overflow_is_trimmed_and_tried_once_more(lyra, model):
    full = Status(400, {"error": {"type": "exceed_context_size_error", "n_ctx": 2048}})
    model.script(full, "Fits now.", full, full)
    assert (await lyra.say("word " * 5000)).answer.text == "Fits now."
    first, second = (len(json.dumps(request)) for request in model.requests)
    assert second < first / 2
    assert (await lyra.say("word " * 5000)).answer.notice and len(model.requests) == 4
