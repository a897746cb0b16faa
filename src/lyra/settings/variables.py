"""Layers of NAME=value pairs, and their conversion to types."""

import math
from collections.abc import Mapping
from pathlib import Path

from lyra.errors import ConfigError
from lyra.settings.envfile import parse_env, read_env_text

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
