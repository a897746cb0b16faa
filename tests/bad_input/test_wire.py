"""Whatever a model's server or a client's filter holds, it is read or refused with a cause."""

import json
from contextlib import aclosing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyra.llm.adapters import connect
from lyra.llm.gateway.thinking import ThinkingFilter
from lyra.llm.protocol import BackendError, Message, Prompt, Retract, Text
from lyra.settings import BackendSettings
from tests.bad_input.damage import ODD, variants
from tests.bad_input.effort import examples
from tests.support.calls import say, user
from tests.support.imports import chat, upload
from tests.support.model_server import Status

CALL = {"index": 0, "id": "c", "function": {"name": "look", "arguments": "{}"}}
STREAMS = {
    "openai": [
        {"choices": [{"delta": {"content": "Hi", "tool_calls": [CALL]}}]},
        {"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1}},
    ],
    "ollama": [
        {"message": {"content": "Hi", "tool_calls": [CALL]}},
        {"done": True, "done_reason": "stop", "eval_count": 1, "error": None},
    ],
    "anthropic": [
        {"type": "content_block_start", "index": 0}
        | {"content_block": {"type": "tool_use", "id": "c", "name": "look", "input": {}}},
        {"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": "Hi"}},
        {"type": "message_delta", "delta": {"stop_reason": "x"}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ],
}
ROUTES = {"openai": "/v1/chat/completions", "ollama": "/api/chat", "anthropic": "/v1/messages"}


def sent(chunks):
    return Status(200, "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks))


@pytest.mark.anyio
@pytest.mark.parametrize("provider", STREAMS)
async def test_any_value_in_a_stream(model, provider, faults):
    model.routes["/api/show"] = Status(200, {})
    backend, heard = connect(BackendSettings("X", model.url, "m", provider, context=4096)), []
    for chunks in (STREAMS[provider], *variants(STREAMS[provider])):
        model.routes[ROUTES[provider]] = sent(chunks)
        with faults.trying(chunks, BackendError):
            async with aclosing(backend.stream(Prompt((Message("user", "Hi"),)))) as events:
                heard += [event async for event in events]
    await backend.close()
    faults.check()
    assert heard.count(Text("Hi")) > 20


def test_absurd_counts_of_tokens_do_not_lose_the_reply(open_on, postgres_url, model):
    api = open_on(postgres_url)
    usage = dict.fromkeys(["prompt_tokens", "completion_tokens"], 10**400)
    model.script(sent([{"choices": [{"message": {"content": "Hi"}}], "usage": usage}]))
    assert say(api, "Hello")["reply"] == "Hi"
    assert say(api, "Hello again")["degraded"] is None


PIECES = ["<think>", "</think>", "</THINKING>", "<", "</th", "`", "```", "`" * 17, "~~~", "\n", " "]
PIECES += ["Okay, ", "the user is ", "word", "İ", "K", "\u2028", "x" * 199]


@examples(300)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.integers(1, 9), st.booleans())
def test_thinking_is_filtered_alike_however_it_is_cut(raw, step, hold):
    def shown(chunks):
        thinking, text = ThinkingFilter(hold), ""
        for event in (*(e for chunk in chunks for e in thinking.feed(chunk)), *thinking.end(True)):
            text = "" if isinstance(event, Retract) else text + event.text
        return text

    assert shown(raw[at : at + step] for at in range(0, len(raw), step)) == shown([raw])


def filters(fields, operators, groups):
    values = st.sampled_from([*(v for v in ODD if not isinstance(v, float)), 0.5, 1e308, "*", "a"])
    values |= st.lists(values, max_size=2)
    tests = values | st.dictionaries(st.sampled_from(operators.split()), values, max_size=2)
    return st.recursive(
        st.dictionaries(st.sampled_from(fields.split()), tests, min_size=1, max_size=1),
        lambda inner: st.dictionaries(st.sampled_from(groups.split()), st.lists(inner, max_size=2)),
        max_leaves=3,
    )


def test_any_filter_is_applied_or_refused(open_on, postgres_url, faults):
    api, statuses = open_on(postgres_url), set()
    upload(api, [chat("old", "Tea")])
    upload(api, "Tea", "a.md")
    stored = {"messages": [user("Tea")], "user_id": "ana", "infer": False}
    metadata = {"n": 10**400, "at": "0001-01-01T00:00+23:59", "list": [1, "a", {}]}
    api.client.post("/memories", json=stored | {"metadata": metadata}).raise_for_status()
    mem0 = filters(
        "n at list user_id run_id created_at", "eq ne gt lte in nin icontains x", "AND OR NOT"
    )
    chroma = filters(
        "at position role category imported_at", "$eq $ne $gt $lte $in $nin $contains", "$and $or"
    )

    @examples(100)
    @given(mem0, chroma)
    def ask(mem0, where):
        asked = {"/search": {"filters": mem0, "user_id": "ana"}, "/rag/search": {"where": where}}
        for path, body in asked.items():
            faults.after = body
            response = api.client.post(path, content=json.dumps(body | {"query": "Tea"}))
            statuses.add((path, response.status_code))

    ask()
    faults.check()
    assert statuses == {(path, code) for path in ("/search", "/rag/search") for code in (200, 400)}
