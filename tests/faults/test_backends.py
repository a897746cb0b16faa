"""Model servers that misbehave in every way that we can think of. No turn may hang or crash."""

import json
import logging
import re
from contextlib import aclosing, suppress

import pytest

from lyra.llm.adapters import connect, http
from lyra.llm.gateway import lane
from lyra.llm.protocol import BackendError, Message, Prompt
from lyra.settings import BackendSettings
from tests.support.calls import events, get, save, say, step, transcript, user
from tests.support.model_server import ModelServer, Status
from tests.support.programs import wait_until

PROVIDERS = ("openai", "llamacpp", "ollama", "anthropic")
HEAD = b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"
HTML = "<!DOCTYPE html>\n<html><body>Please log in to the hotel's network</body></html>"
NOT_A_REPLY = "not a model's reply|ended its stream early"
CHAT = ("/v1/chat/completions", "/api/chat", "/v1/messages")
PROBES = ("/props", "/v1/models", "/v1/models/m", "/apply-template", "/api/version")
PROBES += ("/api/show", "/api/tags", "/api/ps")


class Raw:
    """These bytes, and then `again` for ever, or silence if it is empty. None hangs up."""

    def __init__(self, first=b"", again=None):
        self.first, self.again = first, again

    def play(self, wire):
        wire.close_connection = True
        with suppress(ConnectionError):
            wire.wfile.write(self.first)
            while self.again is not None:
                wire.wfile.write(self.again)
                if len(self.again) < 1000:
                    wire.pause()


def line(provider, value):
    return f"{'' if provider == 'ollama' else 'data: '}{json.dumps(value)}\n\n".encode()


def token(provider, text):
    shapes = {
        "ollama": {"message": {"content": text}},
        "anthropic": {
            "type": "content_block_delta",
            "index": 0,
            "delta": {"type": "text_delta", "text": text},
        },
    }
    return line(provider, shapes.get(provider, {"choices": [{"delta": {"content": text}}]}))


def end(provider):
    shapes = {"ollama": {"done": True}, "anthropic": {"type": "message_stop"}}
    return line(provider, shapes.get(provider, {"choices": [{"finish_reason": "stop"}]}))


def broken(provider):
    """By name: what the server does, and the cause that Lyra must give."""
    hello, prefix = token(provider, "Hello"), line(provider, 0)[:-3]
    shapes = {"choices": [7], "message": [1], "type": "content_block_delta", "delta": None}
    chunked = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
    failed = line(provider, {"error": {"type": "overloaded_error", "code": [{}]}})
    return {
        "hangs up": (Raw(), "broke the connection"),
        "not HTTP": (Raw(b"SSH-2.0-OpenSSH\r\n\xff\x00\r\n\r\n"), "broke the connection"),
        "endless headers": (Raw(HEAD[:-2], b"X: y\r\n" * 999), "broke the connection"),
        "false gzip": (Status(200, "plain", {"Content-Encoding": "gzip"}), "broke the connection"),
        "empty": (Raw(HEAD), NOT_A_REPLY),
        "HTML": (Status(200, HTML), NOT_A_REPLY),
        "HTML 502": (Status(502, HTML), "HTTP 502"),
        "redirect": (Status(302, HTML, {"Location": "/login"}), "redirects"),
        "429": (Status(429, "", {"Retry-After": "0"}), "rate-limiting"),
        "429 for ever": (Status(429, b"\xff", {"Retry-After": "1e300"}), "rate-limiting"),
        "endless error": (Raw(HEAD.replace(b"200", b"500"), b"[" * 9999), "HTTP 500"),
        "invalid JSON": (Raw(HEAD + prefix + b'{"a": nope}\n\n'), NOT_A_REPLY),
        "deep JSON": (Raw(HEAD + prefix + b'{"a":' * 99_999 + b"\n\n"), NOT_A_REPLY),
        "no object": (Raw(HEAD + line(provider, [1, 2])), NOT_A_REPLY),
        "wrong shapes": (Raw(HEAD + line(provider, shapes)), NOT_A_REPLY),
        "a number for text": (Raw(HEAD + token(provider, 7)), NOT_A_REPLY),
        "binary": (Raw(HEAD + bytes(range(255, 0, -1)) * 9), NOT_A_REPLY),
        "endless line": (Raw(HEAD + prefix, b"x" * 65_536), NOT_A_REPLY),
        "no words": (Raw(HEAD + end(provider)), "empty reply|ended its stream early"),
        "only NUL": (Raw(HEAD + token(provider, "\0") + end(provider)), "empty|only its thinking"),
        "midway: cut": (Raw(chunked + b"%x\r\n%s\r\n" % (len(hello), hello)), "broke the"),
        "midway: ends": (Raw(HEAD + hello), "ended its stream early"),
        "midway: half a line": (Raw(HEAD + hello + hello[:20]), NOT_A_REPLY),
        "midway: HTML": (Raw(HEAD + hello + HTML.encode()), NOT_A_REPLY),
        "midway: an error": (Raw(HEAD + hello + failed), "busy"),
    }


