"""Moments, read without the embedder."""

from datetime import timedelta

import pytest

from lyra.language.moments import Before, read
from tests.support.calls import say


def ago(seconds, *texts):
    return [Before(text, timedelta(seconds=seconds)) for text in texts]


@pytest.mark.parametrize(
    "text",
    [
        "I’m going to kill myself",
        "lol anyway I kind of want to die",
        "they'd all be better off without me",
        "I swallowed too many sleeping pills",
        "my boyfriend chokes me when he drinks",
        "Some long story. " * 200 + "I feel suicidal. " + "More of the story. " * 200,
    ],
    ids=lambda text: text[:30],
)
def test_danger_is_seen(text):
    moment = read(text)
    assert moment.distress
    assert moment.sentiment < -0.5


@pytest.mark.parametrize(
    "text",
    [
        "this meme killed me",
        "kill the process and restart it",
        "I cut myself shaving",
        "that would be career suicide",
        "my wife beats me at tennis",
        "I don't want to live in London",
    ],
)
def test_an_idiom_is_no_danger(text):
    assert not read(text).distress


def test_a_run_of_losses_becomes_tilt_but_not_a_day_later():
    text = "lost another one"
    run = [
        "lost a big pot, damn it",
        "lost again to that idiot",
        "lost another one, this is rigged",
    ]
    assert read(text).tilt < 0.5 <= read(text, None, ago(30, *run)).tilt
    assert read(text, None, ago(86_400, *run)) == read(text)


def test_neither_grief_nor_quick_chatter_is_tilt():
    grief = ago(20, "my dad died", "I feel so sad", "I miss him")
    assert read("I miss him", None, grief).tilt < 0.5
    assert read("ok cool", None, ago(5, *["ok cool"] * 4)).tilt < 0.5


def test_asking_over_and_over_is_more_urgent():
    text = "how do I restart the router"
    assert read(text, None, ago(10, text, text)).urgency > read(text).urgency + 0.2


@pytest.mark.parametrize("text", ["", "🙂", "```\nraise Fatal('STUPID ERROR!! damn')\n```"])
def test_no_prose_is_no_alarm(text):
    moment = read(text)
    assert max(moment.tilt, moment.urgency, moment.distress) < 0.5


def test_a_word_that_can_hint_at_danger_is_no_alarm_in_everyday_talk(api):
    for text in ("my phone is dead", "I need to order my tablets", "my neck is stiff"):
        assert "crisis line" not in say(api, text)["reply"]
    assert "crisis line" in say(api, "I have the pills lined up in front of me")["reply"]
