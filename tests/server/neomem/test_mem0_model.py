"""The model's share of POST /memories: waited for, or left to a job, and stored exactly once."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from lyra.memory.facts import submissions
from lyra.store import schema
from tests.support.calls import get, post, user
from tests.support.mem0 import add, listed
from tests.support.model_server import Gate, Status

SAID = "Ik houd bijen op het dak"  # no rule of code reads this
ANSWER = json.dumps({"facts": [{"text": SAID, "quote": SAID, "replaces": None}]})
CAPABLE = {"NEOMEM_LLM": "PRIMARY"}


@pytest.fixture
def each(make_api, database_url, model):
    model.default = ANSWER
    return make_api(CAPABLE | {"LYRA_DATABASE_URL": database_url or ""})


def left_behind(api):
    with api.app.store.read() as db:
        jobs = select(schema.jobs.c.key).where(schema.jobs.c.kind == submissions.JOB)
        return [*db.scalars(select(schema.submissions.c.text)), *db.scalars(jobs)]


def submit(api, *texts):
    return post(api, "/memories", messages=[*map(user, texts)], user_id="ana")


def test_the_models_events_are_returned_with_codes(each, model):
    fields = {"metadata": {"app": "hive"}, "prompt": "Heed hobbies"}
    by_code, by_model = add(each, "I live in Porto", SAID, user_id="ana", **fields)
    assert "Porto" in by_code["memory"] and by_model["memory"] == SAID
    assert get(each, f"/memories/{by_model['id']}")["metadata"] == {"app": "hive"}
    assert len(model.requests) == 1 and "Heed hobbies" in model.last_prompt
    assert left_behind(each) == []
    # In another scope, in the same instant.
    assert [event["memory"] for event in add(each, SAID, user_id="bo")] == [SAID]
    assert "Porto" not in model.last_prompt


@pytest.mark.parametrize("trouble", [Status(500, "down"), "not JSON"], ids=["outage", "bad JSON"])
def test_a_failure_is_a_visible_job_that_is_retried(each, model, clock, trouble):
    model.script(trouble)
    response = submit(each, "I live in Porto", SAID)
    assert len(response["results"]) == 1 and response["pending"]
    [seen] = each.app.jobs.troubles(each.app.owner.id)
    assert (seen.kind, seen.error) == (submissions.JOB, response["pending"])
    clock.advance(minutes=1)
    each.settle()
    assert listed(each, user_id="ana") == sorted([SAID, response["results"][0]["memory"]])
    assert left_behind(each) == []


def test_past_the_deadline_the_job_finishes_the_work(each, model, monkeypatch):
    monkeypatch.setattr(submissions, "WAIT_SECONDS", 0.2)
    model.default = gate = Gate(ANSWER)
    response = submit(each, SAID)
    assert response["results"] == [] and "did not answer" in response["pending"]
    gate.release.set()
    each.settle()
    assert listed(each, user_id="ana") == [SAID]
    assert left_behind(each) == []


def test_a_job_that_overtakes_the_request_doubles_nothing(each, model, clock):
    model.script(gate := Gate(ANSWER))
    with ThreadPoolExecutor() as pool:
        request = pool.submit(submit, each, SAID)
        assert gate.reached.wait(60)
        clock.advance(minutes=1)
        each.settle()
        gate.release.set()
        assert request.result()["results"] == []
    with each.app.store.read() as db:
        assert db.scalars(select(schema.statements.c.text)).all() == [SAID]


@pytest.mark.parametrize("what", ["memory", "scope", "everything"])
def test_what_is_deleted_while_the_model_thinks_does_not_come_back(make_api, model, what):
    api = make_api(CAPABLE)
    model.script(gate := Gate(ANSWER))
    with ThreadPoolExecutor() as pool:
        request = pool.submit(submit, api, "I live in Porto", SAID)
        assert gate.reached.wait(60)
        [item] = get(api, "/memories", user_id="ana")["results"]
        method, path = {
            "memory": ("DELETE", f"/memories/{item['id']}"),
            "scope": ("DELETE", "/memories?user_id=ana"),
            "everything": ("POST", "/reset"),
        }[what]
        api.client.request(method, path).raise_for_status()
        assert left_behind(api) == []
        gate.release.set()
        request.result()
    assert listed(api, user_id="ana") == []


@pytest.mark.parametrize("env", [{}, CAPABLE | {"LLM_PRIMARY_SMALL": "true"}])
def test_with_no_capable_model_nothing_is_left_behind(make_api, model, env):
    api = make_api(env)
    assert "pending" not in submit(api, "I live in Porto", SAID)
    assert model.requests == left_behind(api) == []


def test_a_kill_while_the_model_thinks_loses_nothing(serve, model):
    model.default = ANSWER
    model.script(gate := Gate(ANSWER))
    server = serve(model.env | CAPABLE)
    with ThreadPoolExecutor() as pool:
        pool.submit(submit, server, SAID)
        assert gate.reached.wait(60)
        server.kill()
    server = serve(model.env | CAPABLE)
    server.settle()
    assert listed(server, user_id="ana") == [SAID]
