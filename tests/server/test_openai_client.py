import openai
import pytest

from tests.support.calls import get, post, transcript, user
from tests.support.model_server import Chunks, Cut, Gate

HELLO = {"model": "lyra", "messages": [user("Hello")]}


@pytest.fixture
def client(api):
    with openai.OpenAI(base_url=f"{api.url}/v1", api_key="dummy", timeout=60) as client:
        yield client


@pytest.fixture
def create(client):
    return lambda **fields: client.chat.completions.create(**HELLO | fields)


def text_of(chunks):
    return "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)


def test_models_are_listed(client):
    assert "lyra" in [model.id for model in client.models.list()]


def test_a_whole_reply(api, create, model):
    model.script(Chunks("Olá, ", "Ada 🐕", finish="length"))
    reply = create()
    assert reply.choices[0].message.content == "Olá, Ada 🐕"
    assert reply.choices[0].finish_reason == "length"
    assert reply.usage.completion_tokens == 2
    assert transcript(api, reply.session_id) == [("user", "Hello"), ("assistant", "Olá, Ada 🐕")]


def test_words_arrive_while_the_model_is_still_talking(create, model):
    model.script(gate := Gate("Hello", " and\n\nlast", after_first=True))
    stream = create(stream=True, stream_options={"include_usage": True})
    assert next(filter(None, (text_of([chunk]) for chunk in stream))) == "Hello"
    gate.release.set()
    *rest, usage = stream
    assert text_of(rest) == " and\n\nlast"
    assert rest[-1].choices[0].finish_reason == "stop"
    assert (usage.choices, usage.usage.completion_tokens) == ([], 2)


def test_a_stream_ends_with_done(api):
    response = api.client.post("/v1/chat/completions", json=HELLO | {"stream": True})
    assert response.headers["content-type"].startswith("text/event-stream")
    assert response.text.endswith("data: [DONE]\n\n")
    assert '"usage"' not in response.text


def test_a_slow_model_is_bridged_by_comments(api, model, monkeypatch):
    monkeypatch.setattr("lyra.server.live.KEEP_ALIVE_SECONDS", 0.01)
    model.script(gate := Gate("At last"))
    with api.client.stream("POST", "/v1/chat/completions", json=HELLO | {"stream": True}) as stream:
        lines = stream.iter_lines()
        assert ": ping" in lines
        gate.release.set()
        assert "At last" in "".join(lines)


@pytest.mark.parametrize("stream", [True, False])
def test_a_broken_reply_raises_and_is_not_sent_again(create, model, stream):
    model.script(Cut("Half a"))
    with pytest.raises(openai.APIError, match="cut off"):
        list(create(stream=stream))
    assert len(model.requests) == 1


def test_without_a_model_the_stream_carries_a_notice(create, model):
    model.stop()
    assert "model" in text_of(create(stream=True))


def test_a_mistake_raises_the_clients_own_error(create):
    with pytest.raises(openai.BadRequestError, match="empty"):
        create(messages=[user(" ")], stream=True)


def test_instructions_parts_and_sampling_reach_the_model(create, model):
    messages = [
        {"role": "developer", "content": "Answer in Welsh."},
        user([{"type": "text", "text": "One"}, {"type": "text", "text": "Two"}]),
    ]
    create(messages=messages, temperature=0, max_completion_tokens=17, stop="END", seed=1)
    sent = model.requests[-1]
    assert "Answer in Welsh." in model.last_prompt
    assert sent["messages"][-1] == user("One\nTwo")
    assert (sent["temperature"], sent["max_tokens"], sent["stop"]) == (0, 17, ["END"])
    assert "dummy" not in str(model.headers)


def test_a_client_may_omit_the_model_and_resend_its_history(api, model):
    history = [user("One")]
    post(api, "/v1/chat/completions", messages=history, session_id="old")
    history += [{"role": "assistant", "content": model.default}, user("Two")]
    post(api, "/v1/chat/completions", messages=history, session_id="old", model="unheard-of")
    assert [text for role, text in transcript(api, "old") if role == "user"] == ["One", "Two"]
    assert len(get(api, "/api/sessions")["sessions"]) == 1
