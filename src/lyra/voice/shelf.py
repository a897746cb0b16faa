"""Trained voices on disk: `$LYRA_HOME/voices/<account id>/<name>/`."""

import json
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from lyra.errors import Conflict, InvalidInput, NotFound, StoreError

ADAPTER = "adapter"
RECORD = "voice.json"
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_UNFINISHED = ".unfinished"


@dataclass(frozen=True)
class Seen:
    """The ids of what was in a trained prompt or reply. Never the text."""

    turns: frozenset[str] = frozenset()
    messages: frozenset[str] = frozenset()
    memories: frozenset[str] = frozenset()  # the `ref` of each recalled item
    facts: frozenset[str] = frozenset()

    @classmethod
    def union(cls, many: Collection["Seen"]) -> "Seen":
        kinds = vars(cls())
        return cls(*(frozenset().union(*(getattr(one, k) for one in many)) for k in kinds))

    @property
    def ids(self) -> frozenset[str]:
        return self.turns | self.messages | self.memories | self.facts


@dataclass(frozen=True)
class Voice:
    name: str
    folder: Path
    base: str  # a hub name, or an absolute folder
    plan: Mapping[str, Any]
    report: Mapping[str, Any]
    at: datetime
    seen: Seen
    local_only: bool = False  # it has learnt from something that is

    @property
    def adapter(self) -> Path:
        return self.folder / ADAPTER


class Shelf:
    def __init__(self, home: Path, account_id: int) -> None:
        self.root = home / "voices" / str(account_id)

    def folder(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise InvalidInput(
                "A voice's name is 1 to 40 small letters, digits, - and _, "
                "and starts with a letter or a digit."
            )
        return self.root / name

    def names(self) -> list[str]:
        found = (record.parent.name for record in self.root.glob(f"*/{RECORD}"))
        return sorted(filter(_NAME.fullmatch, found))

    def unfinished(self) -> list[str]:
        return sorted(path.stem for path in self.root.glob(f"*{_UNFINISHED}"))

    def all(self) -> list[Voice]:
        """Oldest first, less any whose record is damaged."""
        voices = []
        for name in self.names():
            with suppress(StoreError, NotFound):
                voices.append(self.get(name))
        return sorted(voices, key=lambda voice: voice.at)

    def get(self, name: str) -> Voice:
        folder = self.folder(name)
        try:
            kept = json.loads((folder / RECORD).read_bytes())
            seen = Seen(**{kind: frozenset(ids) for kind, ids in kept["seen"].items()})
            at = datetime.fromisoformat(kept["at"])
            return Voice(name, folder, **kept | {"seen": seen, "at": at})
        except FileNotFoundError:
            raise self._unknown(name) from None
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise StoreError(f"{folder / RECORD} cannot be read. Train that voice again.") from None

    @contextmanager
    def workbench(self, name: str) -> Iterator[Path]:
        """Where a voice is made, so that the last one of its name lasts until it is finished."""
        with self._alone(name):
            bench = self.folder(name).with_suffix(_UNFINISHED)
            bench.mkdir(mode=0o700, exist_ok=True)
            try:
                yield bench
            finally:
                with suppress(OSError):
                    bench.rmdir()  # unless there is a checkpoint in it

    def put(self, voice: Voice) -> Voice:
        """Moves `voice.folder`, which holds the adapter, into the place of its name."""
        kept = {k: v for k, v in vars(voice).items() if k not in ("name", "folder")}
        kept["at"] = voice.at.isoformat()
        kept["seen"] = {kind: sorted(ids) for kind, ids in asdict(voice.seen).items()}
        (voice.folder / RECORD).write_text(json.dumps(kept, indent=1), encoding="utf-8")
        for path in voice.folder.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        if (target := self.folder(voice.name)) != voice.folder:
            _delete(target)
            voice.folder.replace(target)
        return self.get(voice.name)

    def remove(self, name: str) -> None:
        """With its checkpoints."""
        folders = (self.folder(name), self.folder(name).with_suffix(_UNFINISHED))
        if not any(folder.exists() for folder in folders):
            raise self._unknown(name)
        with self._alone(name):
            for folder in folders:
                _delete(folder)

    def clear(self) -> None:
        _delete(self.root)

    @contextmanager
    def _alone(self, name: str) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder(name).with_suffix(".lock"))
        for folder in (self.root.parent, self.root):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise Conflict(f"The voice {name} is being trained just now.") from None
        try:
            yield
        finally:
            lock.release()

    def _unknown(self, name: str) -> NotFound:
        known = ", ".join(self.names())
        hint = f"There are: {known}." if known else "Make one with: lyra voice train"
        return NotFound(f"No voice is called {name}. {hint}")


def _delete(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except OSError as error:  # Windows keeps a voice that is loaded
        raise StoreError(
            f"Cannot delete {error.filename or folder}: {error.strerror or error}. "
            "If Lyra is speaking with this voice, stop her and try again."
        ) from None
