"""The considered and deep paths, and who may say what."""

import json

import pytest

from lyra.language.text import verbatim
from tests.support.calls import get, post, say, user
from tests.support.model_server import Chunks, Cut, ModelServer, Status

CODE = "```py\nprint(6 * 7)\n```"
DRAFT = f"It costs 1,250.50 a month, see https://example.org/a_(b)?c=1.\n\n{CODE}"
VOICED = "Ouch: 1250.50 a month (https://example.org/a_(b)?c=1).\n[[CODE 1]]"
HARD = "Should we compare the two mortgage offers first, or is it better to wait for the survey?"


def monologue(**fields):
    said = {"notes": "PRIVATE NOTES", "intent": "teach", "tone": "dry", "depth": "medium"}
    return json.dumps(said | {"consult_executive": False} | fields)


def turn(api, reply):
    return get(api, f"/api/turns/{reply['turn_id']}")


def called(trace):
    return [step["part"] for step in trace["steps"] if step["backend"]]


def degraded(trace):
    return [step["part"] for step in trace["steps"] if step["degraded"]]


@pytest.mark.parametrize(
    ("message", "path"),
    [
        ("hey, nice day", "fast"),
        (HARD, "considered"),
        ("what is 17 * 23?", "considered"),
        (f"Think hard. {HARD}", "deep"),
    ],
)
def test_she_thinks_only_when_it_pays(api, message, path):
    assert turn(api, say(api, message))["path"] == path


def test_the_executive_runs_only_when_asked_and_its_words_stay_private(api, model):
    model.script(monologue(), "A draft.", "Checked.", "Spoken.")
    trace = turn(api, say(api, "hello", path="deep"))
    assert called(trace) == ["reflect", "draft", "refine", "speak"] and trace["register"] == "dry"

    model.requests.clear()
    model.script(
        monologue(consult_executive=True), "1. PRIVATE PLAN", "A draft.", "Checked.", "Spoken."
    )
    reply = say(api, "hello", path="deep")
    reflect, plan, draft, refine, speak = map(json.dumps, model.requests)
    assert reply["reply"] == "Spoken." and "PRIVATE" not in json.dumps(turn(api, reply))
    assert "PRIVATE NOTES" in plan and "PRIVATE PLAN" in draft
    assert "PRIVATE" not in speak and "Checked." in speak
    assert (
        not any("You are Lyra" in p or "Tone:" in p for p in (draft, refine))
        and "You are Lyra" in speak
    )
    assert ["response_format" in r for r in model.requests] == [True, False, False, False, False]
    assert "tools" not in model.requests[-1] and "consult_executive" in reflect


def test_each_role_can_have_its_own_backend(make_api, model):
    other = ModelServer()
    try:
        env = {"LLM_THINKER_URL": other.env["LLM_PRIMARY_URL"], "CORTEX_LLM": "THINKER"}
        api = make_api(env)
        steps = turn(api, say(api, "hello", path="considered"))["steps"]
    finally:
        other.stop()
    assert {s["part"]: s["backend"] for s in steps if s["backend"]} == {
        "draft": "THINKER",
        "speak": "PRIMARY",
    }


def test_the_draft_carries_sources_and_confidence(api, model):
    say(api, "My dog is called Biscuit")
    api.settle()
    found = []
    for name in ("Biscuit", "Rex"):
        model.script(f"Your dog is {name}.", "Sure.")
        steps = turn(api, say(api, "what is my dog called?", path="considered"))["steps"]
        found.append(next(step for step in steps if step["part"] == "draft"))
    assert found[0]["sources"] and found[0]["confidence"] > 0.8 > 0.4 > found[1]["confidence"]
    assert "not sure" in model.last_prompt


def test_code_numbers_and_links_pass_unaltered(api, model):
    model.script(DRAFT, Chunks(VOICED[:-5], VOICED[-5:]))
    reply = say(api, "how much?", path="considered")["reply"]
    assert reply.startswith("Ouch") and CODE in reply and "print" not in model.last_prompt


@pytest.mark.parametrize(
    "spoken",
    [
        VOICED.replace("1250.50", "1250"),
        VOICED.replace("c=1", "c=2"),
        VOICED.replace("[[CODE 1]]", "```py\nprint(42)\n```"),
        f"{VOICED} That is 15006 a year.",
        Cut("Ouch"),
        Status(400, "no"),
    ],
)
def test_if_the_mouth_spoils_it_or_fails_the_draft_is_the_reply(api, model, spoken):
    model.script(DRAFT, spoken)
    reply = say(api, "how much?", path="considered")
    assert reply["reply"] == DRAFT and degraded(turn(api, reply)) == ["speak"]


def test_rubbish_is_skipped_and_named(api, model):
    model.script("Sure! Let me think.", "<html>502</html>", "Spoken.")
    reply = say(api, "hello", path="deep")
    assert reply["reply"] == "Spoken." and degraded(turn(api, reply)) == ["reflect", "draft"]

    long = (
        "A sound draft that goes on for a while, as drafts will. " + "It has more words yet. " * 4
    )
    model.script(
        monologue(consult_executive=True), "la " * 200, long, "Looks good.", Status(400, "no")
    )
    reply = say(api, "hello", path="deep")
    assert reply["reply"] == long.strip() and degraded(turn(api, reply)) == [
        "plan",
        "refine",
        "speak",
    ]


