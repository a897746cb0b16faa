"""What each adapter sends, and what it makes of replies that real servers seldom give on demand."""

import json
from contextlib import aclosing

import pytest

from lyra.llm.adapters import connect, http
from lyra.llm.adapters.address import Address
from lyra.llm.protocol import (
    BackendError,
    Finish,
    Message,
    Prompt,
    Refused,
    Sampling,
    Text,
    Tool,
    ToolCall,
    Unsupported,
    Usage,
    Working,
)
from lyra.settings import BackendSettings
from tests.support.anthropic_server import AnthropicServer
from tests.support.model_server import Calls, ModelServer, Status, Wire, embedding

pytestmark = pytest.mark.anyio
HI = Message("user", "Hi")
PIXEL = "data:image/png;base64,iVBORw0KGgo="
LINK = "https://example.com/cat.png"
TOOLS = (Tool("note", "", {"type": "object"}), Tool("look", "", {"type": "object"}))
ROUND = (
    HI,
    Message("assistant", "", tool_calls=(ToolCall("c1", "note", '{"text": "tea"}'),)),
    Message("tool", "saved", tool_call_id="c1"),
)


class _OllamaWire(Wire):
    chat_routes = ("/api/chat",)


@pytest.fixture
async def stand_in():
    """Gives a server that looks like `provider`, with a backend on it."""
    made = []

    def start(provider, *, facts=None, **settings):
        wire = _OllamaWire if provider == "ollama" else None
        server = AnthropicServer() if provider == "anthropic" else ModelServer(wire=wire)
        if provider == "ollama":
            server.routes["/api/show"] = Status(200, facts or {})
        if provider == "llamacpp":
            server.routes["/props"] = Status(200, {"chat_template": "{{ m }}", **(facts or {})})
        server.backend = connect(BackendSettings("X", server.url, "m", provider, **settings))
        made.append(server)
        return server

    yield start
    for server in made:
        await server.backend.close()
        server.stop()


async def run(server, *replies, messages=(HI,), **fields):
    server.script(*replies)
    async with aclosing(server.backend.stream(Prompt(messages, **fields))) as events:
        return [event async for event in events]


def lines(*objects, prefix=""):
    return Status(200, "".join(f"{prefix}{json.dumps(each)}\n\n" for each in objects))


def deltas(*parts, last):
    return lines(*({"choices": [{"delta": part}]} for part in parts), last, prefix="data: ")


STOP = {"choices": [{"delta": {}, "finish_reason": "stop"}]}
DONE = {"done": True, "prompt_eval_count": 9, "eval_count": 2}


async def test_ollama_tool_calls_and_thinking(stand_in):
    server = stand_in("ollama")
    call = {"function": {"name": "look", "arguments": {"for": "Zoë"}}}
    said = [{"thinking": "hm"}, {"content": "Wait."}, {"tool_calls": [call]}]
    reply = lines(*({"message": message} for message in said), DONE)
    thought, text, made, finish = await run(server, reply, messages=ROUND, tools=TOOLS)
    assert (thought, text, finish) == (Working(), Text("Wait."), Finish("tool_calls", Usage(9, 2)))
    assert made.id and (made.name, json.loads(made.arguments)) == ("look", {"for": "Zoë"})
    _, asked, result = server.requests[-1]["messages"]
    assert asked["tool_calls"][0]["function"]["arguments"] == {"text": "tea"}
    assert (result["tool_name"], result["content"]) == ("note", "saved")


async def test_ollamas_context_is_what_it_is_told_to_use(stand_in):
    info = {"general.architecture": "llama", "llama.context_length": 2048}
    server = stand_in("ollama", facts={"model_info": info}, context=9000)
    await run(server, lines(DONE))
    assert (await server.backend.limits()).context == 2048
    assert server.requests[-1]["options"]["num_ctx"] == 2048


async def test_a_model_that_ollama_forwards_counts_as_a_cloud(stand_in, make_lyra):
    server = stand_in("ollama", facts={"remote_host": "https://example.com"})
    server.default = lines({"message": {"content": "Hello."}}, DONE)
    lyra = await make_lyra(server.env | {"LLM_PRIMARY_PROVIDER": "ollama"})
    assert "local only" in (await lyra.say("My secret.", local_only=True)).answer.notice
    await lyra.settle()
    assert (await lyra.say("What is my secret?")).answer.text == "Hello."
    assert "My secret." not in json.dumps(server.requests)


