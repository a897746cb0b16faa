"""A voice from end to end: SmolLM2-135M is trained, converted, and speaks in a running server."""

import json
from contextlib import suppress
from importlib.util import find_spec

import gguf
import numpy as np
import psutil
import pytest

from lyra.llm.embedded.convert import tensors_in
from lyra.voice import base
from tests.support.access import bearer
from tests.support.calls import get, post, say, user
from tests.support.models import TINY_MODEL
from tests.support.programs import wait_until
from tests.support.servers import run_lyra

pytestmark = pytest.mark.skipif(not find_spec("peft"), reason="needs the voice extra")
VOICE = "voice:mine"
WARNING = "lyra voice remove mine"


def lyra(*args, **options):
    done = run_lyra(*args, env={"OMP_NUM_THREADS": "1"}, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def spoke(server, message, path="fast"):
    """The step of the turn that spoke, with the reply and the backends of the other steps."""
    body = {"messages": [user(message)], "max_tokens": 12, "temperature": 0}
    reply = post(server, "/v1/chat/completions", model=f"lyra-{path}", **body)
    post(server, f"/api/turns/{reply['turn_id']}/rating", value=1)  # an A/B is blind until then
    *before, step = get(server, f"/api/turns/{reply['turn_id']}")["steps"]
    minds = {other["backend"] for other in before} - {None}
    return step | {"reply": reply["choices"][0]["message"]["content"], "minds": minds}


def models_of(server):
    with suppress(psutil.NoSuchProcess):  # it ended as it was looked at
        return [c for c in server.children() if "child.py" in " ".join(c.cmdline())]
    return []


def check_merged(file, adapter, cache):
    """Against PEFT's rule. The rounding of q8_0 is as large as the change, so both are rounded."""
    files = [*base.find(TINY_MODEL, cache).weights(), adapter / "adapter_model.safetensors"]
    stored = {tensor.key: tensor for path in files for tensor in tensors_in(path)}
    config = json.loads((adapter / "adapter_config.json").read_text())
    merged = {tensor.name: tensor.data for tensor in gguf.GGUFReader(file).tensors}

    def packed(values):
        return gguf.quants.quantize(values, gguf.GGMLQuantizationType.Q8_0)

    for part, name in (("mlp.down_proj", "ffn_down"), ("self_attn.v_proj", "attn_v")):
        before = stored[f"model.layers.7.{part}.weight"].read()
        a, b = (stored[f"base_model.model.model.layers.7.{part}.lora_{h}.weight"] for h in "AB")
        change = config["lora_alpha"] / config["r"] * (b.read() @ a.read())
        assert np.array_equal(merged[f"blk.7.{name}.weight"], packed(before + change))
        assert not np.array_equal(merged[f"blk.7.{name}.weight"], packed(before))


def test_a_trained_voice_speaks_for_its_account_alone(serve, model, home, model_cache):
    server = serve(model.env)
    model.script("Biscuit is a fine name for a dog.")
    liked = say(server, "My dog is called Biscuit")
    post(server, f"/api/turns/{liked['turn_id']}/rating", value=1)
    few = ("--steps", 2, "--batch", 2, "--probes", 1, "--no-starter", "--data", examples(home))
    lyra("voice", "train", "--base", TINY_MODEL, "--name", "mine", *few)
    assert spoke(server, "The kettle is broken")["backend"] == "PRIMARY"

    assert "lyra voice use --off" in lyra("voice", "use")
    (file,) = home.glob("voices/*/mine/*.gguf")
    check_merged(file, file.parent / "adapter", model_cache)
    step = spoke(server, "Good morning")
    assert (step["backend"], step["degraded"]) == (VOICE, None)
    assert step["reply"].strip() and step["completion_tokens"] and models_of(server)

    # It is the mouth, and nothing else.
    model.script("Plain.")
    plain = post(server, "/v1/chat/completions", model="lyra-plain", messages=[user("Hi")])
    assert plain["choices"][0]["message"]["content"] == "Plain."
    step = spoke(server, "What should I cook?", "deep")
    assert (step["minds"], step["backend"]) == ({"PRIMARY"}, VOICE)

    mine = bearer(lyra("user", "token", "me").split()[-1])
    server.client.headers.update(bearer(lyra("user", "add", "sam").split()[-1]))
    assert spoke(server, "My cat is called Biscuit")["backend"] == "PRIMARY"
    assert WARNING not in post(server, "/api/forget", text="Biscuit")["note"]
    server.client.headers.update(mine)

    lyra("voice", "use", "mine", "--ab")
    heard = set()
    for toss in range(60):
        heard.add(spoke(server, f"Toss number {toss}")["backend"])
        if len(heard) == 2:
            break
    assert heard == {VOICE, "PRIMARY"}
    arms = get(server, "/api/learning/experiment")["arms"]
    assert [arm["arm"] for arm in arms if arm["wins"]] == [VOICE, "usual"]

    lyra("voice", "use", "--off")
    step = spoke(server, "Back again")
    assert (step["backend"], step["degraded"]) == ("PRIMARY", None)
    assert not get(server, "/api/learning/experiment")["running"]
    wait_until(lambda: not models_of(server), server.log)

    lyra("voice", "use", "mine")
    file.write_bytes(b"GGUF, and then nothing of use")
    step = spoke(server, "Are you well?")
    assert step["backend"] == "PRIMARY" and f"{VOICE} did not start" in step["degraded"]

    assert WARNING not in post(server, "/api/forget", text="kettle")["note"]
    assert WARNING in post(server, "/api/forget", text="Biscuit")["note"]
    assert WARNING in run_lyra("forget", "Biscuit", input="n\n").stdout
    asked = say(server, "Forget everything about Biscuit")
    done = say(server, "yes", session_id=asked["session_id"])
    assert WARNING in asked["reply"] and WARNING in done["reply"] and "Forgotten" in done["reply"]


def examples(folder):
    """Short ones, since the starter set's would take long to measure."""
    rows = [[user(f"Count {n}"), {"role": "assistant", "content": f"{n}."}] for n in range(24)]
    file = folder / "examples.jsonl"
    file.write_text("\n".join(json.dumps({"messages": row}) for row in rows))
    return file
