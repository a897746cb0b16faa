"""Dreaming, as a client meets it."""

import asyncio
import json
import re
from dataclasses import replace

import pytest

from lyra.dream import concerns, dreamer
from lyra.language.claims import Claim
from lyra.memory import marks
from lyra.memory.facts import Scope, Source, queries
from lyra.settings import EMBEDDED, Role
from lyra.store.work.jobs import Job
from tests.support.model_server import Gate, Status
from tests.support.remains import remains

STALLED = [
    "I'm stuck on the greenhouse, the frame won't line up.",
    "I still haven't touched the greenhouse.",
    "I keep putting off the greenhouse and it bothers me.",
]
WORDED = "They are stuck on the greenhouse and keep putting it off."
ANSWER = json.dumps({"text": WORDED, "sources": [1, 2, 3]})
WITH_MODEL = {"INTAKE_LLM": None}
THREAD, STORY = "Your own open thought", "The story so far"


@pytest.fixture
def dreams():
    return True


def say(api, message, **more):
    reply = api.client.post("/chat", json={"message": message, **more})
    assert reply.status_code == 200, reply.text
    return reply.json()


def sleep(api, clock, **time):
    api.settle()
    clock.advance(**time or {"days": 1})
    api.settle()


def dream(api):
    return api.client.get("/api/dream").json()


def log(api):
    return " ".join(line["text"] for line in api.client.get("/api/dream/log").json()["log"])


def three_days(api, clock, model, *replies, **more):
    for day, message in enumerate(STALLED):
        say(api, message, session_id=f"day{day}", **more)
        if day == 2:
            model.script(*replies)
        sleep(api, clock)


def dreamt(model):
    return [r for r in model.requests if "thinking back" in r["messages"][0]["content"]]


@pytest.mark.parametrize(
    ("env", "by"), [({}, "id"), ({}, "words"), (WITH_MODEL, "id"), (WITH_MODEL, "words")]
)
def test_a_stalled_project_is_thought_of_recalled_and_forgotten(
    make_api, database_url, clock, model, env, by
):
    api = make_api(env | {"LYRA_DATABASE_URL": database_url})
    project = api.client.post("/api/projects", json={"name": "greenhouse"}).json()
    three_days(api, clock, model, *[ANSWER] * 2 * len(env))
    found = dream(api)
    [thread], story = found["threads"], found["narrative"]
    assert thread["project_id"] == project["id"]
    for thought in (thread, story):
        assert [source["quote"] for source in thought["sources"]] == STALLED
        assert (thought["text"] == WORDED) if env else (STALLED[2] in thought["text"])

    say(api, "Tell me about otters")
    assert STORY in model.requests[-1]["messages"][0]["content"]
    assert THREAD not in model.last_prompt
    turn = say(api, "Maybe the greenhouse this weekend?")["turn_id"]
    assert THREAD in model.last_prompt
    assert thread["id"] in api.client.get(f"/api/turns/{turn}").text

    what = {"ids": [project["id"]]} if by == "id" else {"text": "greenhouse"}
    api.client.post("/api/forget", json=what | {"confirm": True}).raise_for_status()
    assert (dream(api)["threads"], dream(api)["narrative"], log(api)) == ([], None, "")
    assert not remains(api, "greenhouse" if by == "words" else "pieced")
    sleep(api, clock)
    assert (dream(api)["threads"], dream(api)["narrative"]) == ([], None)


def test_a_topic_needs_no_project_and_closes_when_resolved(api, clock, model):
    three_days(api, clock, model)
    assert [(t["topic"], t["status"]) for t in dream(api)["threads"]] == [("greenhouse", "open")]
    say(api, "I finished the greenhouse!")
    sleep(api, clock)
    say(api, "The greenhouse looks lovely")
    assert THREAD not in model.last_prompt
    sleep(api, clock)
    assert [t["status"] for t in dream(api)["threads"]] == ["resolved"]


def test_silence_makes_no_call_and_an_old_thread_fades(make_api, clock, model):
    api = make_api(WITH_MODEL)
    three_days(api, clock, model, ANSWER, ANSWER)
    calls = len(model.requests)
    for _ in range(5):
        sleep(api, clock, days=7)
    assert len(model.requests) == calls
    say(api, "Tell me about otters")
    sleep(api, clock)
    assert [t["status"] for t in dream(api)["threads"]] == ["faded"]


@pytest.mark.parametrize(
    "reply",
    [
        "Not JSON",
        json.dumps({"text": WORDED, "sources": [9]}),
        json.dumps({"text": "They are stuck on the greenhouse with Marta.", "sources": [1]}),
        json.dumps({"text": "The greenhouse burned down in a dreadful storm.", "sources": [1]}),
    ],
)
def test_wording_that_the_quotes_do_not_bear_out_is_dropped(make_api, clock, model, reply):
    api = make_api(WITH_MODEL)
    three_days(api, clock, model, reply, reply)
    assert dream(api)["narrative"]["made_by"] == dream(api)["threads"][0]["made_by"] == "code"
    assert "did not bear out" in log(api)


def test_the_strongest_drive_gets_the_last_call(make_api, clock, model):
    api = make_api(WITH_MODEL)
    api.client.patch("/api/dream", json={"daily_calls": 1})
    three_days(api, clock, model, ANSWER)
    assert (len(dreamt(model)), dream(api)["calls_today"]) == (1, 1)
    assert dream(api)["narrative"]["made_by"] == "model"
    assert "used up" in log(api)


