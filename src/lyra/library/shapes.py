"""What the readers of files give."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, Any

MAX_PASSAGE_CHARS = 5000


@dataclass(frozen=True)
class File:
    """On disk, or inside an archive."""

    source: str  # in full: /data/chatlogs/poker/export.zip/conversations.json
    folder: str | None  # the first folder below the one that was given
    modified: datetime
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]  # may be called again, and can seek


@dataclass(frozen=True)
class Said:
    role: str  # user or assistant
    content: str
    at: datetime | None = None
    name: str | None = None


@dataclass(frozen=True)
class Chat:
    key: str | None  # the same in every export: "chatgpt-<its id>". None if it has no id
    title: str | None
    messages: Sequence[Said]
    at: datetime | None = None
    left_out: Mapping[str, int] = field(default_factory=dict)  # messages, by the reason


@dataclass(frozen=True)
class Passage:
    text: str  # at most MAX_PASSAGE_CHARS
    place: str | None = None  # "page 12", or a chapter or heading


@dataclass(frozen=True)
class Document:
    title: str
    passages: Sequence[Passage]
    part: str = ""  # tells apart several documents of one file


@dataclass(frozen=True)
class Remembered:
    """A memory from Mem0 or NeoMem."""

    text: str
    at: datetime | None = None
    details: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Skipped:
    what: str  # a title or a file's name
    reason: str  # short, and the same for the same cause, since reasons are counted
    unit: str = "files"  # or chats, or memories


Read = Chat | Document | Remembered | Skipped
