"""From the name of a model to a GGUF file on this disk."""

import os
import re
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lyra.errors import ConfigError
from lyra.llm import hub
from lyra.llm.embedded.choice import READY_MADE

QUANTS = ("Q4_K_M", "Q4_K_S", "Q5_K_M", "Q4_0", "Q6_K", "Q8_0")  # in order of preference
# What conversion can write, and about how large that is beside the 16-bit weights.
_CONVERTED_SHARE = {"Q8_0": 0.54, "Q4_0": 0.31}
_RECIPE = ("config.json", "tokenizer.json", "tokenizer_config.json")
_SHARD = re.compile(r"-\d{5}-of-(\d{5})(?=\.(gguf|safetensors)$)")


@dataclass(frozen=True)
class Source:
    model: str  # a path, owner/repository, or owner/repository:QUANT
    cache: Path

    @property
    def label(self) -> str:
        """The name to show, which tells nobody how this disk is laid out."""
        return Path(self.model).name if self._is_path else self.model

    def at_hand(self) -> bool:
        """Whether `obtain` can do without the network."""
        if self._is_path or self._find_converted() or self._find_ready_made():
            return True
        names = hub.cached_files(self._repo, self.cache)
        return bool(pick_gguf(names, self._quant) or self._weights(names))

    def obtain(
        self,
        stop: threading.Event | None = None,
        on_download: hub.Progress = lambda done, total: None,
        on_convert: Callable[[], None] = lambda: None,
    ) -> Path:
        """Download and convert as needed. A total of 0 bytes means that the hub is being asked."""
        stop = stop or threading.Event()
        if self._is_path:
            return self._file()
        if found := self._find_converted() or self._find_ready_made():
            return found
        if self.at_hand():
            sizes = dict.fromkeys(hub.cached_files(self._repo, self.cache), 0)
        else:
            on_download(0, 0)
            if found := self._fetch_ready_made(stop, on_download):
                return found
            sizes = hub.list_files(self._repo)
        if names := pick_gguf(sizes, self._quant):
            return self._fetch(self._repo, names, sizes, stop, on_download)[0]
        if not self._weights(sizes):
            raise ConfigError(self._nothing_usable(sizes))
        return self._fetch_and_convert(sizes, stop, on_download, on_convert)

    def _find_ready_made(self) -> Path | None:
        repo = READY_MADE.get(self._repo)
        if repo and (names := pick_gguf(hub.cached_files(repo, self.cache), self._quant)):
            return hub.cached(repo, names[0], self.cache)
        return None

    def _fetch_ready_made(self, stop: threading.Event, report: hub.Progress) -> Path | None:
        """None if the hub does not give it. A download that breaks off is no reason to convert."""
        if not (repo := READY_MADE.get(self._repo)):
            return None
        try:
            sizes = hub.list_files(repo)
        except hub.HubError:
            return None
        if names := pick_gguf(sizes, self._quant):
            with suppress(hub.NotOnHub, hub.Withheld):
                return self._fetch(repo, names, sizes, stop, report)[0]
        return None

    def _fetch(
        self,
        repo: str,
        names: list[str],
        sizes: Mapping[str, int],
        stop: threading.Event,
        report: hub.Progress = lambda done, total: None,
    ) -> list[Path]:
        paths, before, total = [], 0, sum(sizes[name] for name in names)

        def progress(done: int, _: int) -> None:
            report(before + done, total)

        for name in names:
            paths.append(hub.fetch(repo, name, self.cache, on_progress=progress, stop=stop))
            before += sizes[name]
        return paths

    def _fetch_and_convert(
        self,
        sizes: Mapping[str, int],
        stop: threading.Event,
        on_download: hub.Progress,
        on_convert: Callable[[], None],
    ) -> Path:
        from lyra.llm.embedded.convert import convert, read_recipe

        small = [name for name in (*_RECIPE, "chat_template.jinja") if name in sizes]
        files = self._fetch(self._repo, small, sizes, stop)
        recipe = read_recipe(self._repo, dict(zip(small, files, strict=True)))
        quant, names = recipe.family.quant, self._weights(sizes)
        if self._quant not in ("", quant):
            raise ConfigError(f"{self._repo} is converted to {quant}, so leave out :{self._quant}")
        self._require_space({name: sizes[name] for name in names}, quant)
        weights = self._fetch(self._repo, names, sizes, stop, on_download)
        on_convert()
        target = self._converted(quant)
        with hub.locked(target, stop):
            if not target.is_file():
                convert(recipe, weights, target, stop)
            for path in weights:
                # The user's own Hugging Face cache is not Lyra's to tidy.
                if path.is_relative_to(hub.folder(self._repo, self.cache)):
                    path.unlink(missing_ok=True)
        return target

    def _require_space(self, weights: Mapping[str, int], quant: str) -> None:
        """For the weights and the converted file together, before gigabytes are spent on them."""
        missing = sum(
            n for name, n in weights.items() if not hub.cached(self._repo, name, self.cache)
        )
        begun = sum(p.stat().st_size for p in hub.folder(self._repo, self.cache).glob("*.part"))
        converted = int(sum(weights.values()) * _CONVERTED_SHARE[quant])
        self.cache.mkdir(parents=True, exist_ok=True)
        hub.require_space(self.cache, missing - begun + converted, self._repo)

    @property
    def _repo(self) -> str:
        return self.model.partition(":")[0]

    @property
    def _quant(self) -> str:
        return self.model.partition(":")[2].upper()

    @property
    def _is_path(self) -> bool:
        return (
            not hub.is_repo(self._repo)
            or self._repo.lower().endswith(".gguf")
            or Path(self.model).is_file()
        )

    def _converted(self, quant: str) -> Path:
        return self.cache / "converted" / f"{self._repo.replace('/', '--')}-{quant.lower()}.gguf"

    def _find_converted(self) -> Path | None:
        paths = (self._converted(quant) for quant in _CONVERTED_SHARE if self._quant in ("", quant))
        return next((path for path in paths if path.is_file()), None)

    def _weights(self, names: Collection[str]) -> list[str]:
        if self._quant not in ("", *_CONVERTED_SHARE) or not all(name in names for name in _RECIPE):
            return []
        return _whole(names).get("model.safetensors", [])

    def _file(self) -> Path:
        path = Path(os.path.expanduser(self.model))  # noqa: PTH111  (Path's own raises for ~nobody)
        if not path.is_file():
            raise ConfigError(
                f"LYRA_EMBEDDED_MODEL ({self.model}) is neither a file nor a hub name "
                "such as owner/model"
            )
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise ConfigError(f"LYRA_EMBEDDED_MODEL ({self.model}) is not a GGUF file")
        return path.absolute()

    def _nothing_usable(self, names: Collection[str]) -> str:
        if offered := sorted(_ggufs(names)):
            return (
                f"{self._repo} has no {self._quant or QUANTS[0]} file; end the name with :QUANT "
                f"for one of {', '.join(offered[:12])}"
            )
        if self._quant:
            return f"{self._repo} has no GGUF files, so leave out :{self._quant}"
        return f"{self._repo} holds neither a GGUF file nor safetensors with a tokenizer"


def pick_gguf(names: Collection[str], quant: str = "") -> list[str]:
    """The file of that quantisation, or all of its shards. Empty if there is none."""
    models = _ggufs(names)
    for wanted in (quant,) if quant else QUANTS:
        ending = re.compile(rf"(^|[-._/]){re.escape(wanted)}\.gguf$", re.IGNORECASE)
        if matches := [name for name in models if ending.search(name)]:
            return models[min(matches, key=lambda name: (len(name), name))]
    return next(iter(models.values())) if len(models) == 1 and not quant else []


def _ggufs(names: Collection[str]) -> dict[str, list[str]]:
    # An mmproj file is a model's eyes, not a model.
    return _whole([n for n in names if n.endswith(".gguf") and "mmproj" not in n.lower()])


def _whole(names: Collection[str]) -> dict[str, list[str]]:
    """Shards grouped under their common name, leaving out sets that lack one."""
    groups: dict[str, list[str]] = {}
    for name in sorted(names):
        groups.setdefault(_SHARD.sub("", name), []).append(name)
    return {
        whole: [whole] if whole in shards else shards
        for whole, shards in groups.items()
        if whole in shards or ((mark := _SHARD.search(shards[0])) and int(mark[1]) == len(shards))
    }