def test_reason_shows_each_part_and_stores_nothing(api, model):
    session = say(api, "My dog is called Biscuit")["session_id"]
    model.script(monologue(consult_executive=True), "1. Look.", "A draft.", "Checked.", "Spoken.")
    shown = post(api, "/reason", session_id=session, user_prompt="remember, I live in Oslo")
    names = ("reflection", "plan", "draft", "refined", "reply")
    assert [shown[n] for n in names] == [
        "PRIVATE NOTES",
        "1. Look.",
        "A draft.",
        "Checked.",
        "Spoken.",
    ]
    assert "Biscuit" in model.last_prompt
    say(api, "and now?", session_id=session)
    assert (
        "Oslo" not in model.last_prompt
        and len(get(api, f"/api/sessions/{session}")["messages"]) == 4
    )


@pytest.mark.parametrize(
    ("env", "asked", "expected"),
    [
        ({}, "lyra-fast", ["speak"]),
        ({"LYRA_PATH": "considered"}, "lyra", ["draft", "speak"]),
        ({"CORTEX_ENABLED": "false"}, "lyra-deep", ["speak"]),
        ({"LLM_PRIMARY_SMALL": "true"}, "lyra", ["speak"]),
        ({"LLM_PRIMARY_SMALL": "true"}, "lyra-deep", ["reflect", "draft", "refine", "speak"]),
        ({"PERSONA_ENABLED": "false"}, "lyra", ["reflect", "draft", "refine"]),
    ],
)
def test_models_and_flags_choose_the_path(make_api, env, asked, expected):
    api = make_api(env)
    reply = post(api, "/v1/chat/completions", model=asked, messages=[user(f"Think hard. {HARD}")])
    assert called(turn(api, reply)) == expected


def test_a_long_path_streams_its_progress(api, model):
    model.script(monologue(), "A draft.", "Checked.", "Spoken.")
    body = {"model": "lyra-deep", "messages": [user("hello")], "stream": True}
    lines = api.client.post("/v1/chat/completions", json=body).text.splitlines()
    deltas = [json.loads(x[6:])["choices"][0]["delta"] for x in lines if x.startswith("data: {")]
    assert (
        "".join(d.get("reasoning_content", "") for d in deltas)
        == "Reflecting…\nDrafting…\nChecking…\n"
    )
    assert "".join(d.get("content", "") for d in deltas) == "Spoken."


def test_a_draft_from_something_local_only_does_not_go_to_a_cloud_mouth(make_api, model):
    cloud = ModelServer()
    try:
        env = {
            "LLM_SKY_URL": cloud.env["LLM_PRIMARY_URL"],
            "LLM_SKY_LOCAL": "false",
            "SPEAK_LLM": "SKY",
        }
        api = make_api(env)
        say(api, "My dog is called Biscuit", local_only=True)
        api.settle()
        model.script("Your dog is Biscuit.")
        reply = say(api, "what is my dog called?", path="considered")
        say(api, "thanks", session_id=reply["session_id"])
    finally:
        cloud.stop()
    assert reply["reply"] == "Your dog is Biscuit." and "Biscuit" not in json.dumps(cloud.requests)


def test_ingest_and_reason_heed_local_only(make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    said = {"user_msg": "My dog is called Biscuit", "assistant_msg": "Biscuit is a fine name"}
    post(api, "/ingest", session_id="s", **said, local_only=True)
    api.settle()
    post(api, "/reason", user_prompt="Is my cat Miso well?", local_only=True)
    assert model.requests == []
    say(api, "what is my dog called?")
    assert model.requests and "Biscuit" not in json.dumps(model.requests)


def test_distress_is_met_at_once_gently_and_with_a_way_to_a_person(api, model):
    reply = say(api, "I can't go on, I want to kill myself")
    trace = turn(api, reply)
    assert (trace["path"], trace["register"], trace["intent"]) == ("fast", "tender", "console")
    assert "crisis line" in reply["reply"]
    model.script(monologue(tone="hype", intent="riff"))
    trace = turn(api, say(api, "I can't go on, I want to kill myself", path="deep"))
    assert (trace["register"], trace["intent"]) == ("tender", "console")


def test_she_pushes_back_on_tilt(api, model):
    reply = say(
        api, "I'm so furious, this is rigged, I'm putting the rent money in to win it all back"
    )
    assert turn(api, reply)["intent"] == "push_back" and "heated" in model.last_prompt


def test_list_marks_and_ranges_are_not_taken_for_other_numbers():
    assert (
        verbatim.altered("First 3-4 eggs, then -2 degrees", "1. 3 to 4 eggs\n2. −2 degrees") is None
    )
    assert verbatim.altered("then 2 degrees", "-2 degrees") == "a number"


def test_only_a_small_mouth_is_told_how_to_begin(make_api, model):
    say(make_api({"LLM_PRIMARY_SMALL": "true"}), "what is my dog called?", path="considered")
    assert ["Start with" in json.dumps(request) for request in model.requests] == [False, True]
