"""Facts and projects that come from imports."""

import json
from datetime import UTC, datetime

import pytest

from lyra.memory.facts import queries
from tests.support.calls import forget, get, post, say
from tests.support.imports import chat, memory, remove, upload
from tests.support.model_server import Gate
from tests.support.remains import in_tables
from tests.support.servers import run_lyra

ALLERGY = "I am allergic to peanuts"
CAPABLE = {"NEOMEM_LLM": "PRIMARY"}
NO_FACTS = '{"facts": []}'


@pytest.fixture
def on_each(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})


def facts(api):
    return {fact["text"].rstrip("."): fact for fact in get(api, "/api/facts")["facts"]}


def profile(api):
    with api.app.store.read() as db:
        return [fact.text for fact in queries.profile(db, api.app.owner, api.app.clock().date())]


@pytest.mark.parametrize("way", ["route", "pin", "again", "command"])
def test_an_old_fact_is_dated_and_out_of_the_profile_until_confirmed(api, model, way):
    assert upload(api, [chat("a", ALLERGY, "Noted.")])["review"] == "/api/facts/review"
    fact = facts(api)[ALLERGY]
    assert fact["as_of"] == 2023
    say(api, "Am I allergic to peanuts?")
    assert f'{ALLERGY}" (as of 2023)' in model.last_prompt
    assert profile(api) == []

    if way == "route":
        post(api, f"/api/facts/{fact['id']}/confirm")
    elif way == "pin":
        api.client.patch(f"/api/facts/{fact['id']}", json={"pinned": True})
    elif way == "again":
        say(api, ALLERGY)
    else:
        line = run_lyra("import", "--review").stdout.splitlines()[0]
        assert line.endswith(f"{ALLERGY} (as of 2023)")
        assert "Confirmed" in run_lyra("import", "--confirm", line.split()[0]).stdout
    assert facts(api)[ALLERGY]["as_of"] is None
    assert profile(api) == [ALLERGY]
    assert get(api, "/api/facts/review")["facts"] == []


def test_review_offers_twenty_with_safety_first(on_each):
    later = datetime(2024, 1, 9, tzinfo=UTC)
    trifles = [memory(f"Owns stamp number {n} from the series", None) for n in range(25)]
    upload(on_each, [memory(ALLERGY), memory("I live in Porto", later), *trifles])
    offered = get(on_each, "/api/facts/review")["facts"]
    assert len(offered) == 20
    assert [(f["text"], f["as_of"]) for f in offered[:2]] == [
        (ALLERGY, 2023),
        ("I live in Porto", 2024),
    ]


def test_memories_keep_their_dates_come_once_and_go_with_their_import(on_each):
    api, export = on_each, {"results": [memory("Plays the oboe"), memory("Has a cat called Miso")]}
    first = upload(api, export)
    assert first["counts"]["imported"] == {"memories": 2}
    assert facts(api)["Plays the oboe"]["true_from"].startswith("2023-05-04")
    again = upload(api, export, local_only=True)["counts"]
    assert (again["imported"], again["already_there"]) == ({}, {"memories": 2})
    assert [(f["strength"], f["local_only"]) for f in facts(api).values()] == [(1, True)] * 2

    post(api, f"/api/facts/{facts(api)['Has a cat called Miso']['id']}/confirm")
    remove(api, first)
    assert {text: f["local_only"] for text, f in facts(api).items()} == {
        "Has a cat called Miso": True
    }
    assert not in_tables(api.app, "oboe")
    assert upload(api, export)["counts"]["imported"] == {"memories": 2}


@pytest.mark.parametrize("dated", [True, False])
def test_a_memory_does_not_override_a_newer_fact(api, clock, dated):
    say(api, "I live in Ghent")
    clock.advance(days=1)
    upload(api, [memory("I live in Porto") if dated else memory("I live in Porto", None)])
    assert facts(api)["I live in Ghent"]["as_of"] is None
    assert ("I live in Porto" in facts(api)) != dated


def test_a_forgotten_memory_stays_out(on_each):
    export = [memory("Spent a winter in Zanzibar"), memory("Plays the oboe")]
    upload(on_each, export)
    forget(on_each, "zanzibar")
    assert upload(on_each, export)["counts"]["skipped"] == {"memories": {"forgotten earlier": 1}}
    assert not in_tables(on_each.app, "zanzibar")


def test_a_local_memory_stays_local_when_a_chat_that_repeats_it_is_made_public(api):
    upload(api, [memory(ALLERGY)], local_only=True)
    say(api, ALLERGY, session_id="s")
    api.client.patch("/api/sessions/s", json={"local_only": False}).raise_for_status()
    assert facts(api)[ALLERGY]["local_only"]


