"""Each route of Mem0's API, with no model."""

import hashlib
import uuid
from datetime import datetime

import pytest

from lyra.memory.marks import set_mark
from tests.support.access import bearer, token
from tests.support.calls import get, post, say, transcript, user
from tests.support.mem0 import add, found, keep, listed

UNKNOWN = "0b0e7b5e-0000-4000-8000-000000000000"
NOTES = ["My dog Biscuit is a beagle", "I work as a nurse", "I play the cello on Sundays"]


@pytest.fixture
def each(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url or ""})


def delete(api, path, **params):
    response = api.client.delete(path, params=params)
    assert response.status_code == 200, response.text
    return response.json()["message"]


def test_a_memory_from_adding_to_deleting(each, clock):
    began = clock()
    [first] = add(each, "I live in Porto", user_id="ana", metadata={"app": "maps"}, unknown=1)
    assert first == {"id": str(uuid.UUID(first["id"])), "memory": first["memory"], "event": "ADD"}
    path = f"/memories/{first['id']}"
    item = get(each, path)
    assert get(each, "/memories", user_id="ana")["results"] == [item]
    assert datetime.fromisoformat(item.pop("created_at")) == began
    assert item == {
        "id": first["id"],
        "memory": first["memory"],
        "hash": hashlib.md5(first["memory"].encode()).hexdigest(),
        "metadata": {"app": "maps"},
        "updated_at": None,
        "user_id": "ana",
    }
    assert add(each, "I live in Porto", user_id="ana") == []

    clock.advance(days=1)
    [moved] = add(each, "I moved to Ghent", user_id="ana")
    assert (moved["id"], moved["event"]) == (first["id"], "UPDATE")
    assert "Porto" in moved["previous_memory"] and "Ghent" in moved["memory"]

    clock.advance(days=1)
    changed = each.client.put(path, json={"text": "I live in Oslo", "metadata": {"by": "hand"}})
    assert changed.json() == {"message": "Memory updated successfully!"}
    item = get(each, path)
    assert item["metadata"] == {"app": "maps", "by": "hand"}
    assert datetime.fromisoformat(item["updated_at"]) == clock()
    assert found(each, "Where do I live?", user_id="ana") == ["I live in Oslo"]
    rows = get(each, f"{path}/history")
    assert [(row["event"], row["old_memory"], row["new_memory"]) for row in rows] == [
        ("ADD", None, first["memory"]),
        ("UPDATE", first["memory"], moved["memory"]),
        ("UPDATE", moved["memory"], "I live in Oslo"),
    ]
    assert set(rows[0]) == {
        *("id", "memory_id", "old_memory", "new_memory", "event"),
        *("created_at", "updated_at", "is_deleted", "actor_id", "role"),
    }

    assert delete(each, path) == "Memory deleted successfully"
    assert get(each, path) is None
    assert get(each, f"{path}/history") == []
    assert listed(each, user_id="ana") == found(each, "Oslo", user_id="ana") == []


def test_only_the_users_words_give_facts_and_named_speakers_stay_apart(api):
    messages = [
        {"role": "system", "content": "I live in Lima"},
        {"role": "assistant", "content": "I live in Cairo"},
        user("Do I live in Rome?"),
        user("I live in Porto") | {"name": "Ana"},
        user("I live in Ghent") | {"name": "Bo"},
    ]
    post(api, "/memories", messages=messages, run_id="call")
    items = get(api, "/memories", run_id="call")["results"]
    said = {item["actor_id"]: item["memory"] for item in items}
    assert len(items) == 2 and "Porto" in said["Ana"] and "Ghent" in said["Bo"]
    assert get(api, "/api/sessions")["sessions"] == []


def test_without_inference_each_message_is_kept_as_it_is(each):
    odd = "  <b>'; DROP TABLE facts; -- 猫\n"
    messages = [
        {"role": "system", "content": "Be brief"},
        user(odd) | {"name": "Ana"},
        {"role": "assistant", "content": "Noted"},
        {"role": "assistant", "content": "Noted"},
    ]
    events = post(each, "/memories", messages=messages, agent_id="bot", infer=False)["results"]
    assert [(e["event"], e["memory"], e["role"], e["actor_id"]) for e in events] == [
        ("ADD", odd, "user", "Ana"),
        ("ADD", "Noted", "assistant", None),
        ("ADD", "Noted", "assistant", None),
    ]
    item = get(each, f"/memories/{events[0]['id']}")
    assert (item["memory"], item["role"], item["actor_id"]) == (odd, "user", "Ana")
    hers = {"agent_id": "bot", "role": "assistant"}
    assert found(each, "noted", filters=hers) == ["Noted", "Noted"]


def test_a_procedure_is_one_memory(api):
    [event] = add(api, "Open it", "Save it", agent_id="bot", memory_type="procedural_memory")
    item = get(api, f"/memories/{event['id']}")
    assert item["memory"] == "user: Open it\nuser: Save it"
    assert item["metadata"] == {"memory_type": "procedural_memory"}


