from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.calls import events, get, post, say, step, transcript, user
from tests.support.model_server import Cut, Gate, Status


def test_a_session_starts_by_itself_and_can_be_continued(api, model):
    model.script("Hello, Ada.", "Still here.")
    first = say(api, "I am Ada")
    assert (first["reply"], first["degraded"]) == ("Hello, Ada.", None)

    say(api, "Are you there?", session_id=first["session_id"])
    assert "Hello, Ada." in model.last_prompt
    assert model.requests[-1]["messages"][-1] == user("Are you there?")
    assert [text for _, text in transcript(api, first["session_id"])] == [
        *("I am Ada", "Hello, Ada.", "Are you there?", "Still here.")
    ]
    assert say(api, "Something new")["session_id"] != first["session_id"]
    assert len(model.requests) == 3


def test_a_list_of_messages_serves_as_history(api, model):
    history = [user("Pick a colour"), {"role": "assistant", "content": "Teal."}, user("Why?")]
    reply = post(api, "/chat", messages=history)
    assert "Teal." in model.last_prompt
    assert transcript(api, reply["session_id"])[:3] == [(m["role"], m["content"]) for m in history]


def test_a_remark_is_recalled_with_its_date_after_a_restart(make_api, model, clock, database_url):
    before = make_api({"LYRA_DATABASE_URL": database_url})
    told = say(before, "My dog is called Biscuit")
    before.settle()
    before.stop()

    clock.advance(days=30)
    after = make_api({"LYRA_DATABASE_URL": database_url})
    after.settle()
    asked = say(after, "What is my dog called?")
    (line,) = [line for line in model.last_prompt.splitlines() if "Biscuit" in line]
    assert "10 March 2026" in line

    turn = get(after, f"/api/turns/{asked['turn_id']}")
    assert turn["path"] == "fast"
    assert turn["recalled"][0]["session_id"] == told["session_id"]
    assert {s["part"]: s["backend"] for s in turn["steps"] if s["backend"]} == {"speak": "PRIMARY"}
    assert not any(s["degraded"] for s in turn["steps"])


@pytest.mark.parametrize("debug", [True, False])
def test_the_prompt_is_shown_only_on_request(make_api, model, debug):
    api = make_api({"DEBUG_PROMPT": debug})
    turn = get(api, f"/api/turns/{say(api, 'Hello')['turn_id']}")
    assert turn["prompt"] == (model.requests[0]["messages"] if debug else None)


def test_the_message_is_stored_before_the_model_answers(api, model):
    model.script(gate := Gate("Noted."))
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(say, api, "Keep this", session_id="slow")
        try:
            assert gate.reached.wait(60)
            assert transcript(api, "slow") == [("user", "Keep this")]
            assert say(api, "Other chats carry on")["reply"] == model.default
        finally:
            gate.release.set()
        assert slow.result()["reply"] == "Noted."


def test_simultaneous_messages_in_one_session_take_turns(api):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: say(api, f"Number {n}", session_id="busy"), range(6)))
    assert [role for role, _ in transcript(api, "busy")] == ["user", "assistant"] * 6


def test_the_pages_stream_reports_each_stage(api, model):
    model.script("Two words")
    stream = events(api.client.post("/api/ui/chat", json={"message": "Hello"}))
    assert (stream[0]["type"], stream[-1]["type"]) == ("started", "done")
    assert [e["text"] for e in stream if e["type"] == "text"] == ["Two", " words"]
    assert stream[-1]["reply"] == "Two words"


@pytest.mark.parametrize("trouble", ["unset", "stopped", "refusing", "silent"])
def test_without_a_model_she_says_so_and_shows_what_she_recalls(make_api, model, trouble):
    api = make_api({"LLM_PRIMARY_URL": None} if trouble == "unset" else {})
    post(api, "/api/sessions", messages=[user("My dog is called Biscuit")])
    api.settle()
    model.default = "" if trouble == "silent" else Status(500)
    if trouble == "stopped":
        model.stop()

    reply = say(api, "What is my dog called?")
    assert "model" in reply["reply"]
    assert "My dog is called Biscuit" in reply["reply"]
    assert reply["degraded"]
    assert step(api, reply["turn_id"], "speak")["degraded"] == reply["degraded"]
    assert transcript(api, reply["session_id"]) == [("user", "What is my dog called?")]


def test_a_reply_that_breaks_off_is_kept_and_marked(api, model):
    model.script(Cut("I was about to"))
    reply = say(api, "Go on")
    assert (reply["reply"], reply["cut"]) == ("I was about to", True)
    assert reply["degraded"]
    assert get(api, f"/api/sessions/{reply['session_id']}")["messages"][-1]["cut"]