def test_an_outage_is_visible_and_retried(make_api, clock, model):
    api = make_api(WITH_MODEL)
    three_days(api, clock, model, Status(500, "down"))
    assert api.client.get("/health").json()["jobs"]["retrying"] == 1
    assert dream(api)["threads"][0]["made_by"] == "code"
    model.script(ANSWER, ANSWER)
    sleep(api, clock, hours=1)
    assert dream(api)["threads"][0]["text"] == WORDED


def test_what_is_forgotten_while_the_model_thinks_stays_gone(make_api, clock, model):
    api, gate = make_api(WITH_MODEL), Gate(ANSWER)
    for message in STALLED:
        sleep(api, clock)
        say(api, message)
    model.script(gate, ANSWER)
    clock.advance(hours=1)
    assert gate.reached.wait(30)
    api.client.post("/api/forget", json={"text": "greenhouse", "confirm": True})
    gate.release.set()
    api.settle()
    assert not remains(api, "greenhouse")
    assert len(dreamt(model)) == 1


def test_an_edit_is_never_overwritten(api, clock, model):
    assert api.client.put("/api/dream/narrative", json={"text": " "}).status_code in (400, 422)
    api.client.put("/api/dream/narrative", json={"text": "A quiet year by the sea."})
    three_days(api, clock, model)
    assert dream(api)["narrative"]["text"] == "A quiet year by the sea."
    api.client.delete("/api/dream/narrative")
    say(api, "Hello")
    sleep(api, clock)
    assert "greenhouse" in dream(api)["narrative"]["text"]


@pytest.mark.parametrize("how", ["switch", "no memory", "off the record", "imported"])
def test_no_dream(make_api, clock, model, how):
    api = make_api({"MEMORY_ENABLED": "false"} if how == "no memory" else {})
    api.client.patch("/api/dream", json={"enabled": how != "switch"})
    for message in STALLED:
        if how == "imported":
            past = {"messages": [{"role": "user", "content": message}]}
            api.client.post("/api/sessions", json=past).raise_for_status()
        else:
            say(api, message, off_the_record=how == "off the record")
        sleep(api, clock)
    assert (dream(api)["threads"], dream(api)["narrative"], log(api)) == ([], None, "")


def test_local_only_set_later_keeps_thoughts_from_a_cloud(make_api, clock, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    three_days(api, clock, model)
    say(api, "About the greenhouse")
    assert THREAD in model.last_prompt
    api.client.patch("/api/sessions/day2", json={"local_only": True}).raise_for_status()
    say(api, "About the greenhouse")
    assert not any(words in model.last_prompt for words in (THREAD, STORY, "bothers"))


def test_a_muted_source_withholds_a_thought_until_it_is_rewritten(api, clock, model):
    three_days(api, clock, model)
    source = dream(api)["threads"][0]["sources"][2]["message_id"]
    with api.app.store.write() as db:
        marks.set_mark(db, api.app.facts, api.app.owner, source, "muted", True, clock())
    say(api, "About the greenhouse")
    assert "bothers" not in model.last_prompt
    sleep(api, clock)
    assert "bothers" not in json.dumps(dream(api))


def test_the_embedded_model_does_not_dream_on_battery(make_api, clock, model):
    api = make_api()
    three_days(api, clock, model)
    app = api.app
    settings = replace(app.settings, roles={**app.settings.roles, Role.SUMMARIES: (EMBEDDED,)})
    unplugged = dreamer.Dreamer(app.store, app.jobs, app.gateway, settings, app.now, lambda: True)
    asyncio.run(unplugged.run(Job(0, app.owner.id, dreamer.JOB, "", 1, "")))
    assert "on battery" in log(api)


def test_only_the_same_words_merge_and_what_is_often_said_joins_the_profile(api, clock, model):
    app, me = api.app, api.app.owner
    texts = ["I'm a beekeeper", "I am a beekeeper.", "i am really a beekeeper"]
    doses = ["I take 5 mg of warfarin", "I take 50 mg of warfarin", "I take .5 mg of warfarin"]
    for text in texts + doses:
        clock.advance(seconds=1)
        with app.store.write() as db:
            claim = Claim(text, text, critical=text in doses)
            app.facts.add(db, me, Scope.of_chat(me), claim, Source("user", clock()))
    say(api, "Hello")
    sleep(api, clock)
    with app.store.read() as db:
        left = {fact.text: fact for fact in queries.read(db, queries.facts_where(me))}
        assert left.keys() == {texts[0], *doses}
        assert [s.text for s in queries.statements_of(db, left[texts[0]].id)] == texts
    say(api, "Tell me about otters")
    assert "beekeeper" in model.requests[-1]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("The thesis is done", True),
        ("I'm no longer stuck on the thesis", True),
        ("The thesis isn't done", False),
        ("I need to get the thesis finished", False),
        ("Dinner is done. The thesis waits.", False),
    ],
)
def test_what_resolves_a_matter(text, over):
    assert concerns.is_over(text, ["thesis"]) == over


def test_the_story_holds_no_code_and_keeps_the_order_of_time(api, clock, model):
    three_days(api, clock, model)
    say(api, "I'm worried that my door code, 4471, has got out.")
    say(api, STALLED[0])
    sleep(api, clock)
    assert re.findall('"(.*?)"', dream(api)["narrative"]["text"]) == [*STALLED[1:], STALLED[0]]
