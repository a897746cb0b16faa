"""The Self and the moment, as a client meets them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lyra.identity import mood, selves
from lyra.language import moments

GRIEF = [
    "My grandmother died last night",
    "I feel so sad and alone",
    "I can't stop crying, I miss her",
]
JOY = [
    "I passed my exams, I'm so happy!",
    "We got engaged and I'm thrilled!",
    "I feel so proud today",
]


@pytest.fixture
def api_on_each(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})


def say(api, *messages, **more):
    return [api.client.post("/chat", json={"message": m, **more}).json() for m in messages][-1]


def levels(api):
    found = api.client.get("/api/self").json()
    return found["mood"] | found["drives"]


def test_mood_changes_tone_and_length_but_not_the_anchor(api, model):
    def prompt_after(messages):
        api.client.delete("/api/self")
        say(api, *messages, "Tell me about otters")
        return model.last_prompt, model.requests[-1]["messages"][0]["content"].split("taken")[0]

    (rested, one), (sad, two), (glad, three) = map(prompt_after, ([], GRIEF, JOY))
    assert one == two == three
    assert "Your values" in one
    for words, prompt in [
        ("go gently", sad),
        ("shorter", sad),
        ("playful", glad),
        ("more depth", glad),
    ]:
        assert [p for p in (rested, sad, glad) if words in p] == [prompt]


def test_good_spirits_give_way_to_their_pain(api, model):
    say(api, *JOY, *JOY, "My dog died and I feel awful")
    assert "playful" not in model.last_prompt
    assert "more depth" not in model.last_prompt


def test_mood_outlives_a_restart_and_settles(make_api, clock):
    first = make_api()
    say(first, *GRIEF)
    moved = levels(first)
    first.stop()
    api = make_api()
    assert levels(api) == moved
    assert moved["care"] > 0.6
    clock.advance(days=60)
    assert levels(api) == mood.AT_REST | {"curiosity": mood.FRESH}


@pytest.mark.parametrize("how", ["off_the_record", "local_only"])
def test_private_talk_leaves_no_mood(api, how):
    say(api, *GRIEF, **{how: True})
    api.client.post("/reason", json={"user_prompt": GRIEF[0]})
    assert levels(api) == mood.AT_REST


def test_a_regenerated_reply_moves_nothing(api, model):
    body = {"session_id": "s", "messages": [{"role": "user", "content": GRIEF[1]}]}
    api.client.post("/v1/chat/completions", json=body)
    once = levels(api)
    api.client.post("/v1/chat/completions", json=body)
    assert len(model.requests) == 2
    assert levels(api) == once != mood.AT_REST


def test_a_thing_done_eases_the_drive_for_order(api):
    say(api, "Remind me to water the ferns tomorrow at 9")
    assert levels(api)["order"] < mood.AT_REST["order"]


def test_workers_lose_no_event(api_on_each):
    app = api_on_each.app
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda _: selves.feel(app.store, app.owner, {"care": 0.1}, app.clock()), range(12)
            )
        )
    assert levels(api_on_each)["care"] == pytest.approx(1 - 0.6 * 0.9**12, abs=0.001)


def test_her_character_is_edited_forgotten_and_reset(api_on_each, model):
    api = api_on_each
    own = api.client.get("/api/self").json()
    edit = {"anchor": "You are Vega.\r\nYou love Zanzibar.", "values": ["Thrift", "Zanzibar first"]}
    assert api.client.patch("/api/self", json=edit).json()["edited"] == ["anchor", "values"]
    say(api, "hello")
    assert "You are Vega.\nYou love Zanzibar.\n\nYour values:\n- Thrift" in model.last_prompt

    api.client.post("/api/forget", json={"text": "zanzibar", "confirm": True})
    left = api.client.get("/api/self").json()
    assert (left["anchor"], left["values"]) == ("You are Vega.", ["Thrift"])
    assert api.client.patch("/api/self", json={"anchor": None}).json()["edited"] == ["values"]
    assert api.client.delete("/api/self").json() == own


def test_a_bad_edit_changes_nothing(api):
    for bad, cause in [
        ({"anchor": " "}, "empty"),
        ({"anchor": "x" * 4001}, "4,000"),
        ({"anchor": "Fine", "values": ["x" * 201]}, "200"),
        ({"preferences": [*"abcdefghijklm"]}, "12"),
        ({"mood": {}}, "mood"),
    ]:
        response = api.client.patch("/api/self", json=bad)
        assert response.is_client_error
        assert cause in response.text
    assert api.client.get("/api/self").json()["edited"] == []


def test_perceive_gives_the_moment_of_a_turn(api):
    text = "This is rigged, I'm furious and I'm going to win it all back"
    moment = api.client.post("/api/perceive", json={"text": text}).json()["moment"]
    assert moment["tilt"] >= 0.5
    assert api.client.get(f"/api/turns/{say(api, text)['turn_id']}").json()["moment"] == moment


def test_listeners_keep_their_work_if_the_moment_fails(api, monkeypatch):
    monkeypatch.setattr(moments, "read", lambda *_: 1 / 0)
    reply = say(api, "Remind me to water the ferns tomorrow at 9")
    assert [receipt["kind"] for receipt in reply["receipts"]] == ["reminder"]
    assert api.client.get(f"/api/turns/{reply['turn_id']}").json()["steps"][0]["degraded"]
