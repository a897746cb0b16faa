"""A base model's files, from the hub or from a folder."""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lyra.errors import InvalidInput
from lyra.llm import hub
from lyra.llm.embedded.convert import ConversionError, Recipe, read_recipe

_NEEDED = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WHOLE, _INDEX = "model.safetensors", "model.safetensors.index.json"
_OPTIONAL = ("chat_template.jinja", "generation_config.json", "special_tokens_map.json", _INDEX)


@dataclass(frozen=True)
class Base:
    name: str  # a hub name, or an absolute folder
    cache: Path
    files: dict[str, Path]  # all but the weights

    def recipe(self) -> Recipe:
        """Raises `ConversionError` if Lyra cannot make a GGUF file of it."""
        return read_recipe(Path(self.name).name if self._is_folder else self.name, self.files)

    def why_unconvertible(self) -> str | None:
        try:
            self.recipe()
        except ConversionError as error:
            return str(error).partition("; name a GGUF")[0]
        return None

    def weights(self, on_progress: hub.Progress | None = None) -> list[Path]:
        """Downloaded if need be: the embedded model deletes them once it has converted them."""
        names = [_WHOLE]
        if _INDEX in self.files:
            names = sorted({*_read(self.files[_INDEX]).get("weight_map", {}).values()})
        if not self._is_folder:
            return [hub.fetch(self.name, n, self.cache, on_progress=on_progress) for n in names]
        if missing := [name for name in names if not Path(self.name, name).is_file()]:
            raise InvalidInput(f"{self.name} lacks {missing[0]}.")
        return [Path(self.name, name) for name in names]

    @contextmanager
    def folder(self, on_progress: hub.Progress | None = None) -> Iterator[Path]:
        """All of it in one place, though it may lie partly in the user's Hugging Face cache."""
        weights = self.weights(on_progress)
        if self._is_folder:
            yield Path(self.name)
            return
        self.cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="base-", dir=self.cache, ignore_cleanup_errors=True) as made:
            for path in (*self.files.values(), *weights):
                try:
                    Path(made, path.name).symlink_to(path.resolve())
                except OSError:  # Windows allows links only to some
                    shutil.copyfile(path, Path(made, path.name))
            yield Path(made)

    @property
    def _is_folder(self) -> bool:
        return Path(self.name).is_absolute()


def find(name: str, cache: Path) -> Base:
    """Checks the model from its small files, before any weights are downloaded."""
    folder = Path(name).expanduser() if name.startswith("~/") else Path(name)
    if name and os.access(folder, os.R_OK) and folder.is_dir():
        name, offered = str(folder.resolve()), [path.name for path in folder.iterdir()]
        files = {file: Path(name, file) for file in _wanted(name, offered)}
    elif hub.is_repo(name) and not name.lower().endswith(".gguf"):
        offered = hub.cached_files(name, cache)
        if _lacking(offered):
            offered = list(hub.list_files(name))
        files = {file: hub.fetch(name, file, cache) for file in _wanted(name, offered)}
    else:
        raise InvalidInput(
            f"The base model {name!r} is neither a folder nor a hub name such as owner/model."
        )
    settings = _read(files["tokenizer_config.json"])
    if "chat_template.jinja" not in files and not settings.get("chat_template"):
        raise InvalidInput(f"{name} has no chat template. Choose its instruct or chat version.")
    return Base(name, cache, files)


def _lacking(offered: Collection[str]) -> list[str]:
    return [n for n in (*_NEEDED, _INDEX if _INDEX in offered else _WHOLE) if n not in offered]


def _wanted(name: str, offered: Collection[str]) -> list[str]:
    if lacking := _lacking(offered):
        gguf = any(file.endswith(".gguf") for file in offered)
        hint = " GGUF files cannot be trained; name the model that they were made from." * gguf
        raise InvalidInput(f"{name} is no base model: it lacks {', '.join(lacking)}.{hint}")
    return [file for file in (*_NEEDED, *_OPTIONAL) if file in offered]


def _read(file: Path) -> dict[str, dict[str, str]]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InvalidInput(f"{file} cannot be read as a JSON object.") from None
