"""Zip archives. Their members are read in place, and nothing is written under a member's name."""

import io
import re
import shutil
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lyra.clock import from_seconds
from lyra.errors import InvalidInput
from lyra.library.shapes import File, Skipped

MAX_DEPTH = 4
MAX_ENTRIES = 200_000
MAX_DIRECTORY_BYTES = 40_000_000
MAX_BYTES = 200 * 10**9
# Chats shrink to about a tenth, and one byte repeated to a thousandth.
MAX_RATIO, HARMLESS_BYTES = 400, 50_000_000

DAMAGED = "the archive is damaged or cut off"
ENCRYPTED = "it is encrypted; unpack it with its password first"
BOMB = "the archive unpacks to far more than real files do (a zip bomb)"
OVERLAP = "the archive's entries overlap (a zip bomb)"
FALSE_SIZE = "it is damaged, or larger than its archive declares"
CLIMBS = "a path in the archive climbs out of it"
TOO_MANY = f"the archive has too many entries (the limit is {MAX_ENTRIES:,})"
TOO_DEEP = f"archives are nested more than {MAX_DEPTH} deep"
METHOD = "it is compressed in an unusual way; unpack it first"

_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_DOCUMENT_MARKS = {"META-INF/container.xml", "[Content_Types].xml", "word/document.xml", "mimetype"}
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, struct.error)
_HEADER_BYTES = 30


class Refused(InvalidInput):
    """An archive made to do harm. The one around it is refused with it."""


class Allowance:
    """What one archive may hold, with all those inside it."""

    def __init__(self, size: int) -> None:
        self._bytes = min(MAX_BYTES, max(HARMLESS_BYTES, size * MAX_RATIO))
        self._entries = MAX_ENTRIES

    def spend(self, entries: list[ZipInfo]) -> None:
        self._bytes -= sum(entry.file_size for entry in entries)
        self._entries -= len(entries)
        if self._entries < 0:
            raise Refused(TOO_MANY)
        if self._bytes < 0:
            raise Refused(BOMB)


class Archives:
    """Keeps the last few open, since a folder may hold more zips than a process has handles."""

    def __init__(self) -> None:
        self._open: dict[File, tuple[ZipFile, ExitStack]] = {}

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1][1].close()

    def members(self, file: File, allowance: Allowance) -> list[File | Skipped] | None:
        """Sorted by name. None for a zip that is a document."""
        entries = self._zip(file).infolist()
        if any(entry.filename in _DOCUMENT_MARKS for entry in entries):
            return None
        allowance.spend(entries)
        _check(entries)
        entries = sorted((e for e in entries if not _name(e).endswith("/")), key=_name)
        if entries and all(map(_encrypted, entries)):
            raise InvalidInput(ENCRYPTED)
        return [self._member(file, entry) for entry in entries]

    def _member(self, archive: File, entry: ZipInfo) -> File | Skipped:
        source = f"{archive.source}/{_name(entry)}"
        if _encrypted(entry):
            return Skipped(source, ENCRYPTED)
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            return Skipped(source, METHOD)  # zipfile would unpack bzip2 and LZMA without a bound
        if entry.external_attr >> 28 == 0o12:
            return Skipped(source, "it is a link")
        modified, opener = _modified(entry) or archive.modified, partial(self._read, archive, entry)
        return File(source, archive.folder, modified, entry.file_size, opener)

    @contextmanager
    def _read(self, archive: File, entry: ZipInfo) -> Iterator[IO[bytes]]:
        with _named(DAMAGED):
            packed = self._zip(archive).open(entry)
        with packed, _Member(_Unpacking(packed)) as stream:
            yield stream

    def _zip(self, file: File) -> ZipFile:
        self._open[file] = self._open.pop(file) if file in self._open else _opened(file)
        if len(self._open) > 2 * MAX_DEPTH:
            self._open.pop(next(iter(self._open)))[1].close()
        return self._open[file][0]


def is_zip(file: File) -> bool:
    name = file.source.lower()
    if name.endswith((".docx", ".epub")):  # their readers say what is wrong with a broken one
        return False
    try:
        with file.open() as stream:
            return stream.read(4) in (b"PK\3\4", b"PK\5\6") or name.endswith(".zip")
    except (InvalidInput, OSError):  # reported when the file is read
        return False


def _opened(file: File) -> tuple[ZipFile, ExitStack]:
    with ExitStack() as stack, _named(DAMAGED):
        stream = stack.enter_context(file.open())
        if isinstance(stream, _Member):  # each step back in a member would unpack it again
            copy = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        return stack.enter_context(ZipFile(_Bounded(stream))), stack.pop_all()


def _check(entries: list[ZipInfo]) -> None:
    for entry in entries:
        if _OUTSIDE.search(_name(entry)) and _name(entry) != "/":
            raise Refused(CLIMBS)
        if entry.file_size > max(HARMLESS_BYTES, entry.compress_size * MAX_RATIO):
            raise Refused(BOMB)
    for one, following in pairwise(sorted(entries, key=lambda entry: entry.header_offset)):
        if one.header_offset + _HEADER_BYTES + one.compress_size > following.header_offset:
            raise Refused(OVERLAP)


def _name(entry: ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 and does not say so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./") or "/"


def _encrypted(entry: ZipInfo) -> bool:
    return bool(entry.flag_bits & 1)


def _modified(entry: ZipInfo) -> datetime | None:
    """The Unix time where the zip has one. Its plain date has no zone, and is read as local."""
    extra = entry.extra
    while len(extra) >= 9:
        kind, size, flags, seconds = struct.unpack_from("<HHBI", extra)
        if kind == 0x5455 and flags & 1:
            return from_seconds(seconds)
        extra = extra[4 + size :]
    if entry.date_time[0] > 1980:  # the year that stands for "unknown"
        with suppress(ValueError):
            return datetime(*entry.date_time).astimezone(UTC)
    return None


@contextmanager
def _named(reason: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput:
        raise
    except _DAMAGE as error:
        raise InvalidInput(reason) from error


class _Bounded:
    """zipfile takes in the whole list of entries with one read, before they can be counted."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise Refused(TOO_MANY)
        return self._stream.read(size)


class _Member(io.BufferedReader):
    """The stream of a file inside an archive."""


class _Unpacking(io.RawIOBase):
    """Unpacks a little at a time, so that a false size is noticed before it fills the memory."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed = packed

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._packed.tell()

    def seek(self, offset: int, whence: int = 0, /) -> int:
        with _named(FALSE_SIZE):
            return self._packed.seek(offset, whence)

    def readinto(self, buffer: Any, /) -> int:
        with _named(FALSE_SIZE):
            data = self._packed.read(min(len(buffer), 1 << 20))
        buffer[: len(data)] = data
        return len(data)
