"""Conversion, on a model small enough to check by the number. test_embedded.py runs a real one."""

import json
import shutil
import threading
from types import SimpleNamespace

import gguf
import numpy as np
import pytest

from lyra.errors import ConfigError
from lyra.llm import hub
from lyra.llm.embedded.choice import MEDIUM, READY_MADE
from lyra.llm.embedded.convert import ConversionError
from lyra.llm.embedded.source import Source
from lyra.llm.embedded.templates import template_for
from tests.support.hub import standing_in

REPO = "acme/mini"
CONFIG = {
    "model_type": "llama",
    "vocab_size": 4,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 8,
    "num_key_value_heads": 2,
    "max_position_embeddings": 128,
    "rms_norm_eps": 1e-5,
    "rope_parameters": {"rope_theta": 5000, "rope_type": "default"},
    "bos_token_id": 0,
    "eos_token_id": 0,
}
TOKENIZER = {
    "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "added_tokens": [{"id": 0, "content": "<end>", "special": True}],
    "model": {"vocab": {"a": 1, "b": 2, "ab": 3}, "merges": [["a", "b"]]},
}


def numbered_rows(count):
    return np.repeat(np.arange(count, dtype=np.float32)[:, None], 32, axis=1)


def safetensors(tensors):
    header, data = {"__metadata__": {}}, b""
    for name, values in tensors.items():
        raw = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        span = [len(data), len(data) + len(raw)]
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": span}
        data += raw
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


SHARDS = {
    "model-00001-of-00002.safetensors": {
        "model.layers.0.self_attn.q_proj.weight": numbered_rows(32),
        "model.layers.0.self_attn.k_proj.weight": numbered_rows(8),
    },
    "model-00002-of-00002.safetensors": {
        "model.layers.0.self_attn.v_proj.weight": numbered_rows(8),
        "model.norm.weight": np.arange(32, dtype=np.float32) / -4,
    },
}


@pytest.fixture
def server(monkeypatch, tmp_path):
    with standing_in(monkeypatch, tmp_path / "hf") as server:
        server.add(REPO, "config.json", json.dumps(CONFIG).encode())
        server.add(REPO, "tokenizer.json", json.dumps(TOKENIZER).encode())
        server.add(REPO, "tokenizer_config.json", b"{}")
        server.add(REPO, "chat_template.jinja", b"{{ messages }}")
        for name, tensors in SHARDS.items():
            server.add(REPO, name, safetensors(tensors))
        yield server


def test_weights_and_settings_arrive_as_llama_cpp_reads_them(server, tmp_path):
    model = gguf.GGUFReader(Source(REPO, tmp_path).obtain())
    values = {t.name: gguf.quants.dequantize(t.data, t.tensor_type) for t in model.tensors}

    def rows(part):
        return values[f"blk.0.attn_{part}.weight"][:8, 0].round().tolist()

    assert rows("q") == rows("k") == [0, 2, 1, 3, 4, 6, 5, 7]
    assert rows("v") == list(range(8))
    assert values["output_norm.weight"].tolist() == [n / -4 for n in range(32)]
    assert model.fields["llama.rope.freq_base"].contents() == 5000
    assert model.fields["tokenizer.ggml.merges"].contents() == ["a b"]
    assert model.fields["tokenizer.chat_template"].contents() == "{{ messages }}"


def test_the_download_is_removed_and_not_needed_again(server, tmp_path):
    path = Source(REPO, tmp_path).obtain()
    assert not list(tmp_path.rglob("*.safetensors"))
    server.stop()
    assert Source(REPO, tmp_path).obtain() == path


def test_the_users_hub_cache_is_used_and_left_alone(server, tmp_path):
    repo = tmp_path / "hf/hub/models--acme--mini"
    snapshot = repo / "snapshots" / ("a" * 40)
    snapshot.mkdir(parents=True)
    (repo / "refs").mkdir()
    (repo / "refs/main").write_text(snapshot.name)
    for key, content in server.files.items():
        (snapshot / key.removeprefix(f"{REPO}/")).write_bytes(content)
    assert Source(REPO, tmp_path).obtain().is_file()
    assert server.requests == []
    assert len(list(snapshot.glob("*.safetensors"))) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.json", CONFIG | {"model_type": "bert"}, "architecture is bert"),
        ("config.json", CONFIG | {"rope_scaling": {"factor": 8}}, "scales its positions"),
        ("config.json", [], "damaged"),
        ("tokenizer.json", TOKENIZER | {"pre_tokenizer": None}, "tokenizer"),
    ],
)
def test_other_models_are_refused_before_their_weights_come(server, tmp_path, name, content, cause):
    server.add(REPO, name, json.dumps(content).encode())
    with pytest.raises(ConversionError, match=cause):
        Source(REPO, tmp_path).obtain()
    assert not [request for request in server.downloads if "safetensors" in request.path]


