"""A whole Lyra in front of a real llama-server and a real Ollama, both running SmolLM2-135M."""

import json

import numpy as np
import pytest

from lyra.llm.protocol import Message, Prompt, Sampling
from lyra.settings import Role
from lyra.turn.request import Said, TurnRequest
from tests.support import real_models
from tests.support.models import tiny_gguf
from tests.support.real_models import running_llama, running_ollama
from tests.support.servers import run_lyra

pytestmark = pytest.mark.anyio

BRIEF = Prompt((), Sampling(max_tokens=16, temperature=0))
CONTEXTS = {"llamacpp": real_models.LLAMA_CONTEXT, "ollama": real_models.OLLAMA_CONTEXT}


@pytest.fixture(scope="module")
def tiny(model_cache):
    return tiny_gguf(model_cache)


@pytest.fixture(scope="module")
def llamacpp(tiny, tmp_path_factory):
    with running_llama(tiny, tmp_path_factory.mktemp("llama")) as server:
        yield server


@pytest.fixture(scope="module")
def ollama(tiny, tmp_path_factory):
    with running_ollama(tiny, tmp_path_factory.mktemp("ollama")) as server:
        yield server


@pytest.fixture(params=CONTEXTS)
def provider(request):
    return request.param


@pytest.fixture
def server(request, provider):
    return request.getfixturevalue(provider)


def spoken(turn):
    """The step that spoke, provided that a model replied to the end."""
    (step,) = [step for step in turn.trace.steps if step.part == "speak"]
    assert turn.answer.text.strip() and turn.answer.finish, step.degraded
    return step


def prompt_of(turn):
    return "\n".join(message.content for message in turn.composed.prompt.messages)


async def test_a_remembered_turn(make_lyra, server):
    lyra = await make_lyra(server.env())
    spoken(await lyra.say("My dog is called Biscuit.", options=BRIEF))
    await lyra.settle()
    turn = await lyra.say("I walked my dog.", options=BRIEF)
    assert "My dog is called Biscuit." in prompt_of(turn)
    step = spoken(turn)
    assert (step.backend, step.degraded) == ("PRIMARY", None)
    assert step.details["prompt_tokens"] > len(prompt_of(turn).split())
    assert 0 < step.details["completion_tokens"] <= BRIEF.sampling.max_tokens


def test_the_server_is_asked_what_it_is(server, provider):
    done = run_lyra("doctor", env=server.env())
    assert done.returncode == 0, done.stdout
    assert f"PRIMARY: {provider}, " in done.stdout
    assert f"context {CONTEXTS[provider]:,}, local, small" in done.stdout


async def test_a_real_overflow_is_recovered(make_lyra, server, provider):
    lyra = await make_lyra(server.env(CONTEXT=2000))  # each holds 1,024 at most
    long = " ".join(["The tide came in over the sand and went out again."] * 200)
    logged = len(server.log())
    turn = await lyra.say(long, options=BRIEF)
    assert spoken(turn).backend == "PRIMARY"
    if provider == "llamacpp":  # Ollama tells its bound, so the first prompt fits
        assert "exceeds the" in server.log()[logged:]
    assert "The tide came in" in prompt_of(turn)


async def test_an_image_is_refused_plainly_and_blocks_no_later_turn(make_lyra, server):
    lyra = await make_lyra(server.env(CONTEXT=4000))
    shown = Said("user", "Look at this.", images=("data:image/png;base64,iVBORw0KGgo=",))
    request = TurnRequest(shown, options=BRIEF)
    refused = await lyra.app.turns.run(lyra.me, request, lambda progress: None)
    assert "cannot see images" in refused.answer.notice
    spoken(await lyra.say("Never mind.", earlier=[shown], options=BRIEF))


async def test_a_schema_is_honoured(make_lyra, server):
    lyra = await make_lyra(server.env())
    schema = {"type": "object", "required": ["pet"], "additionalProperties": False}
    schema["properties"] = {"pet": {"type": "string", "enum": ["axolotl", "quokka"]}}
    prompt = Prompt((Message("user", "Name a pet."),), Sampling(60, temperature=0), schema=schema)
    reply = await lyra.app.gateway.complete(Role.RELAY, lambda limits: prompt)
    assert json.loads(reply) in ({"pet": "axolotl"}, {"pet": "quokka"})


async def test_a_bad_schema_is_not_held_against_the_server(make_lyra, server):
    lyra = await make_lyra(server.env())
    turn = await lyra.say("Hello.", options=Prompt((), BRIEF.sampling, schema={"type": "nope"}))
    assert "cannot use this JSON schema" in turn.answer.notice
    assert lyra.app.gateway.status(Role.SPEAK).state == "ok"


async def assert_embeds(lyra, model):
    texts = ["The dog ran in the park.", "A dog runs in a park.", "SELECT 1 FROM tax_2019;"]
    vectors = await lyra.app.gateway.embed("PRIMARY", model, texts, local_only=True, live=True)
    dog, alike, other = (np.array(v) / np.linalg.norm(v) for v in vectors)
    assert dog.shape == (576,)
    assert dog @ alike > dog @ other


async def test_llama_server_embeds(make_lyra, tiny, tmp_path):
    with running_llama(tiny, tmp_path, "--embeddings", "--pooling", "mean") as server:
        await assert_embeds(await make_lyra(server.env()), None)


async def test_ollama_embeds(make_lyra, ollama):
    await assert_embeds(await make_lyra(ollama.env()), real_models.OLLAMA_EMBEDDER)


async def test_the_second_answers_once_the_first_is_killed(make_lyra, tiny, ollama, tmp_path):
    with running_llama(tiny, tmp_path) as first:
        chain = first.env() | ollama.env("SECONDARY") | {"SPEAK_LLM": "PRIMARY,SECONDARY"}
        lyra = await make_lyra(chain)
        assert (
            spoken(await lyra.say("My dog is called Biscuit.", options=BRIEF)).backend == "PRIMARY"
        )
        await lyra.settle()
        first.kill()
        turn = await lyra.say("I walked my dog.", options=BRIEF)
    assert spoken(turn).backend == "SECONDARY"
    assert "PRIMARY" in spoken(turn).degraded
    assert "My dog is called Biscuit." in prompt_of(turn)