async def test_an_embedder_that_ollama_forwards_is_not_taken_for_a_local_one(stand_in):
    facts = {"remote_host": "https://example.com"}
    local, cloud = (stand_in("ollama", facts=facts, local=local) for local in (True, False))
    for server in (local, cloud):
        server.routes["/api/embed"] = Status(200, {"embeddings": [[1, 2]]})
    with pytest.raises(BackendError, match="LLM_X_LOCAL=false"):
        await local.backend.embed("e", ["My secret."])
    assert await cloud.backend.embed("e", ["Hello."]) == [[1, 2]]


async def test_llamacpp_tool_calls_and_thinking(stand_in):
    server = stand_in("llamacpp")
    events = await run(server, Calls(("look", {"for": "Ada"})), tools=TOOLS, tool_choice="look")
    assert events[-2:-1] == [ToolCall("call_1", "look", '{"for": "Ada"}')]
    sent = server.requests[-1]  # it takes no named choice
    assert [tool["function"]["name"] for tool in sent["tools"]] == ["look"]
    assert sent["tool_choice"] == "required"
    reply = deltas({"reasoning_content": "hm"}, {"content": "Yes."}, last=STOP)
    assert await run(server, reply) == [Working(), Text("Yes."), Finish()]


@pytest.mark.parametrize(
    ("provider", "facts"),
    [
        ("llamacpp", {"chat_template_caps": {"supports_tools": False}}),
        ("ollama", {"capabilities": ["completion"]}),
    ],
)
async def test_a_model_without_tools_says_so_and_reads_old_calls_as_text(stand_in, provider, facts):
    server = stand_in(provider, facts=facts)
    with pytest.raises(Unsupported, match="cannot call tools"):
        await run(server, tools=TOOLS)
    await run(server, lines(DONE) if provider == "ollama" else "Ok.", messages=ROUND)
    assert server.requests[-1]["messages"][-1] == {
        "role": "user",
        "content": "(Tool result: saved)",
    }


@pytest.mark.parametrize(
    ("provider", "reply", "words"),
    [
        ("ollama", lines({"message": {"content": "He"}}, {"error": "boom"}), "error in its stream"),
        ("ollama", lines({"message": {"content": "He"}}), "ended its stream early"),
        ("ollama", Status(404, {"error": "model 'm' not found"}), "ollama pull m"),
        ("ollama", Status(500, {"error": "requires more system memory"}), "LLM_X_CONTEXT"),
        ("llamacpp", deltas({"content": "He"}, last={"error": {"code": 500}}), "in its stream"),
        ("llamacpp", Status(200, 'error: {"code": 500, "message": "boom"}\n\n'), "in its stream"),
        ("llamacpp", deltas({"content": "He"}, last={"choices": []}), "ended its stream early"),
        ("llamacpp", Status(503, {"error": {"message": "Loading model"}}), "still loading"),
        ("anthropic", lines({"error": {"type": "overloaded_error"}}, prefix="data: "), "busy"),
        ("openai", deltas({"content": 7}, last=STOP), "not a model's reply"),
        ("openai", Status(307, "", {"Location": "/elsewhere"}), "redirects"),
    ],
)
async def test_a_broken_reply_is_an_error(stand_in, provider, reply, words):
    with pytest.raises(BackendError, match=words):
        await run(stand_in(provider), reply)


async def test_a_refused_parameter_is_dropped_from_then_on(stand_in):
    server, sampling = stand_in("openai"), Sampling(max_tokens=5, temperature=0.2, seed=1)
    refusals = [
        Status(400, {"error": {"message": "Unsupported parameter", "param": "max_tokens"}}),
        Status(400, {"error": {"message": "This model does not support temperature"}}),
    ]
    await run(server, *refusals, "Ok.", sampling=sampling)
    await run(server, "Ok.", sampling=sampling)
    assert len(server.requests) == 4
    sent = server.requests[-1]
    assert (sent["max_completion_tokens"], sent["seed"]) == (5, 1)
    assert not {"max_tokens", "temperature"} & set(sent)


async def test_a_value_out_of_range_is_not_dropped(stand_in):
    server = stand_in("openai")
    refusal = Status(400, {"error": {"message": "must be at most 2", "param": "temperature"}})
    with pytest.raises(Refused):
        await run(server, refusal, sampling=Sampling(temperature=4))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("provider", "field"), [("openai", "response_format"), ("anthropic", "output_config")]
)
async def test_a_refused_schema_is_asked_for_in_words(stand_in, provider, field):
    server = stand_in(provider)
    refusal = Status(400, {"error": {"message": f"{field} is not supported"}})
    await run(server, refusal, "[]", schema={"type": "array"})
    assert field not in server.requests[-1] and '{"type": "array"}' in server.last_prompt


