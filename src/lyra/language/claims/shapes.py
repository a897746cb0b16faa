"""What reading a message for facts gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import date
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

# Unit vectors of the built-in embedder, one row a text.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]
# "updates" only hints at news ("now", "new"); "changes" says that something took another's place.
Stance = Literal["tells", "adds", "updates", "changes", "corrects"]
EntityKind = Literal["person", "animal", "place", "organisation", "project", "thing"]


class Link(NamedTuple):
    """An edge of the graph, such as ("Ida", "lives_in", "Oslo", "place")."""

    source: str  # a name, a role such as "sister", or empty for the speaker
    relation: str  # "alias" gives the source another name
    target: str
    kind: EntityKind  # of the target


@dataclass(frozen=True)
class Claim:
    """Something lasting that a speaker said. It is stored as JSON, so new fields need defaults."""

    text: str  # stands alone, in the speaker's words, without the value that it replaces
    quote: str  # exactly as the message has it
    subject: str = ""  # whom it is about: a name, a role, or empty for the speaker
    critical: bool = False  # advice that ignored it could do harm
    since: date | None = None  # when it became true, if that was said
    ends: bool = False  # it only says that something is over, and is no fact by itself
    links: tuple[Link, ...] = ()
    keys: tuple[str, ...] = ()  # claims that may bear on each other share one
    slot: str = ""  # what it gives the one value of, such as "home"
    stance: Stance = "tells"
    drops: tuple[str, ...] = ()  # terms of the value that it says is wrong or over
    slight: bool = False  # worth keeping only in the place of another
    sense: str = ""  # its embedding, packed

    @property
    def stands(self) -> bool:
        """Whether it is a fact even if it changes none."""
        return not (self.ends or self.slight)

    def dump(self) -> dict[str, Any]:
        return asdict(self) | {"since": self.since and self.since.isoformat()}

    @classmethod
    def load(cls, stored: Mapping[str, Any]) -> Self:
        known = {f.name: stored[f.name] for f in fields(cls) if f.name in stored}
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in known.items()
        }
        values["since"] = values.get("since") and date.fromisoformat(values["since"])
        values["links"] = tuple(Link(*link) for link in values.get("links", ()))
        return cls(**values)


class Verdict(NamedTuple):
    """What a claim does to the one at `which` among those known."""

    outcome: Literal["new", "same", "replaces", "ends"]
    which: int = -1
