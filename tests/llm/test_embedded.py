"""The embedded backend, always on the real SmolLM2-135M, whatever name the stand-in gives it."""

import logging
import os
import signal
import subprocess
import sys

import anyio
import httpx2
import psutil
import pytest

from lyra.llm.embedded import EmbeddedBackend, backend, choice, supervisor
from lyra.llm.embedded.source import Source
from lyra.llm.protocol import (
    BackendError,
    ContextOverflow,
    Finish,
    Limits,
    Message,
    Prompt,
    Sampling,
    Text,
)
from tests.support.hub import standing_in
from tests.support.models import TINY_MODEL, tiny_gguf

pytestmark = pytest.mark.anyio

REPO = "acme/tiny-GGUF"
LARGE_REPO = choice.LARGE.partition(":")[0]


@pytest.fixture(scope="module")
def tiny(model_cache):
    return tiny_gguf(model_cache)


@pytest.fixture
def hub(tiny, monkeypatch, tmp_path):
    with standing_in(monkeypatch, tmp_path / "hf") as hub:
        yield hub


@pytest.fixture
async def embedded(tmp_path):
    made = []

    def make(model, cache=tmp_path / "cache"):
        made.append(EmbeddedBackend(model and str(model), cache))
        return made[-1]

    yield make
    for each in made:
        await each.close()


@pytest.fixture
def roomy(monkeypatch):
    monkeypatch.setattr(choice, "this_machine", lambda: choice.Machine(4, 16 * 2**30))
    monkeypatch.setattr(choice, "threads", lambda machine: 2)


async def ask(model, question="What is the capital of France?"):
    prompt = Prompt((Message("user", question),), Sampling(max_tokens=12, temperature=0))
    return text_of([event async for event in model.stream(prompt)])


def text_of(events):
    return "".join(event.text for event in events if isinstance(event, Text))


async def until(condition):
    with anyio.fail_after(120):
        while not condition():
            await anyio.sleep(0.02)


def child_of(model):
    return psutil.Process(model._supervisor._process._popen.pid)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_converted_model_answers(tiny, embedded, model_cache):
    model = embedded(TINY_MODEL, model_cache)
    assert "Paris" in await ask(model)
    assert await model.limits() == Limits(8192, small=True, local=True)
    assert (model.status().state, model.status().starter) == ("ok", True)
    with pytest.raises(ContextOverflow):
        await ask(model, "word " * 9000)

    child = child_of(model)
    await model.close()
    await until(lambda: gone(child))
    with pytest.raises(BackendError, match="shut down"):
        await ask(model)


