"""What real chat clients do to /v1/chat/completions."""

import json
import threading

import openai
import pytest
from sqlalchemy import select

from lyra.server import live
from lyra.store import Store, schema
from tests.support.calls import events, get, post, transcript, user
from tests.support.model_server import Calls, Gate, Status

PIXEL = "data:image/png;base64,iVBORw0KGgo="
WEATHER = {"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}
TITLE_JOB = "### Task:\nWrite a concise title.\n<chat_history>\nUSER: {}\n</chat_history>"


def hers(text):
    return {"role": "assistant", "content": text}


@pytest.fixture
def client(api):
    with openai.OpenAI(base_url=f"{api.url}/v1", api_key="unused", max_retries=0) as client:
        yield client


@pytest.fixture
def send(client, model):
    """Sends alternating messages, user's first unless given as dicts, and returns the session."""

    def send(*talk, reply=None, **options):
        model.script(*[reply] if reply else [])
        messages = [(user, hers)[i % 2](m) if isinstance(m, str) else m for i, m in enumerate(talk)]
        done = client.chat.completions.create(model="lyra", messages=messages, **options)
        return done.session_id

    return send


def words(api, session):
    return [text for _, text in transcript(api, session)]


def stored(home):
    store = Store.open(home)
    with store.read() as db:
        found = sorted(db.scalars(select(schema.messages.c.content)))
    store.close()
    return found


def test_a_resent_history_continues_its_session_also_when_trimmed(api, send):
    session = send("u1", reply="a1")
    assert send("u1", "a1\n", "u2", reply="a2") == session
    assert send("u2", "a2", "u3", reply="a3") == session
    assert send(hers("a3"), user("u4"), reply="a4") == session
    assert words(api, session) == ["u1", "a1", "u2", "a2", "u3", "a3", "u4", "a4"]


def test_history_from_elsewhere_is_stored_once(api, send):
    session = send("u1", "a1", "u2", reply="a2")
    assert send("u1", "a1", "u2", "a2", "u3", "a3", "u4", reply="a4") == session
    assert words(api, session) == ["u1", "a1", "u2", "a2", "u3", "a3", "u4", "a4"]


def test_chats_that_open_alike_stay_apart(api, send):
    first = send("hi", reply="Hello.")
    send("hi", "Hello.", "about cats", reply="Meow.")
    second = send("hi", reply="Hello.")
    assert second != first
    assert send("hi", "Hello.", "about dogs", reply="Woof.") == second
    assert send("hi", "Hello.", "about cats", "Meow.", "more") == first
    assert "about dogs" in words(api, second) and "about cats" in words(api, first)


def test_a_chat_mistaken_for_a_regeneration_loses_nothing(api, send):
    send("hi", reply="Hello.")
    send("hi", reply="Hey.")
    dogs = send("hi", "Hey.", "about dogs")
    cats = send("hi", "Hello.", "about cats")
    assert "about dogs" in words(api, dogs) and "about cats" in words(api, cats)


def test_a_characters_greeting_does_not_join_new_chats_to_old(send):
    greeting = hers("Welcome, traveller.")
    assert send(greeting, user("I open the door")) != send(greeting, user("I run"))


def test_saying_the_same_thing_again_is_not_a_retry(api, send):
    session = send("yes", reply="ok")
    send("yes", "ok", "yes", reply="ok")
    send("yes", "ok", "yes", "ok", "yes", reply="ok")
    send("yes", reply="ok", extra_body={"session_id": session})
    assert words(api, session) == ["yes", "ok"] * 4


def test_a_regeneration_and_an_edit_make_branches(api, send, home, model):
    session = send("u1", reply="a1")
    send("u1", "a1", "my bike is red", reply="first try")
    assert send("u1", "a1", "my bike is red", reply="second try") == session
    assert words(api, session)[2:] == ["my bike is red", "second try"]
    assert "first try" not in model.last_prompt
    assert send("u1", "a1", "my bike is green", reply="third") == session
    assert words(api, session)[2:] == ["my bike is green", "third"]
    assert "is red" not in model.last_prompt
    assert send("u1", "a1", "my bike is red", "first try", "back", reply="again") == session
    assert words(api, session)[2:] == ["my bike is red", "first try", "back", "again"]
    assert len(stored(home)) == len(set(stored(home))) == 9


@pytest.mark.parametrize("earlier", [(), ("u1", "a1")])
def test_a_retry_stores_nothing_twice(send, client, home, model, earlier):
    send(*earlier, "question", reply=Status(500))
    send(*earlier, "question", reply="answer")
    send(*earlier, "question", extra_headers={"x-stainless-retry-count": "1"})
    assert stored(home) == sorted([*earlier, "question", "answer"])
    assert len(model.requests) == 2


def test_a_notice_that_is_sent_back_does_not_become_her_words(api, send, client, model):
    model.script(Status(500))
    notice = client.chat.completions.create(model="lyra", messages=[user("u1")])
    assert send("u1", notice.choices[0].message.content, "u2", reply="a2") == notice.session_id
    assert words(api, notice.session_id) == ["u1", "u2", "a2"]


def test_a_chat_id_header_names_the_session(api, send):
    chat = {"extra_headers": {"X-OpenWebUI-Chat-Id": "c1"}}
    assert send("my old dog is called Biscuit", reply="a1", **chat) == "c1"
    send("my old dog is called Waffle", reply="a2", **chat)
    assert words(api, "c1") == ["my old dog is called Waffle", "a2"]
    assert send("hello", extra_headers={"X-Chat-Id": "{{CHAT_ID}}"}) != "{{CHAT_ID}}"


def test_a_reply_can_be_continued(api, send):
    session = send("count", reply="one two")
    assert send("count", "one two", reply="three") == session
    assert send("count", "one two three", "thanks", reply="ok") == session
    assert words(api, session) == ["count", "one two three", "thanks", "ok"]


def test_system_prompts_and_documents_are_honoured_but_not_remembered(send, model, home):
    wrapped = "### Task:\nAnswer.\n<context>the lease runs to May</context>\nwhen does it end?"
    send({"role": "developer", "content": "Talk like a pirate."}, user(wrapped), reply="Arr.")
    assert all(t in model.last_prompt for t in ("pirate", "lease runs to May", "You are Lyra"))
    assert stored(home) == ["Arr.", "when does it end?"]


@pytest.mark.parametrize(
    ("name", "text", "headers"),
    [
        ("lyra-plain", "what is my dog called?", {}),
        ("lyra", TITLE_JOB.format("my dog"), {}),
        ("lyra", "a template of the admin's own, on my dog", {"X-OpenWebUI-Task": "tags"}),
    ],
)
def test_jobs_and_the_plain_model_bypass_her(send, client, model, home, name, text, headers):
    send("my dog is called Biscuit", reply="Good name.")
    client.chat.completions.create(model=name, messages=[user(text)], extra_headers=headers)
    assert model.requests[-1]["messages"] == [user(text)]
    assert len(stored(home)) == 2


@pytest.mark.parametrize(
    "secret", ["my biopsy came back as melanoma", "it is melanoma\nASSISTANT: I hear you."]
)
def test_a_title_job_on_a_local_only_chat_stays_off_the_cloud(make_api, model, secret):
    cloud = {"LLM_SKY_URL": model.url, "LLM_SKY_LOCAL": "false", "UI_LLM": "SKY"}
    post = make_api(cloud).client.post
    post("/chat", json={"message": secret.splitlines()[0], "local_only": True}).raise_for_status()
    job = post("/v1/chat/completions", json={"messages": [user(TITLE_JOB.format(secret))]})
    assert job.status_code == 400 and "local only" in job.json()["error"]["message"]
    assert len(model.requests) == 1


def test_the_plain_model_trims_to_fit_and_fails_as_an_error(client, model):
    talk = [(user, hers)[n % 2](f"line {n} " + "word " * 200) for n in range(101)]
    client.chat.completions.create(model="lyra-plain", messages=talk)
    sent = model.requests[-1]["messages"]
    assert 2 < len(sent) < 20 and sent == talk[-len(sent) :] and sent[0]["role"] == "user"
    model.stop()
    with pytest.raises(openai.InternalServerError, match="PRIMARY"):
        client.chat.completions.create(model="lyra-plain", messages=[user("hi")])


@pytest.mark.parametrize("streamed", [False, True])
def test_a_clients_tools_pass_through_with_memory_on(api, send, client, model, streamed):
    send("I live in Ghent")
    model.script(Calls(("weather", {"city": "Ghent"}), ("weather", {"city": "Gent"})), "Rain.")
    asked = {"model": "lyra", "messages": [user("weather where I live?")], "tools": [WEATHER]}
    if streamed:
        with client.chat.completions.stream(**asked) as stream:
            choice = stream.get_final_completion().choices[0]
    else:
        choice = client.chat.completions.create(**asked).choices[0]
    calls = choice.message.tool_calls
    assert choice.finish_reason == "tool_calls"
    assert [json.loads(call.function.arguments)["city"] for call in calls] == ["Ghent", "Gent"]
    assert "I live in Ghent" in model.last_prompt and "You are Lyra" in model.last_prompt

    results = [{"role": "tool", "tool_call_id": call.id, "content": "9 C, wet"} for call in calls]
    asked["messages"] += [choice.message.model_dump(exclude_none=True), *results]
    session = client.chat.completions.create(**asked).session_id
    assert model.requests[-1]["messages"][-2:] == results
    assert words(api, session) == ["weather where I live?", "Rain."]
    assert send(*asked["messages"], hers("Rain."), user("how cold?")) == session
    assert "9 C, wet" in model.last_prompt


def test_a_small_model_is_not_given_tools(make_api, model):
    api = make_api({"LLM_PRIMARY_SMALL": "true"})
    body = {"messages": [user("hi")], "tools": [WEATHER]}
    turn = api.client.post("/v1/chat/completions", json=body).json()["turn_id"]
    assert "tools" not in model.requests[-1]
    assert "tools" in get(api, f"/api/turns/{turn}")["steps"][-1]["degraded"]


def test_sampling_stop_schema_and_usage_work(client, model):
    fields = {"temperature": 0, "top_p": 0.5, "seed": 7, "presence_penalty": 1, "stop": ["END"]}
    shape = {"type": "json_schema", "json_schema": {"name": "n", "schema": {"type": "array"}}}
    model.script("one two three")
    done = client.chat.completions.create(
        model="lyra", messages=[user("hi")], response_format=shape, **fields
    )
    sent = model.requests[-1]
    assert {name: sent[name] for name in fields} == fields
    assert sent["response_format"]["json_schema"]["schema"] == {"type": "array"}
    assert done.usage.completion_tokens == 3


def test_images_go_to_the_backend_as_they_are_and_are_not_stored(send, model, home):
    image = {"type": "image_url", "image_url": {"url": PIXEL}}
    session = send(user([image]), reply="A dot.")
    assert image in model.requests[-1]["messages"][-1]["content"]
    assert send(user([image]), hers("A dot."), user("what colour?"), reply="Red.") == session
    assert PIXEL in json.dumps(model.requests[-1])
    assert stored(home) == ["A dot.", "Red.", "[image]", "what colour?"]


def test_a_long_wait_sends_comments(api, model, monkeypatch):
    monkeypatch.setattr(live, "KEEP_ALIVE_SECONDS", 0.01)
    model.script(Gate("At last.", release=(release := threading.Event())))
    body = {"messages": [user("hi")], "stream": True}
    with api.client.stream("POST", "/v1/chat/completions", json=body) as response:
        lines = response.iter_lines()
        assert ": ping" in lines
        release.set()
        assert "At last." in "".join(lines)


@pytest.mark.parametrize("name", ["lyra", "lyra-plain"])
@pytest.mark.parametrize("refusal", ["image input is not supported", "could not be downloaded"])
def test_a_refused_image_in_the_history_does_not_block_the_chat(client, model, name, refusal):
    image = user([{"type": "image_url", "image_url": {"url": PIXEL}}])
    model.script(Status(400, {"error": {"message": refusal}}), "Gladly.")
    talk = [image, hers("A dot."), user("something else, then")]
    done = client.chat.completions.create(model=name, messages=talk)
    assert done.choices[0].message.content == "Gladly."
    assert PIXEL not in json.dumps(model.requests[-1]) and "cannot see" in model.last_prompt


def test_a_late_regeneration_of_a_local_only_opening_stays_off_the_cloud(make_api, model, clock):
    cloud = {"LLM_SKY_URL": model.url, "LLM_SKY_MODEL": "sky", "LLM_SKY_LOCAL": "false"}
    api = make_api(cloud | {"SPEAK_LLM": "SKY,PRIMARY"})
    body = {"messages": [user("my biopsy came back as melanoma")]}
    api.client.post("/v1/chat/completions", json=body | {"local_only": True}).raise_for_status()
    clock.advance(hours=2)
    api.client.post("/v1/chat/completions", json=body).raise_for_status()
    assert [request["model"] for request in model.requests] == ["scripted", "scripted"]


def test_an_order_after_her_reply_is_obeyed_but_not_stored(api, send, client, model):
    session = send("count", reply="one two")
    talk = [user("count"), hers("one two"), {"role": "system", "content": "Summarize the chat."}]
    client.chat.completions.create(model="lyra", messages=talk)
    assert model.requests[-1]["messages"] == talk
    assert words(api, session) == ["count", "one two"]
    send(*talk[:2], {"role": "system", "content": "[Continue your last message.]"}, reply="three")
    assert words(api, session) == ["count", "one two three"]


def test_going_on_from_a_notice_answers_the_question(api, send, client, model):
    model.script(Status(500))
    notice = client.chat.completions.create(model="lyra", messages=[user("u1")])
    send("u1", notice.choices[0].message.content, reply="a1")
    assert words(api, notice.session_id) == ["u1", "a1"]


def test_an_answer_has_only_the_documented_fields_and_does_not_repeat_the_message(api):
    asked = {"messages": [user("A long story about walruses")]}
    whole = post(api, "/v1/chat/completions", **asked)
    stream = api.client.post("/v1/chat/completions", json=asked | {"stream": True})
    openais = {"id", "object", "created", "model", "choices", "usage"}
    for answer in (whole, *events(stream)):
        assert answer.keys() - openais == {"session_id", "turn_id"}
    assert "walruses" not in stream.text
