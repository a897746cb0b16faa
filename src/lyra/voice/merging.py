"""A base model and a LoRA, to one GGUF file. It needs NumPy, not PyTorch."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lyra.llm.embedded.convert import (
    Adjust,
    ConversionError,
    Recipe,
    convert,
    tensors_in,
    understood,
)

WEIGHTS = "adapter_model.safetensors"
_NOT_PLAIN = ("use_dora", "use_rslora", "fan_in_fan_out", "rank_pattern", "alpha_pattern")


def file_name(adapter: Path) -> str:
    """New with each training, so that no server goes on with the weights that it had loaded."""
    with (adapter / WEIGHTS).open("rb") as file:
        return f"voice-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}.gguf"


def merge(recipe: Recipe, weights: Sequence[Path], adapter: Path, target: Path) -> None:
    with understood(f"the adapter of {recipe.name}"):
        known = {tensor.key for path in weights for tensor in tensors_in(path)}
        adjust = _lora(recipe.name, adapter, known)
    convert(recipe, weights, target, adjust=adjust)


def _lora(name: str, adapter: Path, known: set[str]) -> Adjust:
    config = json.loads((adapter / "adapter_config.json").read_bytes())
    scale = config["lora_alpha"] / config["r"]
    halves = {t.key.removeprefix("base_model.model."): t for t in tensors_in(adapter / WEIGHTS)}
    pairs = {
        key: (halves.pop(down), halves.pop(down.replace("lora_A", "lora_B")))
        for key in known
        if (down := f"{key.removesuffix('.weight')}.lora_A.weight") in halves
    }
    # Whatever was left out of the merge would be lost without a sign.
    if halves or not pairs or any(config.get(option) for option in _NOT_PLAIN):
        raise ConversionError(f"cannot convert the adapter: it is not a plain LoRA of {name}")

    def adjust(key: str, values: NDArray[np.float32]) -> NDArray[np.float32]:
        if key not in pairs:
            return values
        down, up = pairs[key]
        return np.asarray(values + scale * (up.read() @ down.read()), np.float32)

    return adjust
