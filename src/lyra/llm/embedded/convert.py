"""Safetensors of a SmolLM2 or SmolLM3 model, to a GGUF file."""

import json
import math
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from numpy.typing import NDArray

from lyra.errors import LyraError
from lyra.llm import hub

MAX_HEADER_BYTES = 100_000_000
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
Adjust = Callable[[str, NDArray[np.float32]], NDArray[np.float32]]  # by its safetensors name


class ConversionError(LyraError):
    """The files are not a model that Lyra can convert."""


class Family(NamedTuple):
    """How the models of one architecture are converted."""

    steps: tuple[str, ...]  # of its tokenizer, before the merges
    pre_tokenizer: str  # llama.cpp's name for those
    quant: str  # of its matrices


_FAMILIES = {
    "llama": Family(("Digits", "ByteLevel"), "smollm", "Q8_0"),
    "smollm3": Family(("Split", "ByteLevel"), "smaug-bpe", "Q4_0"),
}


@dataclass(frozen=True)
class Recipe:
    """All of a model but its weights."""

    name: str
    config: dict[str, Any]
    tokenizer: dict[str, Any]
    template: str

    @property
    def family(self) -> Family:
        return _FAMILIES[self.config["model_type"]]


@dataclass(frozen=True)
class Tensor:
    key: str
    file: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def read(self) -> NDArray[np.float32]:
        raw = np.fromfile(
            self.file, _STORED_AS[self.dtype], math.prod(self.shape), offset=self.offset
        ).reshape(self.shape)
        if self.dtype == "BF16":  # the upper half of a float32
            return (raw.astype(np.uint32) << 16).view(np.float32)
        return raw.astype(np.float32)


def read_recipe(name: str, files: Mapping[str, Path]) -> Recipe:
    """Refuses what would convert to a broken model, before any weights are downloaded."""
    with understood(name):
        config, tokenizer, settings = (
            json.loads(files[f"{part}.json"].read_bytes())
            for part in ("config", "tokenizer", "tokenizer_config")
        )
        template = settings.get("chat_template")
        if "chat_template.jinja" in files:
            template = files["chat_template.jinja"].read_text(encoding="utf-8")
        steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", ())
        if not (family := _FAMILIES.get(config.get("model_type"))):
            problem = f"its architecture is {config.get('model_type')}, not llama or smollm3"
        elif config.get("rope_scaling") or _rope(config).get("rope_type", "default") != "default":
            problem = "it scales its positions"
        elif tuple(step["type"] for step in steps) != family.steps:
            problem = "its tokenizer is not of SmolLM's kind"
        elif not isinstance(template, str):
            problem = "it has no chat template"
        else:
            return Recipe(name, config, tokenizer, template)
    raise ConversionError(f"cannot convert {name}: {problem}; name a GGUF repository instead")


def convert(
    recipe: Recipe,
    weights: Sequence[Path],
    target: Path,
    stop: threading.Event | None = None,
    adjust: Adjust = lambda key, values: values,
) -> None:
    """Write `target` whole or not at all, with one tensor in memory at a time."""
    part = target.with_name(f"{target.name}.part")
    part.unlink(missing_ok=True)
    writer = gguf.GGUFWriter(part, recipe.config["model_type"])
    try:
        with understood(recipe.name):
            tensors = _tensors(recipe, weights)
            kinds = {name: _kind(name, tensor, recipe) for name, tensor in tensors.items()}
            size = sum(_declare(writer, name, tensors[name], kinds[name]) for name in tensors)
            hub.require_space(target.parent, size, recipe.name)
            _describe_model(writer, recipe)
            _describe_tokenizer(writer, recipe)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            for name, tensor in tensors.items():
                if stop and stop.is_set():
                    raise hub.Stopped("stopped before the model was ready")
                values = _interleaved(name, adjust(tensor.key, tensor.read()), recipe.config)
                writer.write_tensor_data(gguf.quants.quantize(values, kinds[name]))
        writer.close()
        with part.open("r+b") as file:
            os.fsync(file.fileno())
        part.replace(target)
    finally:
        writer.close()
        part.unlink(missing_ok=True)


@contextmanager
def understood(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ConversionError(
            f"cannot convert {name}: its files are damaged or unusual "
            f"({type(error).__name__}: {str(error)[:200]})"
        ) from error


def _tensors(recipe: Recipe, weights: Sequence[Path]) -> dict[str, Tensor]:
    """By their GGUF names. With tied embeddings there is no output matrix, as llama.cpp expects."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, recipe.config["num_hidden_layers"])
    tensors = {}
    for tensor in (tensor for path in weights for tensor in tensors_in(path)):
        if tensor.key.endswith(".inv_freq"):
            continue
        if (name := names.get_name(tensor.key, try_suffixes=(".weight", ".bias"))) is None:
            raise ValueError(f"unknown tensor {tensor.key}")
        tensors[name] = tensor
    return tensors


def tensors_in(path: Path) -> list[Tensor]:
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        if length > MAX_HEADER_BYTES:
            raise ValueError("not a safetensors file")
        header = json.loads(file.read(length))
    return [
        Tensor(key, path, 8 + length + at["data_offsets"][0], at["dtype"], tuple(at["shape"]))
        for key, at in header.items()
        if key != "__metadata__"
    ]


def _kind(name: str, tensor: Tensor, recipe: Recipe) -> gguf.GGMLQuantizationType:
    """Rows are packed in blocks of 32. Norms stay exact, and the embedding keeps 8 bits."""
    if len(tensor.shape) != 2 or tensor.shape[1] % 32:
        return gguf.GGMLQuantizationType.F32
    return gguf.GGMLQuantizationType[recipe.family.quant if name.startswith("blk.") else "Q8_0"]


def _declare(
    writer: gguf.GGUFWriter, name: str, tensor: Tensor, kind: gguf.GGMLQuantizationType
) -> int:
    block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
    size = math.prod(tensor.shape) // block * block_bytes
    writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kind)
    return size


def _interleaved(
    name: str, values: NDArray[np.float32], config: dict[str, Any]
) -> NDArray[np.float32]:
    """llama.cpp rotates neighbouring rows of a head; transformers pairs its two halves."""
    if ".attn_q." in name:
        heads = config["num_attention_heads"]
    elif ".attn_k." in name:
        heads = _key_heads(config)
    else:
        return values
    halves = values.reshape(heads, 2, -1, *values.shape[1:])
    return halves.swapaxes(1, 2).reshape(values.shape)


def _key_heads(config: dict[str, Any]) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or config


def _describe_model(writer: gguf.GGUFWriter, recipe: Recipe) -> None:
    config = recipe.config
    head = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_name(recipe.name)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{recipe.family.quant}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_heads(config))
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base(float(_rope(config).get("rope_theta", 10_000)))


def _describe_tokenizer(writer: gguf.GGUFWriter, recipe: Recipe) -> None:
    model, size = recipe.tokenizer["model"], recipe.config["vocab_size"]
    tokens = [f"[PAD{index}]" for index in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for text, index in model["vocab"].items():
        tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
    for added in recipe.tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], kinds[added["id"]] = added["content"], kind
    end = recipe.config["eos_token_id"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(recipe.family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in model["merges"]])
    writer.add_bos_token_id(recipe.config["bos_token_id"])
    writer.add_eos_token_id(end[-1] if isinstance(end, list) else end)
    writer.add_add_bos_token(False)  # the chat template opens the prompt itself
    writer.add_chat_template(recipe.template)
