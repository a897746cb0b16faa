"""Switching modes, writing one's own, and tilt watching."""

import pytest

from lyra.identity.modes import FAMILIES, Mode
from lyra.identity.modes.shapes import built_in
from lyra.language.talk import modes as mode_talk
from tests.support.agenda import Chat
from tests.support.calls import complete, forget, get, post, say

STUDY = {"name": "Study", "tools": ["notes", "memory"], "guidance": "Quiz me on Zanzibar."}


def mode_of(api, session_id):
    return get(api, f"/api/modes/sessions/{session_id}")["name"]


def traced(api, reply):
    return get(api, f"/api/turns/{reply['turn_id']}")["mode"]


def undo(api, reply):
    [receipt] = reply["receipts"]
    post(api, f"/api/receipts/{receipt['id']}/undo")


def test_built_in_modes_name_real_families_and_talk_allows_all():
    assert built_in()["talk"] == Mode()
    assert all(set(mode.tools) <= set(FAMILIES) for mode in built_in().values())


def test_a_switch_holds_for_one_session_across_a_restart(make_api, database_url, model):
    env = {"LYRA_DATABASE_URL": database_url}
    api = make_api(env)
    switched = say(api, "switch to build mode", session_id="a/b")
    assert switched["reply"] == "Switched to build mode." and not model.requests
    api.stop()
    api = make_api(env)
    assert traced(api, say(api, "hello", session_id="a/b")) == "build"
    assert built_in()["build"].guidance in model.last_prompt
    assert traced(api, say(api, "hello")) == "talk"
    undo(api, switched)
    assert mode_of(api, "a/b") == "talk"


def test_undoing_an_old_switch_leaves_a_later_one(api):
    chat = Chat(api)
    first = chat("build mode")
    chat("cash mode")
    undo(api, first)
    assert "in cash mode" in chat("what mode are we in?")["reply"]
    chat("leave cash mode")
    assert mode_of(api, chat.id) == "talk"
    assert "talk, build, cash" in chat("switch to dark mode")["reply"]
    assert not chat("beast mode")["receipts"]


@pytest.mark.parametrize(
    "message",
    [
        "what is cash mode?",
        "don't switch to cash mode",
        "the build mode is broken",
        "cash mode, eh?",
    ],
)
def test_speaking_of_a_mode_is_no_switch(message):
    assert mode_talk.switch(message) is None


def test_the_field_and_the_route_switch(api):
    reply = say(api, "bought in for 200", mode="Cash")
    assert reply["receipts"] and mode_of(api, reply["session_id"]) == "cash"
    assert traced(api, complete(api, [], "hello", mode="build")) == "build"
    route = f"/api/modes/sessions/{reply['session_id']}"
    assert api.client.put(route, json={"mode": "talk"}).json()["name"] == "talk"
    assert not say(api, "rebuy 100", session_id=reply["session_id"])["receipts"]
    for refused in (
        api.client.put(route, json={"mode": "nap"}),
        api.client.post("/chat", json={"message": "hello", "mode": "nap"}),
    ):
        assert refused.status_code == 400 and "talk, build, cash" in refused.text
    assert api.client.put("/api/modes/sessions/none", json={"mode": "talk"}).status_code == 404


def test_a_mode_of_ones_own_is_used_changed_and_forgotten(make_api, database_url, model):
    api = make_api({"LYRA_DATABASE_URL": database_url, "DEBUG_PROMPT": "true"})
    assert post(api, "/api/modes", **STUDY)["tools"] == ["memory", "notes"]
    assert api.client.patch("/api/modes/study", json={"tools": []}).json()["tools"] == []
    chat = Chat(api)
    chat("study mode")
    reply = chat("hello")
    assert traced(api, reply) == "study" and STUDY["guidance"] in model.last_prompt
    forget(api, "Zanzibar")
    assert [m["name"] for m in get(api, "/api/modes")["modes"]] == ["talk", "build", "cash"]
    assert "Zanzibar" not in str(get(api, f"/api/turns/{reply['turn_id']}"))
    assert mode_of(api, chat.id) == "talk"


def test_bad_modes_are_refused_with_the_cause(api):
    for change, cause in (
        ({"name": "two words"}, "one word"),
        ({"name": "CASH"}, "already"),
        ({"tools": ["shell"]}, "arithmetic"),
        ({"guidance": "x" * 1001}, "1,000"),
        ({"tool": []}, "tool"),
    ):
        refused = api.client.post("/api/modes", json=STUDY | change)
        assert refused.is_client_error and cause in refused.text
    assert "built in" in api.client.delete("/api/modes/talk").text
    assert len(get(api, "/api/modes")["modes"]) == 3


def test_tilt_watching_goes_off_and_on(api):
    off = say(api, "stop watching for tilt")
    assert get(api, "/api/modes")["watch_tilt"] is False
    undo(api, off)
    assert say(api, "turn tilt watching on")["reply"] == "Tilt watching is on already."
    api.client.patch("/api/modes", json={"watch_tilt": False})
    assert say(api, "turn tilt watching back on")["receipts"]


def test_off_the_record_a_mode_holds_for_one_request(api, model):
    chat = Chat(api)
    chat("hello")
    say(api, "hi", session_id=chat.id, off_the_record=True, mode="build")
    assert built_in()["build"].guidance in model.last_prompt
    assert "off the record" in chat("cash mode")["reply"]
    assert mode_of(api, chat.id) == "talk"
