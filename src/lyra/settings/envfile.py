"""Reading env files, and rewriting one. Lines that are not changed stay as they are."""

import codecs
import io
import os
import re
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dotenv.parser import parse_stream

from lyra.errors import ConfigError, InvalidInput

LOCK_SECONDS = 10
MAX_ENV_FILE_BYTES = 1_000_000
_QUOTED_PATH = re.compile(r'"[A-Za-z]:\\(?!\\)[^"\n]*"')
Changes = Mapping[str, str | None]  # None removes a variable
Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size


def read_if_there(path: Path) -> str:
    """For the file in the data folder, which need not exist."""
    try:
        is_file = stat.S_ISREG(path.stat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise ConfigError(
            f"Cannot look for {path}: {error.strerror}. Set LYRA_HOME to a folder that you can use."
        ) from None
    return read_env_text(path) if is_file else ""


def read_env_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_ENV_FILE_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"Cannot read the env file {path}: {error.strerror}.") from None
    if len(raw) > MAX_ENV_FILE_BYTES:
        raise ConfigError(f"{path} is over {MAX_ENV_FILE_BYTES:,} bytes; is it an env file?")

    # Ctrl-Z ends files from some DOS tools.
    return re.sub(r"\r\n?", "\n", _decode(raw)).rstrip("\x1a")


def parse_env(text: str, path: Path) -> dict[str, str]:
    # "Copy as path" quotes a Windows path, whose backslashes would be read as escapes.
    text = _QUOTED_PATH.sub(lambda path: path[0].replace("\\", "\\\\"), text)
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            source = binding.original.string
            line = binding.original.line + source[: -len(source.lstrip())].count("\n")
            # The line itself is not quoted: it may hold a key.
            raise ConfigError(f"{path}, line {line}: expected NAME=value, with quotes closed.")
        if binding.key and binding.value is not None:
            values[binding.key] = binding.value
    return values


def _decode(raw: bytes) -> str:
    """Text as editors and shells save it; PowerShell's `>` writes UTF-16."""
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return raw.decode("utf-32", errors="replace")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if b"\0" in raw[:2]:
        return raw.decode("utf-16-le" if raw[0] else "utf-16-be", errors="replace")
    try:
        return raw.decode("utf-8").replace("\ufeff", "")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


def changed(text: str, changes: Changes, path: Path) -> str:
    before = parse_env(text, path)
    changes = {name: value for name, value in changes.items() if before.get(name) != value}
    lines = {name: _line(name, value) for name, value in changes.items() if value}
    result = ""
    for binding in parse_stream(io.StringIO(text)):
        source = binding.original.string
        if binding.key in changes:  # the blank lines above it are part of it
            source = source.removesuffix(source.lstrip()) + lines.pop(binding.key, "")
        result += source
    if lines and result and not result.endswith("\n"):
        result += "\n"
    result += "".join(lines.values())
    if len(result.encode()) > MAX_ENV_FILE_BYTES:
        raise InvalidInput(f"{path} would be over {MAX_ENV_FILE_BYTES:,} bytes.")
    if parse_env(result, path) != {n: v for n, v in {**before, **changes}.items() if v is not None}:
        raise InvalidInput(f"This cannot be kept in {path} exactly as it was given.")
    return result


def _line(name: str, value: str) -> str:
    if not value.isprintable() or value.endswith("\\"):
        raise InvalidInput(f"{name} cannot hold a line break or control character, or end in \\.")
    escaped = value.replace("\\", "\\\\").replace("'", "\\'")
    return f"{name}='{escaped}'\n"  # in single quotes, Compose expands no $NAME either


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the only one who reads, changes and writes it."""
    from filelock import FileLock

    try:
        with FileLock(path.with_name(f"{path.name}.lock"), timeout=LOCK_SECONDS):
            yield
    except OSError as error:
        raise ConfigError(f"Cannot write {path}: {error.strerror or 'it is in use'}.") from None


def write(path: Path, text: str) -> None:
    """Whole or not at all, and for its owner's eyes only."""
    path = path.resolve()  # a link stays a link
    handle, part = tempfile.mkstemp(prefix=f"{path.name}.", dir=path.parent)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        Path(part).replace(path)
    finally:
        Path(part).unlink(missing_ok=True)
