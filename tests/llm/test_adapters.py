"""The cloud adapters against stand-ins, and the official clients against the same streams."""

import json
from contextlib import aclosing

import pytest

from lyra.llm.adapters import connect
from lyra.llm.protocol import BackendError, Message, Prompt, Refused, Text, ToolCall
from lyra.settings import BackendSettings
from tests.support.anthropic_server import AnthropicServer
from tests.support.model_server import Calls, Cut, ModelServer, Status

pytestmark = pytest.mark.anyio
CALLS = [("note", {"text": "buy tea"}), ("look", {"for": "Ada"})]
REPLY = Calls(*CALLS, text="One moment.")
KEY = "sk-secret"


@pytest.fixture(params=["openai", "anthropic"])
def cloud(request):
    server = AnthropicServer() if request.param == "anthropic" else ModelServer()
    server.provider = request.param
    yield server
    server.stop()


async def run(cloud, reply):
    cloud.script(reply)
    backend = connect(BackendSettings("X", cloud.url, "m", cloud.provider, KEY, local=False))
    try:
        async with aclosing(backend.stream(Prompt((Message("user", "Hi"),)))) as events:
            return [event async for event in events]
    finally:
        await backend.close()


async def test_text_and_fragmented_calls(cloud):
    events = await run(cloud, REPLY)
    assert [e.text for e in events if isinstance(e, Text)] == [REPLY.text]
    assert [(e.name, json.loads(e.arguments)) for e in events if isinstance(e, ToolCall)] == CALLS
    assert events[-1].reason == "tool_calls"


def test_the_official_client_accepts_the_same_stream(cloud):
    cloud.script(REPLY)
    ask = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
    if cloud.provider == "anthropic":
        from anthropic import Anthropic

        with Anthropic(base_url=cloud.url, api_key=KEY) as c, c.messages.stream(**ask) as stream:
            first, *uses = stream.get_final_message().content
        said, calls = first.text, [(use.name, use.input) for use in uses]
    else:
        from openai import OpenAI

        with OpenAI(base_url=cloud.url, api_key=KEY) as c, c.chat.completions.stream(**ask) as s:
            message = s.get_final_completion().choices[0].message
        said = message.content
        calls = [(t.function.name, json.loads(t.function.arguments)) for t in message.tool_calls]
    assert (said, calls) == (REPLY.text, CALLS)


@pytest.mark.parametrize(
    ("reply", "kind", "words", "wait"),
    [
        (Status(401, {"error": {"message": KEY}}), BackendError, "LLM_X_API_KEY", None),
        (Status(429, "", {"Retry-After": 2}), BackendError, "rate", 2),
        (Status(429, {"error": {"type": "insufficient_quota"}}), BackendError, "credit", None),
        (Status(400, KEY), Refused, "would not take", None),
        (Status(200, "<html>"), BackendError, "not a model's reply", None),
        (Cut("Hel"), BackendError, "broke the connection", None),
    ],
)
async def test_failures_are_explained_without_the_key(cloud, reply, kind, words, wait):
    with pytest.raises(BackendError, match=words) as caught:
        await run(cloud, reply)
    assert (type(caught.value), caught.value.retry_after) == (kind, wait)
    assert KEY not in str(caught.value)