def endless(provider):
    hello = token(provider, "Hello")
    return {
        "before headers": Raw(b"", b""),
        "in headers": Raw(HEAD[:-2] + b"X: ", b"y"),
        "before the first token": Raw(HEAD, b""),
        "keep-alives": Raw(HEAD, b": ping\n\n"),
        "empty tokens": Raw(HEAD, token(provider, "")),
        "in an error": Raw(HEAD.replace(b"200", b"500"), b" "),
        "midway": Raw(HEAD + hello, b""),
        "drip": Raw(HEAD, hello),
        "thinking": Raw(HEAD + token(provider, "<think>"), hello),
    }


@pytest.fixture(autouse=True)
def no_crash(caplog):
    """A part that crashes is only skipped, so the log is the one place where it shows."""
    yield
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR or r.exc_info]


@pytest.fixture(params=PROVIDERS)
def provider(request, model):
    model.routes["/api/show"] = Status(200, {})
    return request.param


def answer_with(model, reply):
    model.routes |= dict.fromkeys(CHAT, reply)


def recovers(api, model, clock, provider):
    answer_with(model, Raw(HEAD + token(provider, "Back.") + end(provider)))
    wait_until(lambda: clock.advance(hours=1) or say(api, "Hi")["reply"] == "Back.", "a reply")


def test_rubbish_is_named_and_the_message_is_kept(provider, make_api, model, clock):
    api = make_api({"LLM_PRIMARY_PROVIDER": provider})
    for name, (reply, cause) in broken(provider).items():
        answer_with(model, reply)
        for path, stream in (("fast", True), ("deep", False)):
            clock.advance(hours=1)
            session, midway = f"{path} {name}", name.startswith("midway")
            asked = {"messages": [user("Hi")], "model": f"lyra-{path}", "session_id": session}
            response = api.client.post("/v1/chat/completions", json=asked | {"stream": stream})
            assert response.status_code == (502 if midway and not stream else 200), name
            assert re.search(cause, response.text), (name, path, response.text)
            if stream:
                assert ("error" in events(response)[-1]) == midway, name
            assert transcript(api, session) == [("user", "Hi"), *[("assistant", "Hello")] * midway]
    recovers(api, model, clock, provider)


def test_bytes_that_are_no_text_are_replaced(provider, make_api, model, database_url):
    api = make_api({"LLM_PRIMARY_PROVIDER": provider, "LYRA_DATABASE_URL": database_url})
    odd = token(provider, "a\0b\ud800c#d").replace(b"#", b"\xff")
    answer_with(model, Raw(HEAD + odd + end(provider)))
    for path in ("fast", "deep"):
        asked = {"messages": [user("Hi")], "model": f"lyra-{path}", "session_id": path}
        api.client.post("/v1/chat/completions", json=asked).raise_for_status()
        assert transcript(api, path)[1] == ("assistant", "ab\ufffdc\ufffdd")


def test_no_turn_waits_for_ever(provider, make_api, model, clock, monkeypatch):
    monkeypatch.setattr(lane, "WHOLE_REPLY_SECONDS", 0.1)
    api = make_api({"LLM_PRIMARY_PROVIDER": provider, "LLM_PRIMARY_TIMEOUT": "0.2"})
    for name, reply in endless(provider).items():
        answer_with(model, reply)
        for path in ("fast", "deep"):
            clock.advance(hours=1)
            asked = {"messages": [user("Hi")], "model": f"lyra-{path}", "session_id": path + name}
            said = api.client.post("/v1/chat/completions", json=asked).text
            assert re.search("said nothing for 0.2 seconds|went on without end", said), name
            assert transcript(api, path + name)[0] == ("user", "Hi")
    recovers(api, model, clock, provider)