async def test_the_child_is_closed_to_others(tiny, embedded, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-example")
    model = embedded(tiny)
    await model.wait()
    serving, child = model._supervisor.state().serving, child_of(model)
    assert serving.key not in f"{child.cmdline()} {child.environ()}"
    assert "OPENAI_API_KEY" not in child.environ()
    assert child.environ()["OMP_WAIT_POLICY"] == "PASSIVE"
    assert serving.url.startswith("http://127.0.0.1:")
    with httpx2.Client(base_url=serving.url, trust_env=False) as client:
        assert client.post("/v1/chat/completions", json={}).status_code == 401
        client.headers["Authorization"] = f"Bearer {serving.key}"
        assert [client.get(path).status_code for path in ("/", "/slots")] == [404, 501]
        sampling = client.get("/props").json()["default_generation_settings"]["params"]
    penalties = ("frequency_penalty", "presence_penalty", "dry_multiplier", "repeat_penalty")
    assert [sampling[name] for name in penalties] == [0, 0, 0, 1]


@pytest.mark.parametrize("as_json", [False, True])
async def test_the_starter_copies_a_recalled_value_exactly(embedded, model_cache, as_json):
    Source(choice.STARTER, model_cache).obtain()
    model = embedded(choice.STARTER, model_cache)
    schema = {
        "type": "object",
        "properties": {"number": {"type": "string"}},
        "required": ["number"],
    }
    for value in ("533401872", "HX-2209-44817", "07700900461"):
        messages = (
            Message("system", f'The user said: "My member number is {value}"'),
            Message("user", "What is my member number?"),
        )
        prompt = Prompt(messages, Sampling(40, temperature=0), schema=schema if as_json else None)
        assert value in text_of([event async for event in model.stream(prompt)])


async def test_a_reply_that_loops_is_ended(tiny, embedded):
    line = "Rain, rain, go away, come again another day.\n"
    messages = (Message("user", "Sing"), Message("assistant", line * 3))  # which it goes on with
    prompt = Prompt(messages, Sampling(600, temperature=0))
    events = [event async for event in embedded(tiny).stream(prompt)]
    assert events[-1] == Finish("length")
    assert 3 <= text_of(events).count(line.strip()) <= 7


async def test_two_long_prompts_that_take_turns_both_stay_cached(tiny, embedded):
    model = embedded(tiny)

    async def usage(opening, question):
        messages = (Message("system", opening * 300), Message("user", question))
        return [e async for e in model.stream(Prompt(messages, Sampling(1)))][-1].usage

    openings = ("You are a friend. ", "List each action asked. ")
    assert all([(await usage(opening, "Hello")).cached_tokens < 10 for opening in openings])
    for question in ("Who is it?", "Call Ada"):
        assert all([(await usage(opening, question)).cached_tokens >= 1500 for opening in openings])


async def test_thinking_is_off_and_a_short_context_is_respected(tiny, embedded, tmp_path):
    switch = b"{{ 'quick' if enable_thinking is false else 'thinking' }}"
    content = tiny.read_bytes()
    start = content.index(b"{% for message in messages %}")
    length = int.from_bytes(content[start - 8 : start], "little")
    content = content[:start] + switch.ljust(length) + content[start + length :]
    key = b"llama.context_length\x04\0\0\0"
    content = content.replace(key + (8192).to_bytes(4, "little"), key + b"\0\x08\0\0", 1)
    (tmp_path / "other.gguf").write_bytes(content)

    model = embedded(tmp_path / "other.gguf")
    assert (await model.limits()).context == 2048
    serving = model._supervisor.state().serving
    response = httpx2.post(
        f"{serving.url}/apply-template",
        json={"messages": [{"role": "user", "content": "Hello"}]},
        headers={"Authorization": f"Bearer {serving.key}"},
        trust_env=False,
    )
    assert response.json()["prompt"].strip() == "quick"


async def test_a_gguf_repository_from_first_start_to_offline(
    hub, tiny, embedded, tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.INFO, "lyra.llm.embedded")
    monkeypatch.setattr(backend, "DOWNLOAD_PATIENCE_SECONDS", 0.1)
    hub.add(REPO, "tiny-Q8_0.gguf", tiny)
    hub.add(REPO, "tiny-Q4_K_M.gguf", b"not the one asked for")
    hub.hold_at = 20_000_000
    first = embedded(f"{REPO}:q8_0")
    first.start()
    await until(lambda: first.status().done_bytes == hub.hold_at)
    assert (first.status().state, first.status().total_bytes) == ("loading", tiny.stat().st_size)
    with pytest.raises(BackendError, match="20 MB of 145 MB"):
        await ask(first)
    assert "145 MB" in caplog.text
    assert "LYRA_EMBEDDED_MODEL" in caplog.text
    await first.close()  # returns although the download is stalled
    hub.release.set()

    second = embedded(f"{REPO}:q8_0")
    await second.wait()
    assert "Paris" in await ask(second)
    assert int(hub.downloads[1].headers["range"][6:-1]) >= 20_000_000

    hub.stop()
    assert "Paris" in await ask(embedded(f"{REPO}:q8_0"))


async def test_a_later_turn_tries_again(hub, tiny, embedded):
    hub.add(REPO, "tiny.gguf", tiny)
    hub.refusals = [503]
    model = embedded(REPO)
    await model.wait()
    assert model.status().state == "unavailable"
    assert "HTTP 503" in model.status().detail
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backend, "DOWNLOAD_PATIENCE_SECONDS", 120)
        assert "Paris" in await ask(model)


