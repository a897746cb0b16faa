"""Thumbs, reactions and A/B tests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import learning as simulated
from lyra.identity.learning import experiments, lessons, weights
from lyra.identity.learning.weights import Lesson
from lyra.language.kinds.reactions import reaction
from lyra.language.moments import Moment
from lyra.turn.routing import rules
from tests.support.calls import assistant, get, post, save, say, user
from tests.support.model_server import ModelServer, Status

HELLO = "hey, nice day"
HARD = "Should we compare the two mortgage offers first, or is it better to wait for the survey?"
NOTHING = {"lessons": 0, "registers": {}, "verbosity": 0, "path": 0, "memories": {}}
EXPERIMENT = "/api/learning/experiment"


def turn(api, reply):
    return get(api, f"/api/turns/{reply['turn_id']}")


def rate(api, reply, value):
    return post(api, f"/api/turns/{reply['turn_id']}/rating", value=value)


def learned(api):
    return get(api, "/api/learning")


def compare(api, kind, *backends):
    return api.client.put(EXPERIMENT, json={"kind": kind, "backends": backends})


@pytest.fixture
def other():
    server = ModelServer()
    server.default = "The other one speaks."
    yield server
    server.stop()


@pytest.mark.parametrize(
    ("noise", "only_down", "least"), [(0, False, 1), (0, True, 1), (0.1, False, 0.95)]
)
def test_every_allowed_register_wins_within_20_ratings(noise, only_down, least):
    assert simulated.win_rate(noise, only_down, runs=10) >= least


def test_a_taste_is_learned_kept_over_a_restart_and_reset(make_api, model, clock):
    api = make_api()
    for _ in range(8):
        clock.advance(minutes=1)
        reply = say(api, HELLO)
        rate(api, reply, 1 if turn(api, reply)["register"] == "tender" else -1)
    api.stop()
    api = make_api()
    say(api, HELLO)
    assert "Tone: tender" in model.last_prompt
    assert turn(api, say(api, HARD))["register"] == "coach"
    model.script('{"tone": "dry"}')
    assert turn(api, say(api, HELLO, path="deep"))["register"] == "tender"
    assert api.client.delete("/api/learning").json() == NOTHING
    assert turn(api, say(api, HELLO))["register"] == "warm" and turn(api, reply)["rating"] == 1


@given(
    st.lists(
        st.builds(
            Lesson,
            st.sampled_from(["up", "down", "wrong", "too_long", "too_short", "too_slow"]),
            st.sampled_from(["distress", "hurting", "emotional"]),
            st.sampled_from(["warm", "tender", "dry", "hype"]),
        ),
        max_size=6,
    )
)
def test_weights_are_bounded_and_never_make_her_flippant_on_pain(some):
    found = weights.learned(some * 40)
    assert abs(found.verbosity) <= 1 and abs(found.depth) <= weights.MOST_DEPTH
    assert all(abs(w) <= 1 for known in found.registers.values() for w in known.values())
    for moment in (Moment("emotional", -1, distress=True), Moment("emotional", -0.8)):
        assert rules.register_for(moment, found) not in ("dry", "hype")
        assert rules.verbosity_for(moment, 0, found) <= 0


def test_a_rating_counts_once_and_can_be_taken_back(make_api, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    reply = say(api, HELLO)
    for value in (1, 1, -1, -1):
        rate(api, reply, value)
    say(api, "bad answer", session_id=reply["session_id"])
    assert learned(api)["registers"] == {"casual": {"warm": -0.1}}
    assert turn(api, reply)["rating"] == -1
    path = f"/api/turns/{reply['turn_id']}/rating"
    for bad in (0, 2, True, "1", None):
        assert api.client.post(path, json={"value": bad}).status_code in (400, 422)
    assert api.client.post("/api/turns/none/rating", json={"value": 1}).status_code == 404
    compare(api, "split", "PRIMARY")
    assert get(api, EXPERIMENT)["verdict"] == "too early to tell"
    api.client.delete(path)
    assert turn(api, reply)["rating"] is None and learned(api)["lessons"] == 1
    api.client.delete(f"/api/sessions/{reply['session_id']}")
    assert learned(api) == NOTHING


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Too long.", "too_long"),
        ("ugh, way too long, didn't read", "too_long"),
        ("more detail please", "too_short"),
        ("Could you elaborate?", "too_short"),
        ("No, that\u2019s wrong. My sister is Ada.", "wrong"),
        ("you took too long", "too_slow"),
        ("thanks, that helped!", "up"),
        ("The meeting was too long", None),
        ("Too long, I have been waiting for this bus", None),
        ("that's wrong of him", None),
        ('She said "that\'s wrong"', None),
        ("My boss wants more detail in the report", None),
        ("not too long", None),
        ("tl;dr: I quit", None),
        ("that's wrong?", None),
        ("", None),
    ],
)
def test_only_a_clear_reaction_is_one(text, expected):
    assert reaction(text, "Here it is.") == expected


def test_an_answer_to_her_question_is_no_reaction():
    assert reaction("too long", "Nice. How was the film?") is None


def test_too_long_shortens_her_at_once_and_is_not_repeated_by_regenerating(api, model):
    model.default = "A long speech."
    session = say(api, HELLO)["session_id"]
    history = [user(HELLO), assistant("A long speech."), user("too long")]
    for _ in range(2):
        post(api, "/chat", messages=history, session_id=session)
        assert "Keep it shorter" in model.last_prompt and learned(api)["verbosity"] == -0.4
    api.client.delete("/api/learning")
    post(api, "/chat", messages=history, session_id=session)
    assert learned(api) == NOTHING


def test_off_the_record_teaches_nothing(api):
    session = say(api, HELLO)["session_id"]
    reply = say(api, "too long", session_id=session, off_the_record=True)
    refused = api.client.post(f"/api/turns/{reply['turn_id']}/rating", json={"value": 1})
    assert refused.status_code == 404 and learned(api) == NOTHING


def test_complaints_of_slowness_shorten_the_path(api):
    question = "Should I take the job offer or stay where I am?"
    assert turn(api, say(api, question))["path"] == "considered"
    for _ in range(2):
        say(api, "you took too long", session_id=say(api, question)["session_id"])
    assert learned(api)["path"] == -0.3 and turn(api, say(api, question))["path"] == "fast"


def test_a_rated_memory_moves_a_little_and_is_still_recalled(api):
    save(api, "The spare key is under the blue flowerpot")
    api.settle()
    for _ in range(4):
        reply = say(api, "where is the spare key?")
        rate(api, reply, -1)
    [hit] = [hit for hit in turn(api, reply)["recalled"] if "flowerpot" in hit["text"]]
    assert (
        -weights.MOST_WORTH <= learned(api)["memories"][hit["id"]] < hit["why"]["your_ratings"] < 0
    )


def test_only_the_latest_verdicts_shape_her(api, clock, monkeypatch):
    monkeypatch.setattr(lessons, "LATEST", 1)
    for value in (-1, 1):
        clock.advance(minutes=1)
        rate(api, say(api, HELLO), value)
    assert learned(api)["registers"] == {"casual": {"dry": 0.1}}


def test_two_mouths_are_compared_blind(make_api, other):
    api = make_api({"LLM_OTHER_URL": other.url})
    assert not get(api, EXPERIMENT)["running"] and turn(api, say(api, HELLO))["trial"] is None
    assert "Known: " in compare(api, "mouths", "PRIMARY", "NOBODY").text
    assert compare(api, "mouths", "PRIMARY", "OTHER").json()["verdict"] == "too early to tell"
    for _ in range(100):
        reply = say(api, HELLO)
        blind = str(turn(api, reply))
        assert "OTHER" not in blind and "PRIMARY" not in blind
        theirs = reply["reply"] == other.default
        rate(api, reply, 1 if theirs else -1)
        assert turn(api, reply)["trial"]["arm"] == ("OTHER" if theirs else "PRIMARY")
        if get(api, EXPERIMENT)["verdict"] != "too early to tell":
            break
    results = api.client.delete(EXPERIMENT).json()
    assert results["verdict"] == "OTHER is better"
    assert [arm["win_rate"] for arm in results["arms"]] == [0, 1]
    assert turn(api, say(api, HELLO))["trial"] is None


def test_a_test_keeps_local_only_talk_at_home_and_counts_no_stand_in(make_api, other, monkeypatch):
    monkeypatch.setattr("lyra.turn.routing.trials.secrets.choice", lambda arms: arms[1])
    api = make_api({"LLM_SKY_URL": other.url, "LLM_SKY_LOCAL": "false"})
    compare(api, "mouths", "PRIMARY", "SKY")
    assert turn(api, say(api, "My dog is called Biscuit", local_only=True))["trial"] is None
    api.settle()
    assert say(api, "what is my dog called?")["reply"] == other.default
    assert "Biscuit" not in str(other.requests)
    other.default = Status(500, "down")
    rate(api, say(api, HELLO), 1)
    assert [arm["ratings"] for arm in get(api, EXPERIMENT)["arms"]] == [0, 0]


@pytest.mark.parametrize(
    ("arm", "calls"), [("split", ["PRIMARY", "PRIMARY"]), ("single", ["OTHER"])]
)
def test_the_split_is_compared_with_a_single_model(make_api, other, monkeypatch, arm, calls):
    monkeypatch.setattr("lyra.turn.routing.trials.secrets.choice", lambda arms: arm)
    api = make_api({"LLM_OTHER_URL": other.url})
    compare(api, "split", "OTHER")
    assert turn(api, say(api, HELLO))["trial"] is None
    reply = say(api, HARD)
    rate(api, reply, 1)
    assert [step["backend"] for step in turn(api, reply)["steps"] if step["backend"]] == calls
    assert [one["arm"] for one in get(api, EXPERIMENT)["arms"] if one["wins"]] == [arm]


def test_the_interval_is_wilsons():
    assert experiments.score("a", 8, 10).interval == (0.49, 0.943)