def test_search_ranks_best_first_in_both_shapes(each):
    add(each, *NOTES, user_id="ana", infer=False)
    old = post(each, "/search", query="What breed is my dog?", user_id="ana", threshold=0)
    scores = [item["score"] for item in old["results"]]
    assert old["results"][0]["memory"] == NOTES[0]
    assert len(scores) == 3 and scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < 0.5 < scores[0] <= 1
    assert "score_details" not in old["results"][0]

    new = {"query": "What breed is my dog?", "filters": {"user_id": "ana"}}
    [best] = post(each, "/search", **new, top_k=1, explain=True)["results"]
    assert best["memory"] == NOTES[0] and best["score_details"]
    assert found(each, **new, limit=1) == found(each, **new, threshold=0.5) == NOTES[:1]
    assert found(each, **new, top_k=0) == []


def test_lists_page_and_each_shape_has_its_default_size(each, clock):
    texts = [f"Parcel number {n} is in the shed" for n in range(105)]
    add(each, *texts[:-1], user_id="ana", infer=False)
    clock.advance(minutes=1)
    keep(each, texts[-1], user_id="ana")
    first = get(each, "/memories", user_id="ana")
    second = get(each, "/memories", user_id="ana", cursor=first["next_cursor"])
    seen = [item["memory"] for item in first["results"] + second["results"]]
    assert (len(first["results"]), second["next_cursor"], seen[0]) == (100, None, texts[-1])
    assert sorted(seen) == sorted(texts)
    sizes = ({"top_k": 3}, {"limit": 4}, {"top_k": 0})
    assert [len(listed(each, user_id="ana", **size)) for size in sizes] == [3, 4, 0]
    assert len(found(each, "parcel shed", user_id="ana")) == 100
    assert len(found(each, "parcel shed", filters={"user_id": "ana"})) == 20


def test_an_expired_memory_is_shown_only_on_request(api, clock):
    text = "The gate code is 4417"
    path = f"/memories/{keep(api, text, user_id='ana', expiration_date='2026-03-11')}"
    clock.advance(days=1)
    assert listed(api, user_id="ana") == [text]
    clock.advance(days=1)
    assert listed(api, user_id="ana") == found(api, "gate code", user_id="ana") == []
    assert listed(api, user_id="ana", show_expired=True) == [text]
    assert found(api, "gate code", user_id="ana", show_expired=True) == [text]
    assert get(api, path)["expiration_date"] == "2026-03-11"
    api.client.put(path, json={"expiration_date": None}).raise_for_status()
    assert listed(api, user_id="ana") == [text]


def test_chat_facts_are_listed_and_chat_recalls_no_other_scope(api, model):
    keep(api, "My dog Biscuit is a beagle", user_id="ana")
    say(api, "I live in Porto")
    assert ["Porto" in text for text in listed(api, user_id="me")] == [True]
    say(api, "What breed is my dog?")
    assert "Biscuit" not in model.last_prompt
    keep(api, "My dog Rex is a poodle", user_id="me")
    say(api, "What breed is my dog?")
    assert "Rex" in model.last_prompt


def test_an_ended_fact_is_history_and_a_muted_one_is_still_found(api):
    ended, muted = (keep(api, text, user_id="ana") for text in NOTES[:2])
    lyra = api.app
    with lyra.store.write() as db:
        for ref, mark in ((ended, "outdated"), (muted, "muted")):
            set_mark(db, lyra.facts, lyra.owner, ref, mark, True, lyra.clock())
    assert listed(api, user_id="ana") == found(api, "nurse or dog", user_id="ana") == [NOTES[1]]
    assert get(api, f"/memories/{ended}") is None
    last = get(api, f"/memories/{ended}/history")[-1]
    assert (last["event"], last["is_deleted"], last["new_memory"]) == ("DELETE", True, None)


def test_entities_bulk_deletes_and_reset(each):
    session = say(each, "I live in Porto")["session_id"]
    keep(each, "one", user_id="ana", run_id="r/1")
    keep(each, "two", user_id="ana", agent_id="bot")
    keep(each, "three", user_id="ana")
    keep(each, "four", user_id="bo", agent_id="bot")
    entities = get(each, "/entities")
    assert {(e["type"], e["id"]): e["total_memories"] for e in entities} == {
        **{("user", "ana"): 3, ("user", "bo"): 1, ("user", "me"): 1},
        **{("agent", "bot"): 2, ("run", "r/1"): 1},
    }
    assert all(datetime.fromisoformat(e["updated_at"]).tzinfo for e in entities)

    deleted = delete(each, "/memories", user_id="ana", agent_id="bot")
    assert deleted == "All relevant memories deleted"
    delete(each, "/entities/run/r/1")
    assert (listed(each, user_id="ana"), listed(each, agent_id="bot")) == (["three"], ["four"])
    assert post(each, "/reset") == {"message": "All memories reset"}
    assert get(each, "/entities") == []
    assert transcript(each, session)[0] == ("user", "I live in Porto")
    [hit, *_] = post(each, "/api/recall", query="Porto")["results"]
    assert not hit["muted"]