async def test_a_roomy_machine_falls_back_then_catches_up(hub, tiny, embedded, roomy, monkeypatch):
    monkeypatch.setattr(supervisor, "QUIET_SECONDS", 0.5)
    hub.add(choice.STARTER, "starter.gguf", tiny)
    first = embedded(None)
    await first.wait()
    assert (first.status().state, first.status().model) == ("ok", choice.STARTER)
    assert f"{choice.MEDIUM} could not be used" in first.status().detail
    assert "LLM_PRIMARY_URL" in first.status().advice
    await first.close()

    hub.add(LARGE_REPO, "Qwen3-4B-Q4_K_M.gguf", b"GGUF and then nonsense")
    hub.add(choice.READY_MADE[choice.MEDIUM], "SmolLM3-Q4_K_M.gguf", tiny)
    hub.hold_at = 10
    second = embedded(None)
    assert "Paris" in await ask(second)  # while the larger ones are stalled
    assert second.status().model == choice.STARTER
    await until(lambda: second.status().total_bytes)
    hub.release.set()
    starter = child_of(second)
    await until(lambda: second.status().model == choice.MEDIUM)
    assert (second.status().state, second.status().total_bytes) == ("ok", 0)
    assert "Paris" in await ask(second)
    await until(lambda: gone(starter))
    await second.close()

    hub.stop()
    third = embedded(None)
    await third.wait()
    assert (third.status().state, third.status().model) == ("ok", choice.MEDIUM)


async def test_a_swap_does_not_cut_a_reply(hub, tiny, embedded, roomy, monkeypatch, tmp_path):
    monkeypatch.setattr(supervisor, "QUIET_SECONDS", 0.05)
    hub.add(choice.STARTER, "starter.gguf", tiny)
    Source(choice.STARTER, tmp_path / "cache").obtain()
    hub.add(LARGE_REPO, "Qwen3-4B-Q4_K_M.gguf", tiny)
    hub.hold_at = 1000
    model = embedded(None)
    numbers = {"type": "array", "items": {"type": "integer"}, "minItems": 100}
    reply = model.stream(Prompt((Message("user", "Count."),), Sampling(150), schema=numbers))
    await anext(reply)
    starter = child_of(model)
    starter.suspend()  # so that the reply outlasts the swap on any machine
    hub.release.set()
    await until(lambda: model.status().model == choice.LARGE)
    assert "Paris" in await ask(model)
    starter.resume()
    assert [event async for event in reply][-1].usage.completion_tokens == 150
    await until(lambda: gone(starter))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (choice.LARGE, "refused"),
        (f"{REPO}:Q2_K", "broken-Q8_0.gguf"),
        (REPO, "could not load the model"),
        ("missing.gguf", "neither a file nor a hub name"),
        (__file__, "not a GGUF file"),
    ],
)
async def test_a_named_model_never_falls_back(hub, embedded, roomy, name, cause):
    hub.add(REPO, "broken-Q8_0.gguf", b"GGUF and then nonsense")
    model = embedded(name)
    await model.wait()
    assert model.status().state == "unavailable"
    assert cause in model.status().detail
    assert not [request for request in hub.requests if "SmolLM" in request.path]


async def test_a_missing_openmp_library_gets_advice(tiny, embedded, tmp_path, monkeypatch):
    message = "libgomp.so.1: cannot open shared object file"
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({message!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(BackendError, match="install libgomp1"):
        await ask(embedded(tiny))


async def test_a_dead_child_is_restarted_but_not_for_ever(tiny, embedded):
    model = embedded(tiny)
    await model.wait()
    for _ in range(supervisor.MAX_DEATHS):
        await until(lambda: model.status().state == "ok")  # with no turn to start it
        assert "Paris" in await ask(model)
        child_of(model).kill()
        await until(lambda: model.status().state != "ok")
    await until(lambda: model.status().state == "unavailable")
    assert "keeps stopping" in model.status().detail
    assert "Paris" in await ask(model)


PARENT = """
import pathlib, signal, sys, anyio
from lyra.llm.embedded import EmbeddedBackend

signal.signal(signal.SIGINT, lambda *_: None)
model = EmbeddedBackend(sys.argv[1], pathlib.Path(sys.argv[2]))
anyio.run(model.wait)
print(model._supervisor._process._popen.pid, model._supervisor.state().serving.url, flush=True)
sys.stdin.read()
"""


async def test_the_child_outlives_ctrl_c_but_not_its_parent(tiny, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", PARENT, tiny, tmp_path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as parent:
        pid, url = parent.stdout.readline().split()
        child = psutil.Process(int(pid))
        if os.name == "posix":
            os.killpg(parent.pid, signal.SIGINT)  # as a terminal sends it
            assert os.getpgid(child.pid) != parent.pid
        assert httpx2.get(f"{url}/health", trust_env=False).status_code == 200
        parent.kill()
        await until(lambda: gone(child))
