"""Failover, deadlines and priority, against servers on loopback."""

import asyncio
import json

import pytest

from lyra.llm.protocol import Message, Prompt
from lyra.memory.privacy import set_local_only
from lyra.settings import Role
from tests.support.model_server import Chunks, Cut, Gate, ModelServer, Status

pytestmark = pytest.mark.anyio


@pytest.fixture
def second():
    server = ModelServer()
    server.default = "Second here."
    yield server
    server.stop()


@pytest.fixture
def chained(make_lyra, second):
    async def start(**env):
        both = {"LLM_SECONDARY_URL": second.url, "SPEAK_LLM": "PRIMARY,SECONDARY"}
        return await make_lyra(both | env)

    return start


def speaker(turn):
    return turn.trace.steps[-1].backend


@pytest.mark.parametrize(
    "failure",
    [Status(500), Status(401), Status(200, "<html>Log in</html>"), Cut(), Chunks()],
    ids=["500", "401", "html", "cut before a word", "empty"],
)
async def test_the_next_backend_answers_and_the_trace_says_why(chained, model, failure):
    model.script(failure)
    turn = await (await chained()).say("hello")
    assert (turn.answer.text, speaker(turn)) == ("Second here.", "SECONDARY")
    assert "PRIMARY" in turn.trace.steps[-1].degraded and turn.answer.failure is None


async def test_a_silent_backend_is_left_alone_until_it_has_cooled_down(chained, model, clock):
    lyra = await chained(LLM_PRIMARY_TIMEOUT="1")
    model.script(Gate())
    assert [speaker(await lyra.say("hello")) for _ in range(2)] == ["SECONDARY"] * 2
    assert len(model.requests) == 1
    clock.advance(minutes=1)
    assert speaker(await lyra.say("hello")) == "PRIMARY"


async def test_the_only_backend_is_tried_again_at_once_if_failing_was_quick(lyra, model):
    model.script(Status(500))
    assert (await lyra.say("hello")).answer.notice
    assert lyra.app.health()["parts"]["model"] == "unavailable"
    assert (await lyra.say("hello")).answer.text
    assert lyra.app.health()["parts"]["model"] == "ok"


@pytest.mark.parametrize("failure", [Cut("One, two"), Gate("One, two", "!", after_first=True)])
async def test_after_the_first_token_a_break_is_a_cut(chained, model, second, failure):
    model.script(failure)
    answer = (await (await chained(LLM_PRIMARY_TIMEOUT="1")).say("count")).answer
    assert (answer.text, answer.cut, second.requests) == ("One, two", True, [])


async def test_a_brief_retry_after_is_waited_out_and_a_long_one_is_not(chained, model, clock):
    lyra = await chained()
    model.script(Status(429, headers={"Retry-After": "0.1"}), "Back.")
    assert (await lyra.say("hello")).answer.text == "Back."
    model.script(Status(429, headers={"Retry-After": "300"}))
    assert speaker(await lyra.say("hello")) == "SECONDARY"
    clock.advance(seconds=200)
    assert speaker(await lyra.say("hello")) == "SECONDARY"
    assert len(model.requests) == 3


async def test_a_cloud_that_was_not_named_is_never_a_fallback(make_lyra, model, second):
    lyra = await make_lyra({"LLM_SECONDARY_URL": second.url, "LLM_SECONDARY_LOCAL": "false"})
    model.stop()
    assert (await lyra.say("hello")).answer.notice and second.requests == []


async def test_fallback_ends_every_chain(make_lyra, model, second):
    lyra = await make_lyra({"LLM_FALLBACK_URL": second.url, "SPEAK_LLM": "primary"})
    model.stop()
    assert speaker(await lyra.say("hello")) == "FALLBACK"


@pytest.mark.parametrize(
    "chunks",
    [
        ("<thi", "nk>secret plan</th", "ink>\n\nHello."),
        ("Okay, so the user", " has a secret", "</think>", "Hello."),
        ("a secret with no cue", "</think>Hello."),
    ],
)
async def test_thinking_is_neither_the_reply_nor_remembered(lyra, model, chunks):
    model.script(Chunks(*chunks))
    assert (await lyra.say("hi", "s")).answer.text == "Hello."
    assert lyra.said("s") == ["hi", "Hello."]


async def test_thinking_that_never_ends_is_a_failure_and_not_a_reply(lyra, model):
    model.script(Chunks("<think>secret", finish="length"))
    answer = (await lyra.say("hi")).answer
    assert "ran out of tokens" in answer.notice and "secret" not in answer.shown


async def test_a_live_turn_goes_ahead_of_background_work(lyra, model):
    model.script(held := Gate("never"), "Live.", "Summary.")
    prompt = Prompt((Message("user", "summarise"),))
    work = asyncio.create_task(lyra.app.gateway.complete(Role.TITLES, lambda _: prompt))
    assert await asyncio.to_thread(held.reached.wait, 60)
    assert (await lyra.say("hello")).answer.text == "Live."
    assert await work == "Summary."
    assert await asyncio.to_thread(model.hung_up.wait, 60)


@pytest.mark.parametrize("role", Role)
async def test_each_role_goes_to_its_own_backend(make_lyra, second, role):
    unset = {Role.FACTS.value: "", Role.SUMMARIES.value: "", Role.ACT.value: "primary"}
    lyra = await make_lyra(unset | {"LLM_MY_BOX_URL": second.url, role.value: "my_box"})
    prompt = Prompt((Message("user", "hello"),))
    replies = {r: await lyra.app.gateway.complete(r, lambda _: prompt) for r in Role}
    assert [r for r, text in replies.items() if text == "Second here."] == [role]


class TestLocalOnly:
    SECRET = "my biopsy came back as melanoma"

    @pytest.fixture
    async def lyra(self, chained, database_url):
        return await chained(LLM_SECONDARY_LOCAL="false", LYRA_DATABASE_URL=database_url or "")

    async def test_a_session_never_fails_over_to_a_cloud(self, lyra, model, second):
        await lyra.say(self.SECRET, "health", local_only=True)
        model.stop()
        assert "local only" in (await lyra.say("what now?", "health")).answer.notice
        assert second.requests == []

    async def test_nothing_made_from_it_reaches_a_cloud(self, lyra, model, second):
        await lyra.say(self.SECRET, "health", local_only=True)
        model.script("You said melanoma.", "Yes, melanoma.")
        await lyra.say("what did my biopsy come back as?", "other")
        assert self.SECRET in model.last_prompt
        await lyra.say("sure?", "other")
        model.stop()
        for session in ("other", "new"):
            assert speaker(await lyra.say("what did you say about my biopsy?", session))
        assert len(second.requests) == 2 and "melanoma" not in json.dumps(second.requests)

    async def test_marking_it_later_covers_replies_that_drew_on_it(self, lyra, model, second):
        await lyra.say(self.SECRET, "health")
        model.script("You said melanoma.")
        await lyra.say("what did my biopsy come back as?", "other")
        with lyra.app.store.write() as db:
            set_local_only(db, lyra.me, "health", True)
        model.stop()
        await lyra.say("and my biopsy?", "other")
        assert second.requests and "melanoma" not in json.dumps(second.requests)
