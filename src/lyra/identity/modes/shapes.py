"""A mode, and those that Lyra comes with."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

FAMILIES = ("memory", "reminders", "notes", "projects", "ledgers", "calendar", "arithmetic")
TALK, CASH = "talk", "cash"


@dataclass(frozen=True)
class Mode:
    name: str = TALK
    tools: tuple[str, ...] = FAMILIES
    guidance: str = ""
    watch_tilt: bool = True
    id: str = TALK  # what is stored elsewhere, since a name is the user's text

    @property
    def built_in(self) -> bool:
        return self.id in built_in()


@cache
def built_in() -> Mapping[str, Mode]:
    text = files("lyra.identity.modes").joinpath("built_in.toml").read_text(encoding="utf-8")
    return {
        name: Mode(name, tuple(its["tools"]), " ".join(its["guidance"].split()), id=name)
        for name, its in tomllib.loads(text).items()
    }