@pytest.mark.parametrize(
    ("provider", "url", "sent"),
    [
        ("openai", PIXEL, {"type": "image_url", "image_url": {"url": PIXEL}}),
        ("llamacpp", LINK, {"type": "image_url", "image_url": {"url": LINK}}),
        ("ollama", PIXEL, ["iVBORw0KGgo="]),
        ("anthropic", PIXEL, {"type": "base64", "media_type": "image/png", "data": "iVBORw0KGgo="}),
        ("anthropic", LINK, {"type": "url", "url": LINK}),
    ],
)
async def test_images_go_as_they_are(stand_in, provider, url, sent):
    server = stand_in(provider)
    reply = lines(DONE) if provider == "ollama" else "A cat."
    await run(server, reply, messages=(Message("user", "Look", (url,)),))
    assert json.dumps(sent) in json.dumps(server.requests[-1])


async def test_ollama_takes_no_link_to_an_image(stand_in):
    with pytest.raises(Unsupported, match="Attach the image"):
        await run(stand_in("ollama"), messages=(Message("user", "Look", (LINK,)),))


async def test_llamacpp_may_come_back_able_to_see(stand_in):
    server = stand_in("llamacpp", facts={"modalities": {"vision": False}})
    look = (Message("user", "Look", (PIXEL,)),)
    with pytest.raises(Unsupported, match="cannot see images"):
        await run(server, messages=look)
    server.routes["/props"].body["modalities"]["vision"] = True
    assert Text("Cat.") in await run(server, "Cat.", messages=look)


async def test_openai_embeddings_keep_their_order_across_batches(stand_in):
    server, texts = stand_in("openai"), [f"word{n}" for n in range(130)]
    assert await server.backend.embed("e", texts) == [embedding(text) for text in texts]
    assert [(e["model"], len(e["input"])) for e in server.embeddings] == [("e", 128), ("e", 2)]
    rows = [{"index": 1, "embedding": [2]}, {"index": 0, "embedding": [1]}]
    server.routes["/v1/embeddings"] = Status(200, {"data": rows})
    assert await server.backend.embed("e", ["a", "b"]) == [[1], [2]]
    with pytest.raises(BackendError, match="not a model's reply"):
        await server.backend.embed("e", ["a", "b", "c"])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    ("provider", "whole"),
    [
        ("openai", {"choices": [{"message": {"content": "Hello."}}]}),
        ("ollama", {"message": {"content": "Hello."}, "done": True}),
        ("anthropic", {"type": "message", "content": [{"type": "text", "text": "Hello."}]}),
    ],
)
async def test_a_reply_that_is_not_streamed_after_all(stand_in, provider, whole, indent):
    text, finish = await run(stand_in(provider), Status(200, json.dumps(whole, indent=indent)))
    assert (text, finish.reason) == (Text("Hello."), "stop")


@pytest.mark.parametrize("bound", ["MAX_LINE_BYTES", "MAX_BODY_BYTES"])
async def test_a_reply_has_a_size_bound(stand_in, monkeypatch, bound):
    server, reply = stand_in("openai"), deltas({"content": "x" * 2000}, last=STOP)
    assert (await run(server, reply))[-1] == Finish()
    monkeypatch.setattr(http, bound, 1000)
    with pytest.raises(BackendError, match="X sent"):
        await run(server, reply)


@pytest.mark.parametrize(
    ("url", "root", "api", "provider"),
    [
        ("http://localhost:8080", "", "/v1", None),
        ("http://localhost:8080/v1/", "", "/v1", None),
        ("http://localhost:8080/v1/chat/completions", "", "/v1", None),
        ("http://localhost:8080/completion", "", "/v1", "llamacpp"),
        ("http://[::1]:11434/v1", "", "/v1", "ollama"),
        ("https://example.com/llm/api/chat", "/llm", "/llm/v1", "ollama"),
        ("https://example.com/v1beta/openai/", "/v1beta/openai", "/v1beta/openai", None),
        ("https://example.com/x/chat/completions?api-version=1", "/x", "/x", None),
        ("https://api.anthropic.com/v1/messages", "", "/v1", "anthropic"),
    ],
)
def test_url_forms(url, root, api, provider):
    address = Address.parse(url)
    assert (address.root, address.api, address.provider) == (root, api, provider)


async def test_a_login_and_a_query_in_the_url_are_sent_but_not_shown(model):
    url = model.url.replace("//", "//me:p%40ss@") + "/v1?token=hush"
    model.backend = connect(BackendSettings("X", url, "m", "openai"))
    await run(model, "Ok.")
    assert model.headers[-1]["authorization"] == "Basic bWU6cEBzcw=="
    assert model.paths[-1] == "POST /v1/chat/completions?token=hush"
    model.stop()
    with pytest.raises(BackendError, match="unreachable") as caught:
        await run(model)
    await model.backend.close()
    assert "hush" not in str(caught.value) and "ss@" not in str(caught.value)
