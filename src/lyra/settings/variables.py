"""Layers of NAME=value pairs, and their conversion to types."""

import codecs
import io
import math
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from lyra.errors import ConfigError

MAX_ENV_FILE_BYTES = 1_000_000
_QUOTED_PATH = re.compile(r'"[A-Za-z]:\\(?!\\)[^"\n]*"')
_FLAGS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)


class Variables:
    """The first layer that gives a name a value wins. An empty value counts as unset."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._values = _filled(environ)
        self._in_files: set[str] = set()

    def add_file(self, path: Path) -> None:
        self.add_values(parse_env(read_env_text(path), path))

    def add_values(self, in_a_file: Mapping[str, str]) -> None:
        values = _filled(in_a_file)
        self._in_files.update(values)
        self._values |= {name: value for name, value in values.items() if name not in self._values}

    def names(self) -> list[str]:
        """Those of the winning layer come first."""
        return list(self._values)

    def in_a_file(self, name: str) -> bool:
        return name in self._in_files

    def text(self, name: str) -> str | None:
        return self._values.get(name)

    def flag(self, name: str, default: bool) -> bool:
        value = self.text(name)
        if value is None:
            return default
        if value.lower() not in _FLAGS:
            raise ConfigError(f"{name} must be true or false, not {value!r}.")
        return _FLAGS[value.lower()]

    def number(self, name: str, least: float, most: float) -> float | None:
        value = self.text(name)
        if value is None:
            return None
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise ConfigError(f"{name} must be a number from {least} to {most}, not {value!r}.")
        return number

    def whole(self, name: str, least: int, most: int) -> int | None:
        number = self.number(name, least, most)
        return None if number is None else int(number)


def _filled(values: Mapping[str, str]) -> dict[str, str]:
    return {name: value.strip() for name, value in sorted(values.items()) if value.strip()}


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
