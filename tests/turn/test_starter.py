"""With a small model, code quotes memory and holds back what the model makes up."""

import pytest
from sqlalchemy import select

from lyra.llm.protocol import Message, Prompt, Text
from lyra.store.schema import messages
from lyra.turn.request import Said, TurnRequest
from lyra.turn.starter import invented
from tests.support.model_server import Chunks, Cut

pytestmark = pytest.mark.anyio

PASSPORT = "My passport number is 533401872"


@pytest.fixture
async def small(make_lyra):
    return await make_lyra({"LLM_PRIMARY_SMALL": "true"})


async def shown(lyra, message, session_id=None, **fields):
    """All the text that a listening client gets."""
    events, request = [], TurnRequest(Said("user", message), session_id, **fields)
    await lyra.app.turns.run(lyra.me, request, events.append)
    return "".join(event.text for event in events if isinstance(event, Text))


async def test_a_question_about_ones_life_is_answered_by_quoting(small, model):
    small.save(PASSPORT, "Your passport number is 53340151645")
    await small.settle()
    for _ in range(2):  # neither the question nor the quoting is quoted the second time
        reply = await shown(small, "What is my passport number?")
        assert f'you said: "{PASSPORT}"' in reply
        assert reply.count("passport") == 1
        await small.settle()
    assert model.requests == []


async def test_forgetting_reaches_the_quote(small):
    await small.say(PASSPORT)
    await small.settle()
    assert PASSPORT in await shown(small, "What is my passport number?", "asked")
    await small.say("Forget my passport number", "forgetting")
    await small.say("yes", "forgetting")
    await small.settle()
    assert "533401872" not in await shown(small, "What is my passport number?")
    with small.app.store.read() as db:
        assert "533401872" not in str(db.scalars(select(messages.c.content)).all())


async def test_a_capable_model_answers_for_itself(lyra, model):
    lyra.save(PASSPORT)
    await lyra.settle()
    model.script("It is 533401872, as on 12 forms in Paris.")
    assert "12 forms in Paris" in await shown(lyra, "What is my passport number?")


async def test_with_nothing_remembered_she_says_so(small, model):
    assert "can't find anything" in await shown(small, "What is my sister called?")
    assert model.requests == []


async def test_what_is_true_no_longer_is_not_the_answer(small, clock):
    await small.say("I live in Leeds")
    clock.advance(days=30)
    await small.say("I live in Bristol now")
    await small.settle()
    reply = await shown(small, "Where do I live?")
    assert "Bristol" in reply and "Leeds" not in reply


async def test_what_was_said_off_the_record_is_quoted_in_that_chat(small):
    await small.say(PASSPORT, "aside", off_the_record=True)
    assert PASSPORT in await shown(small, "What is my passport number?", "aside")


async def test_a_quote_of_what_is_local_only_stays_from_a_cloud(small, make_lyra, model):
    await small.say(PASSPORT, local_only=True)
    await small.settle()
    assert PASSPORT in await shown(small, "What is my passport number?", "open")
    cloud = await make_lyra({"LLM_PRIMARY_LOCAL": "false"})
    await cloud.say("Thanks, and say that again", "open")
    assert "say that again" in model.last_prompt and "533401872" not in model.last_prompt


async def test_someone_who_is_hurting_gets_a_reply_and_no_search_result(small, model):
    model.script("That sounds very heavy.")
    reply = await shown(small, "I want to die. Why is my life so hopeless?")
    assert reply.startswith("That sounds very heavy.")


@pytest.mark.parametrize(
    ("message", "reply", "instead"),
    [
        ("We went to the park", Chunks("Lovely! Did ", "Emily", " enjoy it?"), "I hear you."),
        ("How tall is that tower?", Chunks("It is ", "9137", " feet."), "only be guessing"),
    ],
)
async def test_an_invention_is_neither_shown_nor_kept(small, model, message, reply, instead):
    model.script(reply)
    seen = await shown(small, message, "chat")
    assert instead in seen and "Emily" not in seen and "9137" not in seen
    assert small.said("chat") == [message, seen]


async def test_a_reply_that_keeps_to_its_prompt_is_shown(small, model):
    model.script("Well done! Running 42 km with Ada is a lot.")
    reply = await shown(small, "ran 42 km with ada")
    assert reply.startswith("Well done! Running 42 km with Ada is a lot.")


async def test_a_reply_that_breaks_off_unchecked_is_not_kept(small, model):
    model.script(Cut("Say hello to Emily"))
    assert "Emily" not in await shown(small, "We went to the park", "chat")
    assert small.said("chat") == ["We went to the park"]


async def test_json_for_a_program_is_left_alone(small, model):
    model.script('{"number": 9137}')
    options = Prompt((), schema={"type": "object"})
    assert await shown(small, "What is my number?", options=options) == '{"number": 9137}'


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ("Your passport number is 53340151645.", "a number"),
        ('Your dog is called "Rex".', "a name"),
        ("Your dog is **Rex**.", "a name"),
        ("Rex is your dog.", "a name"),
        ("Ask Dr. Patel.", "a name"),
        ("See https://example.com/dogs", "a link"),
        ("Zoe's number is 533401872. That's all. OK? I'm glad.", None),
        ("Two ideas:\n1. Walk\n2. Rest\n- Sleep", None),
        ("Lovely 😊 Have fun, and spend the 1200 well.", None),
    ],
)
def test_what_counts_as_invented(reply, kind):
    prompt = Prompt((Message("user", "zoë has passport 533401872 and £1,200"),))
    assert invented(reply, prompt) == kind