def test_a_model_reads_an_import_only_when_told_to_and_only_once(make_api, model, database_url):
    api = make_api(CAPABLE | {"LYRA_DATABASE_URL": database_url})
    said = "Mi hermana Inés vive en Sevilla"
    found = {"text": said, "quote": said, "replaces": None}
    model.default = json.dumps({"facts": [found]})
    record = upload(api, [chat("a", said, "Qué bien.", "ok", "Vale.")])
    route = f"/api/imports/{record['id']}/extract"
    assert post(api, route) == {"calls": 1, "backends": ["PRIMARY"], "started": False}
    api.settle()
    assert not model.requests

    assert post(api, route, confirm=True)["started"]
    api.settle()
    assert len(model.requests) == 1
    assert facts(api)[said]["as_of"] == 2023
    assert post(api, route, confirm=True)["calls"] == 0


def test_a_live_message_goes_ahead_of_an_extraction(make_api, model):
    api, gate = make_api(CAPABLE), Gate(NO_FACTS)
    model.default = '{"facts": [], "actions": []}'
    record = upload(api, [chat(f"c{n}", f"My locker at work is number {n}") for n in range(5)])
    model.script(gate)
    post(api, f"/api/imports/{record['id']}/extract", confirm=True)
    assert gate.reached.wait(60)
    post(api, "/ingest", session_id="s", user_msg="I have a dog called Biscuit", assistant_msg="Oh")
    gate.release.set()
    api.settle()
    asked = [request["messages"][-1]["content"] for request in model.requests]
    live = [n for n, text in enumerate(asked) if text.endswith("called Biscuit")]
    assert live in ([1], [2])  # the ingest may have interrupted the first call
    del asked[live[0]]
    assert len({json.loads(text)["message"] for text in asked}) == 5


def test_extraction_is_refused_with_no_model_that_may_read_it(make_api):
    api = make_api(CAPABLE | {"LLM_PRIMARY_LOCAL": "false"})
    record = upload(api, [chat("a", ALLERGY)], local_only=True)
    refused = api.client.post(f"/api/imports/{record['id']}/extract", json={"confirm": True})
    assert (refused.status_code, "local model" in refused.text) == (409, True)


def test_the_command_counts_the_calls_and_asks(make_api, model, tmp_path):
    export, env = tmp_path / "export.json", model.env | CAPABLE
    export.write_text(json.dumps([chat("a", ALLERGY)]))
    model.default = NO_FACTS
    declined = run_lyra("import", export, "--extract", env=env).stdout
    assert all(s in declined for s in ("--review", "1 call to PRIMARY", "No call was made"))
    assert "made in the background" in run_lyra("import", "--extract", env=env, input="y\n").stdout
    make_api(CAPABLE).settle()
    assert len(model.requests) == 1


def test_a_category_becomes_a_project_that_recall_favours(on_each):
    api = on_each
    upload(api, "The budget is tight for the roof.", "roof.txt", category="house")
    upload(api, "The budget is tight for the hull.", "hull.txt", category="boat")
    upload(api, [chat("a", "What budget do new sails need?")], category="boat")
    made = post(api, "/api/imports/project", category="boat")
    assert (made["name"], made["chats"], made["documents"]) == ("boat", 1, 1)
    assert len(get(api, f"/api/projects/{made['id']}")["sessions"]) == 1
    hits = post(api, "/api/recall", query="tight budget", project="boat")["results"]
    lifted = {hit["text"] for hit in hits if hit["why"].get("project_at_hand")}
    assert lifted == {"The budget is tight for the hull.", "What budget do new sails need?"}
    assert post(api, "/api/imports/project", category="boat") == made
    assert post(api, "/api/imports/project", category="boat", name="Other")["elsewhere"] == 2
    assert api.client.post("/api/imports/project", json={"category": "none"}).status_code == 404
    api.client.delete(f"/api/projects/{made['id']}").raise_for_status()
    assert in_tables(api.app, "hull")


def test_a_search_becomes_a_project_and_a_local_one_seals_its_documents(make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    upload(api, "Mend the hull with epoxy and glass cloth.", "hull.txt", local_only=False)
    upload(api, "Bake the loaf for forty minutes.", "loaf.txt", local_only=False)
    say(api, "How do I mend the hull?", session_id="before")
    assert "epoxy" in model.last_prompt
    made = run_lyra("project", "gather", "Boat", "--search", "mend the hull")
    assert "0 chats and 1 document" in made.stdout, made.stderr
    api.client.patch("/api/projects/Boat", json={"local_only": True}).raise_for_status()
    say(api, "How do I mend the hull?", session_id="after")
    assert "epoxy" not in model.last_prompt