def test_truncated_weights_leave_no_half_model(server, tmp_path):
    name = max(SHARDS)
    server.add(REPO, name, safetensors(SHARDS[name])[:-10])
    with pytest.raises(ConversionError, match="damaged"):
        Source(REPO, tmp_path).obtain()
    assert not [*tmp_path.rglob("*.gguf"), *tmp_path.rglob("*.part")]


def test_a_stopped_conversion_is_finished_offline(server, tmp_path):
    stop = threading.Event()
    with pytest.raises(hub.Stopped):
        Source(REPO, tmp_path).obtain(stop, on_convert=stop.set)
    server.stop()
    assert Source(REPO, tmp_path).obtain().is_file()


def test_an_8_bit_conversion_keeps_its_name_and_its_own_template(server, tmp_path):
    path = Source(REPO, tmp_path).obtain()
    assert path == tmp_path / "converted/acme--mini-q8_0.gguf"
    assert Source(f"{REPO}:q8_0", tmp_path).obtain() == path
    assert template_for(path) == ""


@pytest.fixture
def smollm3(server):
    for key, content in list(server.files.items()):
        server.add(MEDIUM, key.removeprefix(f"{REPO}/"), content)
    steps = {"pretokenizers": [{"type": "Split"}, {"type": "ByteLevel"}]}
    server.add(MEDIUM, "config.json", json.dumps(CONFIG | {"model_type": "smollm3"}).encode())
    server.add(MEDIUM, "tokenizer.json", json.dumps(TOKENIZER | {"pre_tokenizer": steps}).encode())
    return server


def test_a_ready_gguf_spares_the_conversion(smollm3, tmp_path):
    for quant in ("Q4_K_M", "Q8_0", "f16"):
        smollm3.add(READY_MADE[MEDIUM], f"SmolLM3-{quant}.gguf", b"GGUF")
    path = Source(MEDIUM, tmp_path).obtain()
    assert [request.path.rpartition("/")[2] for request in smollm3.downloads] == [path.name]
    assert path.name == "SmolLM3-Q4_K_M.gguf"
    smollm3.stop()
    assert Source(MEDIUM, tmp_path).at_hand()
    assert Source(MEDIUM, tmp_path).obtain() == path


@pytest.mark.parametrize("refused", ["the listing", "the file"])
def test_without_a_ready_gguf_smollm3_is_converted_to_4_bits(smollm3, tmp_path, refused):
    smollm3.add(READY_MADE[MEDIUM], "SmolLM3-Q4_K_M.gguf", b"GGUF")
    smollm3.refusals = [403] if refused == "the listing" else [None, 403]
    path = Source(MEDIUM, tmp_path).obtain()
    assert path.name == "HuggingFaceTB--SmolLM3-3B-q4_0.gguf"
    assert {tensor.tensor_type.name for tensor in gguf.GGUFReader(path).tensors} == {"Q4_0", "F32"}
    assert "<|im_start|>" in template_for(path)
    smollm3.stop()
    assert Source(MEDIUM, tmp_path).obtain() == Source(f"{MEDIUM}:Q4_0", tmp_path).obtain() == path


def test_a_quantisation_that_conversion_does_not_give_is_refused(smollm3, tmp_path):
    with pytest.raises(ConfigError, match="converted to Q4_0"):
        Source(f"{MEDIUM}:Q8_0", tmp_path).obtain()


def test_room_for_the_weights_alone_is_too_little(smollm3, tmp_path, monkeypatch):
    weights = sum(len(smollm3.files[f"{MEDIUM}/{name}"]) for name in SHARDS)
    monkeypatch.setattr(shutil, "disk_usage", lambda place: SimpleNamespace(free=weights + 1))
    with pytest.raises(hub.HubError, match="of disk"):
        Source(MEDIUM, tmp_path).obtain()
    assert not [request for request in smollm3.downloads if "safetensors" in request.path]
