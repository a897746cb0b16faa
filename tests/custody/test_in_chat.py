"""Asking her to forget."""

import pytest

from lyra.custody import asking
from lyra.language.kinds import answers
from tests.support.agenda import Chat
from tests.support.calls import post, say
from tests.support.remains import in_tables

ASK = "Forget what I said about Porto"


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (ASK, "Porto"),
        ("Lyra, please forget everything I’ve told you about my ex.", "my ex"),
        ("can you forget what i said about the surgery?", "the surgery"),
        ("Delete everything you know about Dr. Okafor, thanks", "Dr. Okafor"),
        ("Forget that I mentioned Will", "Will"),
        ("erase Porto from your memory", "Porto"),
        ("Forget about Porto", "Porto"),
        ("Forget what I said about Porto. It was a mistake.", "Porto"),
        ("Forget that my sister is pregnant", "my sister is pregnant"),
        ('Forget what I said about "Project Heron"', "Project Heron"),
        ("Forget everything about Porto", "Porto"),
        ("Please forget my address", "my address"),
        ("That was private. Please forget what I said about Porto.", "Porto"),
    ],
)
def test_requests(message, words):
    assert asking.topic(message) == words


@pytest.mark.parametrize(
    "message",
    [
        "forget it",
        "Oh, forget about it.",
        "Forget that",
        "Forget what I said",
        "Forget what I said about that",
        "Don't forget the milk",
        "don't forget what I said about Porto",
        "Never forget what I told you about Porto",
        "I always forget my keys",
        "I forget what I said about Porto",
        "Did you forget what I said about Porto?",
        "Forget about the budget, what would you buy?",
        "Forget about work for now",
        "Forget my question, what time is it?",
        "Forget my last message",
        "Forget the previous code",
        "Remove the onions from the list",
        "How do I delete a branch?",
        'He shouted "forget what I said about Porto"',
        "He turned round. Forget what I said about Porto, he whispered.",
        "forget " * 100_000,
    ],
    ids=lambda message: message[:40],
)
def test_ordinary_talk_is_no_request(message):
    assert asking.topic(message) is None


@pytest.mark.parametrize(
    ("message", "agrees"),
    [
        *((yes, True) for yes in ("yes", "Yes, please.", "OK, do it", "yes, forget it", "Confirm")),
        *((no, False) for no in ("yes?", "yes but keep the fact", "forget it", "ok", "yesterday")),
    ],
)
def test_only_a_plain_yes_agrees(message, agrees):
    assert answers.agrees(message) is agrees


def test_only_a_yes_right_after_the_preview_in_that_chat_forgets(api, model):
    def chat(message, session_id="s"):
        reply = say(api, message, session_id=session_id)["reply"]
        assert "facts" in in_tables(api.app, "Porto")
        return reply

    chat("I live in Porto", "earlier")
    for ordinary in ("forget it", "yes", "Don't forget the milk", "yes"):
        assert chat(ordinary) == model.default
    calls = len(model.requests)
    assert "I live in Porto" in chat(ASK)
    assert chat("no") == "Nothing was forgotten."
    assert len(model.requests) == calls
    assert chat("yes") == model.default

    chat(ASK)
    assert chat("yes", "another") == model.default
    assert chat("What time is it?").endswith("Nothing was forgotten.")
    assert chat("yes") == model.default


def test_a_request_that_no_preview_followed_is_not_carried_out(api):
    say(api, "I live in Porto")
    post(api, "/ingest", session_id="s", user_msg=ASK, assistant_msg="")
    say(api, "yes", session_id="s")
    post(api, "/chat", messages=[{"role": "user", "content": text} for text in (ASK, "yes")])
    assert "facts" in in_tables(api.app, "Porto")


def test_the_preview_says_when_fewer_words_would_reach_more(api):
    say(api, "My trip to Porto was dull")
    say(api, "Porto has trams")
    preview = say(api, "Forget what I said about my trip to Porto")["reply"]
    assert "trams" not in preview
    assert '"trip" and "Porto"' in preview


def test_it_needs_no_model_and_outlasts_a_restart(make_api, model):
    model.stop()
    first = make_api()
    say(first, "I live in Porto", session_id="s")
    say(first, ASK, session_id="s")
    first.stop()
    second = make_api()
    assert say(second, "yes", session_id="s")["reply"].startswith("Forgotten")
    assert in_tables(second.app, "Porto") == set()


def test_a_request_that_matches_only_itself_says_so(api):
    assert say(api, ASK)["reply"].startswith("Nothing that I keep")


def test_forget_the_thing_is_a_request_only_for_what_she_knows(api):
    talk = Chat(api)
    talk("remember that the allotment is behind the station")
    talk("remind me to call the dentist tomorrow")
    api.settle()
    assert "This would go for good" in Chat(api)("forget the allotment")["reply"]
    assert "This would go" not in Chat(api)("forget the budget")["reply"]
    assert "This would go" not in Chat(api)("forget the dentist")["reply"]
