from urllib.parse import quote

import pytest

from tests.support.access import token
from tests.support.calls import get, post, say, transcript, user
from tests.support.mcp_client import over_http


@pytest.fixture
def api(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})


def found(api, query, **fields):
    api.settle()
    return post(api, "/api/recall", query=query, **fields)["results"]


def test_past_talk_is_saved_as_given_and_can_be_saved_again(api, model):
    given = [
        {"role": "user", "content": "  Yes\n", "name": "Ada", "at": "2021-05-01T10:00:00+00:00"},
        {"role": "user", "content": "  Yes\n", "name": "Ada", "at": "2021-05-01T10:01:00+00:00"},
        {
            "role": "assistant",
            "content": "<b>'; --",
            "name": None,
            "at": "2021-05-02T00:00:00+00:00",
        },
    ]
    answer = post(api, "/api/sessions", id="old", title="May", messages=given)
    assert answer == {"id": "old", "dropped": 0}
    saved = get(api, "/api/sessions/old")
    copy = get(api, f"/api/sessions/{post(api, '/api/sessions', **saved | {'id': None})['id']}")
    for session in (saved, copy):
        assert session["title"] == "May"
        assert [{key: m[key] for key in given[0]} for m in session["messages"]] == given
    assert model.requests == []


def test_an_id_that_is_taken_is_refused_and_nothing_changes(api):
    post(api, "/api/sessions", id="mine", messages=[user("First")])
    again = api.client.post("/api/sessions", json={"id": "mine", "messages": [user("Second")]})
    assert again.status_code == 409
    assert transcript(api, "mine") == [("user", "First")]


def test_an_id_may_hold_any_printable_text(api):
    for name in ("a/b", "50% off?", "café #1", "o'clock"):
        say(api, name, session_id=name)
        assert transcript(api, quote(name, safe=""))[0] == ("user", name)


def test_sessions_are_paged_newest_first(api, clock):
    for name in "abcde":
        post(api, "/api/sessions", id=name, messages=[user(name)])
        clock.advance(minutes=name in "bd")  # some share a time
    pages = [get(api, "/api/sessions", limit=2)]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(get(api, "/api/sessions", limit=2, cursor=cursor))
    assert ["".join(s["id"] for s in page["sessions"]) for page in pages] == ["ed", "cb", "a"]


def test_a_session_is_renamed_then_deleted_with_all_made_from_it(api):
    turn = say(api, "My dog is called Biscuit", session_id="dog")
    assert api.client.patch("/api/sessions/dog", json={"title": "Pets"}).status_code == 200
    assert [s["title"] for s in get(api, "/api/sessions")["sessions"]] == ["Pets"]
    assert found(api, "Biscuit")

    assert api.client.delete("/api/sessions/dog").status_code == 200
    assert found(api, "Biscuit") == []
    assert api.client.get(f"/api/turns/{turn['turn_id']}").status_code == 404
    for method in ("GET", "PATCH", "DELETE"):
        assert api.client.request(method, "/api/sessions/dog", json={}).status_code == 404


def test_an_ingested_exchange_keeps_its_local_time(api, model):
    exchange = {"session_id": "s", "user_msg": "I passed my exam", "assistant_msg": "Well done"}
    reply = post(api, "/ingest", **exchange, at="2025-07-01T09:00", tz="Asia/Tokyo")
    assert reply["status"] == "ok" and [r["kind"] for r in reply["receipts"]] == ["fact"]
    assert transcript(api, "s") == [("user", "I passed my exam"), ("assistant", "Well done")]
    assert get(api, "/api/sessions/s")["messages"][0]["at"] == "2025-07-01T09:00:00+09:00"
    assert found(api, "exam")[0]["text"] == "I passed my exam"
    assert model.requests == []


def test_recall_ranks_by_words_and_by_meaning(api):
    said = ["The invoice is due on Friday", "My dog is called Biscuit", "I play the cello"]
    post(api, "/api/sessions", id="s", messages=[user(text) for text in said])

    (best,) = found(api, "which musical instrument?", top_k=1)
    assert (best["text"], best["session_id"], best["position"]) == (said[2], "s", 2)
    assert (best["kind"], best["at"]) == ("message", "2026-03-10T09:30:00+00:00")
    assert sum(best["why"].values()) == pytest.approx(best["score"], abs=0.01)

    hits = found(api, 'biscuit" OR (NEAR* & !:')  # search syntax is only text
    assert hits[0]["text"] == said[1]
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert found(api, "Biscuit", kinds=["note"]) == []


def test_local_only_is_taken_or_refused_but_never_ignored(api):
    for route, text in [("facts", "I keep bees"), ("reminders", "feed the bees")]:
        made = post(api, f"/api/{route}", text=text, local_only=True)
        assert get(api, f"/api/{route}/{made['id']}")["local_only"]
    tries = [("POST", "/api/ledgers")]
    for route in ("facts", "reminders", "notes", "ledgers"):
        made = post(api, f"/api/{route}", text="I have a shed", name="sheds")
        tries.append(("PATCH", f"/api/{route}/{made['id']}"))
    for method, path in tries:
        answer = api.client.request(method, path, json={"name": "bees", "local_only": True})
        assert answer.status_code == 422 and "cannot set local_only" in answer.text, path


def test_no_fact_is_added_while_memory_is_off(make_api):
    api = make_api({"MEMORY_ENABLED": "false"})
    answer = api.client.post("/api/facts", json={"text": "I keep bees"})
    assert answer.status_code == 503 and "MEMORY_ENABLED" in answer.text
    with over_http(api, token(api)) as use:
        assert "MEMORY_ENABLED" in use.refusal("remember", fact="I keep bees")
    assert get(api, "/api/facts")["facts"] == []