def test_accounts_do_not_reach_each_others_memories(api):
    path = f"/memories/{keep(api, NOTES[0], user_id='ana')}"
    api.client.headers.update(bearer(token(api, "other")))
    assert listed(api, user_id="ana") == found(api, "dog", user_id="ana") == []
    assert get(api, path) is None
    assert get(api, f"{path}/history") == get(api, "/entities") == []
    assert api.client.put(path, json={"text": "x"}).status_code == 404
    assert api.client.delete(path).status_code == 404
    delete(api, "/memories", user_id="ana")
    post(api, "/reset")
    api.client.headers.update(bearer(token(api)))
    assert listed(api, user_id="ana") == NOTES[:1]


def test_bad_requests_name_their_cause_and_change_nothing(api):
    path = f"/memories/{keep(api, 'kept', user_id='ana')}"
    before = get(api, "/memories", user_id="ana")
    ana = {"messages": [user("I live in Porto")], "user_id": "ana"}
    long = [user("fine"), user("x" * 100_001)]
    for method, route, body, status, cause in [
        ("POST", "/memories", {"messages": ana["messages"]}, 400, "user_id"),
        ("POST", "/memories", ana | {"user_id": "a b"}, 400, "whitespace"),
        ("POST", "/memories", ana | {"run_id": "r" * 201}, 400, "200"),
        ("POST", "/memories", ana | {"expiration_date": "soon"}, 400, "YYYY-MM-DD"),
        ("POST", "/memories", ana | {"memory_type": "episodic"}, 400, "procedural_memory"),
        ("POST", "/memories", ana | {"metadata": {"k": "x" * 64_000}}, 400, "64,000"),
        ("POST", "/memories", ana | {"messages": long, "infer": False}, 400, "100,000"),
        ("POST", "/memories", ana | {"messages": [user("x")] * 1001}, 422, "1000"),
        ("POST", "/memories", {"user_id": "ana"}, 422, "messages"),
        ("GET", "/memories", None, 400, "user_id"),
        ("GET", "/memories?user_id=ana&top_k=1001", None, 422, "top_k"),
        ("GET", "/memories?user_id=ana&cursor=x", None, 400, "cursor"),
        ("PUT", f"/memories/{UNKNOWN}", {"text": "x"}, 404, "id"),
        ("PUT", path, {}, 400, "text"),
        ("PUT", path, {"text": " ", "metadata": {"k": 1}}, 400, "empty"),
        ("DELETE", f"/memories/{UNKNOWN}", None, 404, "id"),
        ("DELETE", "/memories", None, 400, "user_id"),
        ("DELETE", "/memories?user_id=", None, 400, "user_id"),
        ("DELETE", "/entities/user/", None, 400, "user_id"),
        ("DELETE", "/entities/team/ana", None, 422, "agent"),
        ("POST", "/search", {"query": "x"}, 400, "user_id"),
        ("POST", "/search", {"query": " ", "user_id": "ana"}, 400, "empty"),
        ("POST", "/search", {"query": "x", "user_id": "ana", "threshold": 2}, 422, "threshold"),
        ("POST", "/configure", {"llm": {"provider": "openai"}}, 403, "NEOMEM_LLM"),
        ("GET", "/configure", None, 403, "settings"),
        ("GET", "/configure/providers", None, 403, "settings"),
        ("POST", "/generate-instructions", {}, 403, "settings"),
    ]:
        response = api.client.request(method, route, json=body)
        assert response.status_code == status, (method, route, cause)
        assert cause in str(response.json()["detail"])
        assert isinstance(response.json()["detail"], list if status == 422 else str)
    for header in ({"X-API-Key": "any"}, {"Authorization": "Bearer any"}):
        assert api.client.get("/memories?user_id=ana", headers=header).json() == before


def test_nothing_is_stored_while_memory_is_off(make_api):
    api = make_api({"MEMORY_ENABLED": "false"})
    body = {"messages": [user("I live in Porto")], "user_id": "ana"}
    response = api.client.post("/memories", json=body)
    assert response.status_code == 503 and "MEMORY_ENABLED" in response.json()["detail"]
    assert listed(api, user_id="ana") == []


def test_relations_have_each_routes_own_shape(api, clock):
    def tell(text):
        clock.advance(days=1)
        return post(api, "/memories", messages=[user(text)], user_id="ana")["relations"]

    first, second = tell("I live in Porto"), tell("I moved to Ghent")
    [porto], [ghent] = first["added_entities"], second["added_entities"]
    assert (porto["source"], porto["target"], ghent["target"]) == ("ana", "Porto", "Ghent")
    assert (first["deleted_entities"], second["deleted_entities"]) == ([], [porto])
    assert get(api, "/memories", user_id="ana")["relations"] == [ghent]
    assert post(api, "/search", query="Ghent", user_id="ana")["relations"] == [
        {"source": "ana", "relationship": ghent["relationship"], "destination": "Ghent"}
    ]
    assert get(api, "/memories", user_id="bo")["relations"] == []
