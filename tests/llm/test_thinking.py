import random

import pytest

from lyra.llm.gateway.thinking import MAX_SUSPECT_CHARS, ThinkingFilter
from lyra.llm.protocol import Retract, Text


def events(chunks, hold=False, finished=True):
    thinking = ThinkingFilter(hold)
    return [event for chunk in chunks for event in thinking.feed(chunk)] + thinking.end(finished)


def final(chunks, hold=False, finished=True):
    text = ""
    for event in events(chunks, hold, finished):
        text = "" if isinstance(event, Retract) else text + event.text
    return text


@pytest.mark.parametrize("hold", [False, True])
@pytest.mark.parametrize(
    ("raw", "reply"),
    [
        ("<think>secret</think>\n\nHello", "Hello"),
        (" \n<THINKING>a `secret</THINKING> Hello", "Hello"),
        ("<think>secret, and never closed", ""),
        ("Okay, so the user is asking for a secret.</think>\nHello", "Hello"),
        ("We need to answer. A stray ` secret</think>\nHello `x`", "Hello `x`"),
        ("The user wants\n```\nsecret</think>Hello", "Hello"),
        ("Let me think about it. Yes.", "Let me think about it. Yes."),
        ("1 < 2, <b>and</b> <thin", "1 < 2, <b>and</b> <thin"),
        ("Write `<think>` or ``</think>``.", "Write `<think>` or ``</think>``."),
        ("So:\n```\n<think>a</think>\n```\nDone", "So:\n```\n<think>a</think>\n```\nDone"),
    ],
)
def test_thinking_never_comes_out(raw, reply, hold):
    for chunks in ([raw], list(raw)):
        assert "".join(event.text for event in events(chunks, hold)) == reply


@pytest.mark.parametrize("chunk", ["Hello", "Okay, here", "The usual", "I am", "The user manual"])
def test_ordinary_text_is_not_delayed(chunk):
    assert ThinkingFilter(False).feed(chunk) == [Text(chunk)]


def test_thinking_that_went_out_is_retracted():
    thinking = ThinkingFilter(False)
    assert thinking.feed("Two and two") == [Text("Two and two")]
    assert not thinking.unopened
    assert thinking.feed("</think> Four") == [Retract(), Text("Four")]
    assert thinking.unopened


def test_held_text_is_dropped_at_a_cut_only_for_a_model_known_to_think():
    assert final(["The user wants tea"], hold=True, finished=False) == ""
    assert final(["The user wants tea"], finished=False) == "The user wants tea"
    assert final(["x</think>Tea"], hold=True, finished=False) == "Tea"


def test_a_long_reply_is_released_whatever_its_opening():
    thinking = ThinkingFilter(False)
    assert thinking.feed("Let me think. ") == []
    assert thinking.feed("a" * MAX_SUSPECT_CHARS)[0].text.startswith("Let me think. a")


def test_any_chunking_gives_the_same_text():
    pieces = ["<think>", "</think>", "</thinking>", "<", "</th", "`", "```", "~~~", "\n", " "]
    pieces += ["Okay, ", "the user is ", "word", "x" * 150]
    chance = random.Random(3)
    for _ in range(3000):
        raw = "".join(chance.choices(pieces, k=chance.randint(1, 12)))
        cuts = sorted(chance.choices(range(len(raw)), k=chance.randint(1, 20)))
        chunks = [raw[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        how = chance.random() < 0.5, chance.random() < 0.5
        assert final(chunks, *how) == final([raw], *how), (chunks, how)
