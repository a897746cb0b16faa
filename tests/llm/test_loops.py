import re

import pytest

from lyra.llm.embedded.loops import until_loop
from lyra.llm.protocol import Finish, Message, Prompt, Text

pytestmark = pytest.mark.anyio

VERSE = "Rain, rain, go away,\nI need a little rain.\nTo wash away my troubles.\n\n"
ZEROS = "0000 " * 40


async def passed(reply, asked="Sing", schema=None):
    async def stream():
        for piece in re.findall(r"\s?\w{1,3}|\W", reply):
            yield Text(piece)
        yield Finish()

    prompt = Prompt((Message("user", asked),), schema=schema)
    *pieces, finish = [event async for event in until_loop(stream(), prompt)]
    return "".join(piece.text for piece in pieces), finish.reason


async def test_a_loop_ends_with_a_whole_sentence():
    text, reason = await passed("Here it is. " + VERSE * 20)
    assert (text.count(VERSE), text[-1], reason) == (3, ".", "length")


async def test_a_loop_without_sentences_ends_between_words():
    text, reason = await passed("call 533401872 " * 100)
    assert set(text.split()) == {"call", "533401872"}
    assert len(text) < 300 and reason == "length"


@pytest.mark.parametrize(
    ("reply", "options"),
    [
        (f"{VERSE}{VERSE}The end.", {}),
        ("".join(f"{n}. Water the plants on the balcony and the stairs.\n" for n in range(9)), {}),
        (f"Your key is {ZEROS}17.", {"asked": f"My key is {ZEROS}17. What is it?"}),
        (f"[{'0, ' * 200}0]", {"schema": {"type": "array"}}),
    ],
)
async def test_other_repetition_is_left_whole(reply, options):
    assert await passed(reply, **options) == (reply, "stop")
