"""Chroma and mem0, in an environment of their own, on the texts and vectors of a Lyra store."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.speed import stores
from lyra.llm import hub
from lyra.llm.embedders import minilm
from lyra.memory.packing import from_bytes
from lyra.settings import load_settings

HERE = Path(__file__).parent
_MODEL_FILES = (
    "onnx/model.onnx",
    "onnx/model_quantized.onnx",
    "config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)


def environment(folder: Path, uv: str) -> Path:
    """Its Python. It is made again whenever the pins change."""
    venv, pins = folder / "peers-env", HERE / "peers.txt"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = venv / pins.name
    if not installed.exists() or installed.read_bytes() != pins.read_bytes():
        if not shutil.which(uv):
            raise SystemExit("The peers are installed with uv. Install it, or name it with --uv.")
        subprocess.run([uv, "venv", "-q", "--clear", "--python", sys.executable, venv], check=True)
        subprocess.run([uv, "pip", "sync", "-q", "--python", python, pins], check=True)
        shutil.copyfile(pins, installed)
    return python


def corpus(home: Path) -> Path:
    """The folder that peer.py works in."""
    folder = home.with_name(home.name.replace("lyra", "peers"))
    if not (folder / "texts.json").exists():
        (folder / "onnx").mkdir(parents=True, exist_ok=True)
        cache = load_settings({}, home=home).cache
        for name in _MODEL_FILES:
            shutil.copyfile(hub.fetch(minilm.REPO, name, cache), folder / "onnx" / Path(name).name)
        texts, plain = zip(*((t, p.plain) for _, t, p in stores.contents(home)), strict=True)
        np.save(folder / "vectors.npy", from_bytes(plain))
        (folder / "texts.json").write_text(json.dumps(texts))
    return folder


def measure(python: Path, name: str, folder: Path, queries: list[str]) -> dict[str, list[float]]:
    command = [python, "-I", HERE / "peer.py", name, folder]
    asked = json.dumps(queries)
    ran = subprocess.run(command, input=asked, text=True, stdout=subprocess.PIPE, check=True)
    return json.loads(ran.stdout.splitlines()[-1])
