"""Rewriting `$LYRA_HOME/.env`. Lines that are not changed stay as they are."""

import io
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dotenv.parser import parse_stream

from lyra.errors import ConfigError, InvalidInput
from lyra.settings.variables import MAX_ENV_FILE_BYTES, parse_env

LOCK_SECONDS = 10
Changes = Mapping[str, str | None]  # None removes a variable
Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size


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
