import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lyra.memory.journal import MAX_MESSAGE_CHARS
from lyra.server.bodies import MAX_BODY_BYTES
from tests.support.calls import get, say, transcript, user

OPENAI = "/v1/chat/completions"
GOOD = {
    "/chat": {"message": "Hi", "session_id": "s", "tz": "UTC"},
    "/api/ui/chat": {"messages": [user("Hi")]},
    OPENAI: {"messages": [user("Hi")], "stream": True, "stop": "x", "max_tokens": 9, "top_p": 1},
    "/ingest": {"session_id": "s", "user_msg": "Hi", "assistant_msg": "Ho", "at": None, "tz": None},
    "/api/sessions": {"id": None, "title": "Hi", "messages": [user("Hi")]},
    "/api/recall": {"query": "Hi", "top_k": 3, "kinds": None},
}
NOT_JSON = [
    (b'{"message": ', "line 1"),
    (b"message=hello", "JSON"),
    (b'{"message": "caf\xe9"}', "UTF-8"),
    (b'{"message": NaN}', "NaN"),
    (b"[" * 100_000, "nested"),
    (b"[" * 100 + b"]" * 100, "nested"),
]
MISTAKES = [
    ("/chat", {"message": ""}, "empty"),
    ("/chat", {"message": " \n\0"}, "empty"),
    ("/chat", {"message": None}, "message"),
    ("/chat", {"message": 7}, "string"),
    ("/chat", {"message": "x" * (MAX_MESSAGE_CHARS + 1)}, "at most"),
    ("/chat", {"messages": [user("Hi")]}, "either"),
    ("/chat", {"tz": "Mars/Olympus"}, "time zone"),
    ("/chat", {"session_id": "two\nlines"}, "session id"),
    ("/chat", {"session_id": "x" * 999}, "session_id"),
    ("/api/ui/chat", {"messages": [user("")]}, "empty"),
    (OPENAI, {"messages": []}, "messages"),
    (OPENAI, {"messages": "Hi"}, "messages"),
    (OPENAI, {"messages": [user(None)]}, "empty"),
    (OPENAI, {"messages": [{"role": "narrator", "content": "Hi"}]}, "role"),
    (OPENAI, {"messages": [{"role": "system", "content": "Hi"}]}, "user"),
    (OPENAI, {"messages": [user([{"type": "image_url"}])]}, "image"),
    (OPENAI, {"max_tokens": -5}, "max_tokens"),
    ("/ingest", {"user_msg": ""}, "empty"),
    ("/ingest", {"session_id": ""}, "session id"),
    ("/ingest", {"at": "last week"}, "datetime"),
    ("/ingest", {"at": "0001-01-01T00:00:00+14:00"}, "year"),
    ("/api/sessions", {"messages": [user("Hi"), user(7)]}, "content"),
    ("/api/sessions", {"messages": [user("Hi"), user("Ho") | {"at": "9999-01-01"}]}, "year"),
    ("/api/recall", {"query": " "}, "empty"),
    ("/api/recall", {"top_k": 0}, "top_k"),
    ("/api/recall", {"kinds": ["dream"]}, "kinds"),
]


def send(api, path, body):
    """Escaped to ASCII, which is how a lone surrogate can arrive."""
    return api.client.post(path, content=json.dumps(body))


def assert_refused(response, cause):
    assert response.status_code in (400, 413, 422), (cause, response.text[:300])
    body = response.json()
    message = body["error"]["message"] if response.url.path == OPENAI else str(body["detail"])
    assert cause in message
    assert len(message) < 2000


def test_a_body_that_is_not_a_json_object_is_refused_at_every_door(api):
    for path in GOOD:
        for body, cause in [*NOT_JSON, (b"", "body"), (b"[]", "body"), (b'"Hi"', "body")]:
            assert_refused(api.client.post(path, content=body), cause)


def test_a_mistake_is_named_and_nothing_is_stored(api, model):
    for path, change, cause in MISTAKES:
        assert_refused(send(api, path, GOOD[path] | change), cause)
    assert get(api, "/api/sessions")["sessions"] == []
    assert model.requests == []


def test_a_bad_address_is_refused(api):
    for query, cause in (("limit=0", "limit"), ("cursor=é", "cursor"), ("cursor=%00", "NUL")):
        assert_refused(api.client.get(f"/api/sessions?{query}"), cause)
    assert_refused(api.client.get("/api/turns/a%00"), "NUL")
    for path in ("/api/turns/%ED%A0%80", "/api/sessions/%FF", "/ui/missing.js"):
        assert api.client.get(path).status_code == 404


@pytest.mark.parametrize("announced", [True, False])
def test_an_oversized_body_is_refused(api, announced):
    body = b" " * (MAX_BODY_BYTES + 1)
    response = api.client.post("/chat", content=body if announced else iter([body]))
    assert response.status_code == 413
    assert_refused(response, f"{MAX_BODY_BYTES:,}")
    assert say(api, "Still there?")["degraded"] is None


def test_json_is_read_as_shells_and_editors_send_it(api):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        body = json.dumps({"message": "Olá", "session_id": encoding}, ensure_ascii=False)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        api.client.post("/chat", content=body.encode(encoding), headers=form).raise_for_status()
        assert transcript(api, encoding)[0] == ("user", "Olá")


def test_nul_and_lone_surrogates_are_cleaned(make_api, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    for n, (path, body) in enumerate(GOOD.items()):
        dirty = json.dumps(body).replace("Hi", rf"H\u0000i \ud83d \ud83d\udc15 {n}")
        assert api.client.post(path, content=dirty).status_code == 200, path
    sessions = get(api, "/api/sessions")["sessions"]
    said = [text for s in sessions for role, text in transcript(api, s["id"]) if role == "user"]
    assert len(set(said)) == 5 and {text[:-2] for text in said} == {"Hi \ufffd 🐕"}


def test_the_model_cannot_break_the_store_either(make_api, model, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    model.script("Od\0d \ud83d!")
    assert say(api, "Hi", session_id="s")["reply"] == "Odd \ufffd!"
    assert transcript(api, "s")[1] == ("assistant", "Odd \ufffd!")


TEXT = st.text(st.characters(), max_size=20)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["role", "content", "at", "name", "type"]), inner)
    ),
    max_leaves=5,
)


def test_no_value_in_any_field_is_a_server_error(make_api, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url})

    @settings(max_examples=200)
    @given(st.sampled_from([(path, key) for path in GOOD for key in GOOD[path]]), VALUES)
    def check(place, value):
        path, key = place
        assert send(api, path, GOOD[path] | {key: value}).status_code in (200, 400, 409, 422)

    check()
