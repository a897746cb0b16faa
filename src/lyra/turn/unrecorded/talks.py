"""The history of chats that are off the record. It is only ever in memory."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from lyra.memory.journal import Entry
from lyra.turn.opening import HISTORY
from lyra.turn.request import Said
from lyra.turn.stale import Sources

MOST_SESSIONS = 100
MOST_CHARS = 200_000  # of one session's history
Exchange = tuple[str, str]


@dataclass(frozen=True, kw_only=True)
class Held(Entry):
    cloud: bool = False  # a reply that used one
    sources: Sources = ()  # what a reply drew on


class Talks(Protocol):
    """Blocking. The workers of one `lyra serve` share their parent's."""

    def get(self, account_id: int, session_id: str) -> list[Held]: ...

    def add(self, account_id: int, session_id: str, new: Sequence[Held]) -> None: ...

    def cut(self, account_id: int, session_id: str, length: int) -> None: ...

    def sharing(self, account_id: int, sent: set[Exchange]) -> list[tuple[str, set[Exchange]]]:
        """The sessions that hold any of these, latest first, and which."""


class OwnTalks:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._talks: OrderedDict[tuple[int, str], list[Held]] = OrderedDict()

    def get(self, account_id: int, session_id: str) -> list[Held]:
        with self._lock:
            return [*self._talks.get((account_id, session_id), [])]

    def add(self, account_id: int, session_id: str, new: Sequence[Held]) -> None:
        with self._lock:
            talk = [*self._talks.pop((account_id, session_id), []), *new][-HISTORY:]
            while len(talk) > len(new) and sum(len(e.content) for e in talk) > MOST_CHARS:
                del talk[0]
            self._talks[account_id, session_id] = talk
            if len(self._talks) > MOST_SESSIONS:
                self._talks.popitem(last=False)

    def cut(self, account_id: int, session_id: str, length: int) -> None:
        with self._lock:
            del self._talks.get((account_id, session_id), [])[length:]

    def sharing(self, account_id: int, sent: set[Exchange]) -> list[tuple[str, set[Exchange]]]:
        with self._lock:
            return [
                (session_id, shared)
                for (owner, session_id), talk in reversed(self._talks.items())
                if owner == account_id and (shared := sent & exchanges(talk))
            ]


def exchanges(talk: Sequence[Said | Entry]) -> set[Exchange]:
    return {
        (asked.content.strip(), reply.content.strip())
        for asked, reply in pairwise(talk)
        if (asked.role, reply.role) == ("user", "assistant")
    }
