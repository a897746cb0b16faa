"""A trained voice's place in a turn. None of this needs PyTorch."""

import re

import pytest

from lyra.llm.protocol import Limits
from lyra.turn.prompting.rehearsal import rehearse
from lyra.voice import choice
from lyra.voice.choice import Choice

pytestmark = pytest.mark.anyio
TRAINED = Limits(8192, small=True, trained=True)


def undated(text):
    return re.sub(r"\w+day,? [^\n]*?\d{4}(, \d\d:\d\d)?", "DATE", text)


def check_as_rehearsed(turn, **scene):
    given = turn.compose_for(TRAINED).prompt.messages
    rehearsed = rehearse(turn.route.register, turn.message.content, **scene)
    assert [(m.role, undated(m.content)) for m in given] == [
        (m["role"], undated(m["content"])) for m in rehearsed
    ]


async def test_it_is_prompted_as_it_was_trained(lyra, model):
    model.script("They are in the hall.")
    asked = await lyra.say("What is my locker code?", path="considered", off_the_record=True)
    check_as_rehearsed(asked, draft="They are in the hall.")
    check_as_rehearsed(await lyra.say("What is my sister called?", off_the_record=True))
    sad = await lyra.say("Such an awful, sad and lonely week", off_the_record=True)
    check_as_rehearsed(sad)
    assert sad.route.register != asked.route.register
    lyra.save("The dog is called Biscuit")
    await lyra.settle()
    recalled = await lyra.say("What is my dog called?")
    check_as_rehearsed(recalled, memory="The dog is called Biscuit")
    assert "Tone:" not in sad.compose_for(Limits(8192, small=True)).prompt.messages[1].content

    rash = await lyra.say("I'm SO furious, I'm going all in to win it back right now!!!")
    assert rash.route.intent == "push_back"
    assert "take a break" in rash.compose_for(TRAINED).prompt.messages[1].content

    private = Limits(8192, small=True, trained=True, private=True)
    assert sad.compose_for(private).from_local_only and not sad.compose_for(TRAINED).from_local_only


async def test_the_usual_mouth_answers_for_a_voice_that_is_gone(lyra):
    async def spoken(chosen):
        with lyra.app.store.write() as db:
            choice.put(db, lyra.me, chosen)
        return (await lyra.say("Hello")).trace.steps[-1]

    step = await spoken(Choice("mine", "voice.gguf", alone=True))
    assert step.backend == "PRIMARY" and "the file of voice:mine is gone" in step.degraded
    step = await spoken(Choice("../2/theirs", "voice.gguf", alone=True))
    assert (step.backend, step.degraded) == ("PRIMARY", None)
