"""What recall returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from lyra.clock import from_seconds
from lyra.store.index.items import Item


@dataclass(frozen=True)
class Citation:
    title: str | None  # of the chat or document
    place: str | None  # a document's page, chapter or heading


@dataclass(frozen=True)
class Memory:
    item: Item
    score: float
    why: Mapping[str, float]  # each signal's share of the score
    relevant: bool = True  # worth a place in a prompt
    outdated: tuple[str, ...] = ()  # its words that are true no longer
    muted: bool = False  # "don't bring this up"
    citation: Citation | None = None  # if it was imported
    unconfirmed: bool = False  # it states a fact that only imports have said

    def shown(self, tz: tzinfo) -> dict[str, Any]:
        """The public shape of a hit."""
        item = self.item
        return {
            "id": item.ref,
            "kind": item.kind,
            "text": item.text,
            "score": round(self.score, 4),
            "at": from_seconds(item.at, tz),
            "session_id": item.session_id,
            "position": item.position,
            "role": item.role,
            "name": item.name,
            "title": self.citation and self.citation.title,
            "place": self.citation and self.citation.place,
            "outdated": bool(self.outdated),
            "muted": self.muted,
            "why": {signal: round(share, 4) for signal, share in self.why.items()},
        }


@dataclass(frozen=True)
class Recalled:
    memories: list[Memory]
    degraded: str | None = None
