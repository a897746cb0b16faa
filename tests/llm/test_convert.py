"""Conversion, on a model small enough to check by the number. test_embedded.py runs a real one."""

import json
import threading

import gguf
import numpy as np
import pytest

from lyra.llm import hub
from lyra.llm.embedded.convert import ConversionError
from lyra.llm.embedded.source import Source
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
