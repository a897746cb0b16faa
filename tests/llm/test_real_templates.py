"""Recall reaches the model through a real llama-server, whatever its chat template does."""

import json

import pytest

from lyra.llm.protocol import Message, Prompt, Sampling
from lyra.settings import Role
from tests.support.models import tiny_gguf
from tests.support.real_models import prompt_read, running_llama, without_template

pytestmark = pytest.mark.anyio

BRIEF = Prompt((), Sampling(max_tokens=6, temperature=0))
SHOW = "<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n"
RULES = {
    "refuses system": "{% if m.role == 'system' %}{{ raise_exception('No.') }}{% endif %}" + SHOW,
    "must alternate": "{% if (m.role == 'user') != (loop.index0 % 2 == 0) %}"
    "{{ raise_exception('Roles must alternate.') }}{% endif %}" + SHOW,
    "drops late system": "{% if m.role != 'system' or loop.first %}" + SHOW + "{% endif %}",
}


async def remembered(lyra, server):
    """The prompt that the model read for a second turn that needs recall."""
    lyra.save("My dog is called Biscuit.", "A fine name.")
    chat = lyra.save("Good morning.", "Morning!")
    await lyra.settle()
    turn = await lyra.say("I walked my dog.", chat, options=BRIEF)
    assert turn.answer.text and turn.answer.finish.usage.prompt_tokens, turn.answer.failure
    read = prompt_read(server)
    for words in ("You are Lyra", "Morning!", "My dog is called Biscuit.", "I walked my dog"):
        assert read.count(words) == 1, read
    return read


@pytest.mark.parametrize("rule", RULES)
async def test_an_awkward_template(make_lyra, model_cache, tmp_path, rule):
    file = tmp_path / "template.jinja"
    file.write_text(
        "{% for m in messages %}" + RULES[rule] + "{% endfor %}"
        "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )
    options = ("--jinja", "--chat-template-file", file)
    with running_llama(tiny_gguf(model_cache), tmp_path, *options) as server:
        read = await remembered(await make_lyra(server.env()), server)
    assert "<|im_start|>assistant\nMorning!" in read


async def test_a_model_with_no_template_gets_the_alpaca_form(make_lyra, model_cache, tmp_path):
    bare = without_template(tiny_gguf(model_cache), tmp_path)
    with running_llama(bare, tmp_path) as server:
        lyra = await make_lyra(server.env())
        read = await remembered(lyra, server)
        schema = {"type": "string", "enum": ["axolotl"]}
        prompt = Prompt((Message("user", "Name a pet."),), Sampling(30), schema=schema)
        reply = await lyra.app.gateway.complete(Role.RELAY, lambda limits: prompt)
    bare.unlink()
    assert "### Response:\nMorning!\n\n### Instruction:\n" in read and "im_start" not in read
    assert json.loads(reply) == "axolotl"
