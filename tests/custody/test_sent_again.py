"""Clients keep their own copy of a conversation, and send it again."""

from tests.support.calls import complete, forget, get, post, save, say, transcript, user
from tests.support.model_server import Status
from tests.support.remains import remains

WORD = "Zanzibar"
SECRET = "I live in Zanzibar"


def talked(api, model, **fields):
    history = []
    model.script("Hello!", "Zanzibar is lovely.", "Good dog.")
    for text in ("Good morning to you", SECRET, "My dog is called Biscuit"):
        session_id = complete(api, history, text, **fields)["session_id"]
    return history, session_id


def test_history_is_dropped_before_it_is_stored_or_prompted(api_on_each, model):
    api = api_on_each
    history, session_id = talked(api, model)
    forget(api, WORD)

    assert complete(api, history, "And what now?")["session_id"] == session_id

    assert WORD not in model.last_prompt
    assert "Good dog." in model.last_prompt
    api.settle()
    assert remains(api, WORD) == set()
    positions = [m["position"] for m in get(api, f"/api/sessions/{session_id}")["messages"]]
    assert positions == [0, 1, 4, 5, 6, 7]


def test_forgetting_from_a_chat_client(api, model):
    history, session_id = talked(api, model)
    complete(api, history, "Please forget what I told you about Zanzibar.")
    assert SECRET in history[-1]["content"]
    complete(api, history, "Yes")
    assert history[-1]["content"].startswith("Forgotten")

    for text in ("And what now?", "Go on"):
        assert complete(api, history, text)["session_id"] == session_id
        assert WORD not in model.last_prompt
    assert remains(api, WORD) == set()


def test_a_chat_that_was_forgotten_whole_can_go_on(api, model):
    history = []
    for text in (SECRET, "Forget what I said about Zanzibar", "yes", "Hello again"):
        complete(api, history, text)
    assert WORD not in model.last_prompt
    assert remains(api, WORD) == set()


def test_other_routes_drop_it_too(api, model):
    history, _ = talked(api, model)
    forget(api, WORD)
    quoted = "\n".join(f"{m['role'].upper()}: {m['content']}" for m in history)
    title_job = f"### Task:\nGenerate a title.\n<chat_history>\n{quoted}\n</chat_history>"
    for path, body in [
        ("/chat", {"messages": [*history, user("Well?")], "session_id": "elsewhere"}),
        ("/v1/chat/completions", {"messages": [*history, user("Well?")], "model": "lyra-plain"}),
        ("/v1/chat/completions", {"messages": [user(title_job)], "model": "lyra-plain"}),
    ]:
        post(api, path, **body)
        assert "Biscuit" in model.last_prompt
        assert WORD not in model.last_prompt
    assert remains(api, WORD) == set()


def test_a_deleted_session_does_not_come_back(api, model):
    history, session_id = talked(api, model)
    api.client.delete(f"/api/sessions/{session_id}")
    again = complete(api, history, "And what now?")["session_id"]
    assert [text for role, text in transcript(api, again) if role == "user"] == ["And what now?"]
    assert remains(api, WORD) == set()


def test_a_repeated_import_leaves_it_out(api_on_each):
    api = api_on_each
    talk = ("Hi", "Hello!", SECRET, "Lovely.", "My dog is called Biscuit")
    save(api, *talk, title="Life in Zanzibar")
    forget(api, WORD)

    again = save(api, *talk, title="Life in Zanzibar")

    assert again["dropped"] == 2
    assert [text for _, text in transcript(api, again["id"])] == ["Hi", "Hello!", talk[-1]]
    api.settle()
    assert remains(api, WORD) == set()
    assert save(api, *talk, even_forgotten=True)["dropped"] == 0


def test_an_old_exchange_that_is_ingested_again_is_left_out(api):
    exchange = {"session_id": "s", "user_msg": SECRET, "assistant_msg": "Lovely."}
    post(api, "/ingest", **exchange, at="2020-01-01T10:00:00Z")
    forget(api, WORD)
    post(api, "/ingest", **exchange, at="2020-01-01T10:00:00Z")
    assert remains(api, WORD) == set()
    post(api, "/ingest", **exchange)
    assert transcript(api, "s") == [("user", SECRET), ("assistant", "Lovely.")]


def test_a_short_reply_is_dropped_only_beside_what_was_forgotten(api):
    save(api, SECRET, "Lovely.")
    forget(api, WORD)
    assert save(api, "I baked a cake today", "Lovely.")["dropped"] == 0


def test_what_is_said_anew_is_kept(api, model):
    say(api, SECRET)
    forget(api, WORD)
    history = []
    complete(api, history, SECRET)
    session_id = complete(api, history, "Got that?")["session_id"]
    assert SECRET in model.last_prompt
    assert transcript(api, session_id) == [(m["role"], m["content"]) for m in history]


def test_a_session_named_after_it_goes_on_under_another_id(api, model):
    say(api, "Pack the tent", session_id="zanzibar")
    forget(api, WORD)
    session_id = say(api, "And the stove", session_id="zanzibar")["session_id"]
    assert transcript(api, session_id)[0] == ("user", "Pack the tent")
    assert remains(api, WORD) == set()


def test_a_notice_that_quoted_it_is_dropped(api, model):
    say(api, SECRET)
    api.settle()
    history = []
    model.script(Status(400))
    complete(api, history, "Where do I live?")
    assert WORD in history[-1]["content"]
    forget(api, WORD)
    complete(api, history, "Are you back?")
    assert WORD not in model.last_prompt
    assert remains(api, WORD) == set()