def test_a_flood_of_words_is_cut(api, model):
    answer_with(model, Raw(HEAD, token("openai", "word " * 5000)))
    asked = {"messages": [user("Hi")], "session_id": "s"}
    assert "went on without end" in api.client.post("/v1/chat/completions", json=asked).text
    assert [role for role, _ in transcript(api, "s")] == ["user", "assistant"]


@pytest.mark.anyio
@pytest.mark.parametrize("kind", [*PROVIDERS, None])
async def test_rubbish_in_answer_to_the_first_questions(kind, model, monkeypatch):
    monkeypatch.setattr(http, "PROBE_SECONDS", 0.1)
    replies = [reply for reply, _ in broken(kind).values()] + [Raw(b"", b""), Raw(HEAD, b" ")]
    for reply in replies:
        model.routes = dict.fromkeys(PROBES, reply) | dict.fromkeys(CHAT, Status(200, HTML))
        backend = connect(BackendSettings("X", model.url, "m", kind, None, local=True))
        with pytest.raises(BackendError, match=r"^X "):
            async with aclosing(backend.stream(Prompt((Message("user", "Hi"),)))) as stream:
                await anext(stream)
        await backend.close()


@pytest.mark.parametrize("odd", ["\ud800\0", 1, 10**400, [[]], {"a": None}], ids=ascii)
def test_a_server_that_describes_itself_oddly(odd, make_api, model):
    names = "id name max_model_len n_ctx n_params chat_template template prompt capabilities"
    facts = dict.fromkeys([*names.split(), "parameters", "max_input_tokens"], odd)
    inner = dict.fromkeys(("meta", "default_generation_settings", "model_info"), facts)
    told = facts | inner | {"data": [facts | inner], "models": [facts]}
    model.routes = dict.fromkeys(PROBES, Status(200, told))
    answer_with(model, Status(500))
    env = {"SPEAK_LLM": ",".join(PROVIDERS).upper(), "LLM_ANTHROPIC_MODEL": "m"}
    for name in PROVIDERS:
        env |= {f"LLM_{name.upper()}_URL": model.url, f"LLM_{name.upper()}_PROVIDER": name}
    api = make_api(env)
    assert "Your message is saved" in say(api, "Hi")["reply"]
    assert get(api, "/api/ui/status")["model"]["state"] == "unavailable"


UNSTREAMED = ("hangs up", "empty", "HTML", "429", "deep JSON", "binary", "midway: cut")


def vectors(*row):
    class Same:
        def play(self, wire):
            rows = [row] * len(json.loads(wire.raw)["input"])
            wire.respond(200, {"data": [{"embedding": r} for r in rows], "embeddings": rows})

    return Same()


@pytest.mark.parametrize("kind", ["openai", "ollama"])  # llama.cpp's is OpenAI's
def test_recall_outlasts_its_embedder(kind, make_api, clock, monkeypatch, request):
    request.addfinalizer((embedder := ModelServer()).stop)

    def embed_with(reply):
        embedder.routes = dict.fromkeys(("/v1/embeddings", "/api/embed"), reply)
        clock.advance(hours=1)

    def recall():
        turn = say(api, "Where are the kayaks?")
        assert turn["reply"] == "I hear you."
        return step(api, turn["turn_id"], "recall")["degraded"]

    embed_with(vectors(1, 2, 3))
    env = {"EMBED_LLM": "E", "EMBED_MODEL": "e", "SPEAK_LLM": "PRIMARY"}
    api = make_api(env | {"LLM_E_URL": embedder.url, "LLM_E_PROVIDER": kind})
    save(api, "The kayaks are in the shed")
    api.settle()
    assert not recall()
    rows = ([], ["a"], [None], [[1]], [1e300, 1, 2], [10**400], [float("nan")], [0, 0, 0])
    wrong = [Status(200, shape) for shape in ([], {"data": [], "embeddings": []}, {"data": [1]})]
    replies = [reply for name, (reply, _) in broken(kind).items() if name in UNSTREAMED]
    for reply in (*replies, *wrong, *(vectors(*row) for row in rows)):
        embed_with(reply)
        assert "keywords alone" in (recall() or ""), vars(reply)
    with monkeypatch.context() as patch:
        patch.setattr("lyra.llm.embedders.remote.LIVE_SECONDS", 0.1)
        for reply in (Raw(b"", b""), Raw(HEAD, b""), Raw(HEAD, b" ")):
            embed_with(reply)
            assert "no embedding in" in recall()
    embed_with(vectors(1, 2, 3))
    wait_until(lambda: clock.advance(hours=1) or not recall(), "recall to recover")
