"""Words made by code, with where they come from, which privacy and forgetting must follow."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, Self

from lyra.hearing import Outcome


class Sourced(Protocol):
    @property
    def message_id(self) -> str | None: ...

    @property
    def local_only(self) -> bool: ...


@dataclass(frozen=True)
class Saying:
    text: str
    sources: tuple[str, ...] = ()  # ids of messages and notes
    local_only: bool = False

    @classmethod
    def of(cls, text: str, *things: Sourced) -> Self:
        sources = dict.fromkeys(thing.message_id for thing in things if thing.message_id)
        return cls(text, tuple(filter(None, sources)), any(thing.local_only for thing in things))

    @classmethod
    def joined(cls, sayings: Iterable[Self]) -> Self | None:
        if not (every := list(sayings)):
            return None
        sources = dict.fromkeys(source for saying in every for source in saying.sources)
        text = "\n\n".join(saying.text for saying in every if saying.text)
        return cls(text, tuple(sources), any(saying.local_only for saying in every))

    def as_reply(self) -> Outcome:
        return Outcome(self.text, local_only=self.local_only, sources=self.sources)

    def as_aside(self) -> Outcome:
        return Outcome(aside=self.text or None, local_only=self.local_only, sources=self.sources)
