"""A session that may recall, and stores nothing."""

import pytest

from lyra.turn.unrecorded import asks_for_it
from tests.support.calls import complete, forget, get, post, say, transcript
from tests.support.remains import in_files, in_tables, remains, rows
from tests.support.servers import run_lyra

WORD = "Zanzibar"
SECRET = "I live in Zanzibar"


def test_it_recalls_keeps_the_thread_and_writes_no_row(api_on_each, model):
    api = api_on_each
    say(api, "My dog is called Biscuit")
    api.settle()
    before = rows(api.app)

    first = say(api, SECRET, off_the_record=True, tz="Africa/Nairobi")
    say(api, "What is my dog called?", session_id=first["session_id"])

    assert "Biscuit" in model.last_prompt
    assert SECRET in model.last_prompt
    assert first["receipts"] == []
    api.settle()
    assert rows(api.app) == before
    assert remains(api, WORD) == set()
    say(api, "Where do I live?")
    assert WORD not in model.last_prompt


def test_a_session_stays_off_the_record_after_a_restart(make_api, model):
    first = make_api()
    say(first, "Pack the tent", session_id="s")
    say(first, "And now", session_id="s", off_the_record=True)
    first.stop()

    second = make_api()
    say(second, SECRET, session_id="s")
    assert "Pack the tent" in model.last_prompt
    post(second, "/ingest", session_id="s", user_msg=SECRET, assistant_msg="Noted.")
    assert len(transcript(second, "s")) == 2
    assert remains(second, WORD) == set()


def test_a_chat_client_need_say_so_only_once(api, model):
    history = []
    complete(api, history, SECRET, off_the_record=True)
    complete(api, history, "Did you get that?")
    assert SECRET in model.last_prompt
    assert get(api, "/api/sessions")["sessions"] == []


def test_saying_so_is_enough_and_code_confirms_it(make_api, model):
    first, history = make_api(), []
    complete(first, history, "Pack the tent")
    complete(first, history, f"Off the record: {SECRET}")
    assert "nothing more is stored" in history[-1]["content"]
    first.stop()

    second = make_api()
    complete(second, history, "More on Zanzibar")
    assert history[-1]["content"] == model.default
    say(second, "Can we go off the record?", session_id="s")
    say(second, SECRET, session_id="s")
    assert remains(second, WORD) == set()
    assert "messages" in in_tables(second.app, "Pack")


@pytest.mark.parametrize(
    ("message", "asks"),
    [
        ("off the record", True),
        ("Let’s go off the record.", True),
        ("OK, this is off the record - I hate my job", True),
        ("Please keep this off the record", True),
        ("Off the record, I dislike Tom", True),
        ("What does off the record mean?", False),
        ("The minister spoke off the record", False),
        ("Off the record is a film", False),
        ("This is not off the record", False),
    ],
)
def test_the_words_that_ask_for_it(message, asks):
    assert asks_for_it(message) is asks


def test_she_does_not_pretend_to_forget_there(api, model):
    say(api, SECRET)
    calls = len(model.requests)
    post(api, "/api/facts", text="The allotment is behind the station")
    for request in ("Forget what I said about Zanzibar", "forget the allotment"):
        assert say(api, request, off_the_record=True)["reply"].startswith("Nothing was forgotten.")
    assert len(model.requests) == calls
    assert say(api, "forget the budget", off_the_record=True)["reply"] == model.default


def test_a_reply_that_drew_on_something_goes_when_that_is_forgotten(api, model):
    say(api, SECRET)
    api.settle()
    model.script("In Zanzibar.")
    session_id = say(api, "Where do I live?", off_the_record=True)["session_id"]
    forget(api, WORD)
    say(api, "Say that again", session_id=session_id)
    assert "Where do I live?" in model.last_prompt
    assert WORD not in model.last_prompt


def test_on_the_command_line(model, home):
    done = run_lyra("chat", "--off-the-record", input=f"{SECRET}\nGot it?\n", env=model.env)
    assert done.returncode == 0, done.stderr
    assert SECRET in model.last_prompt
    assert in_files(home, WORD) == set()
