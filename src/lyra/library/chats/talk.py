"""Gathering the dialogue of one chat, and counting what is not dialogue."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from lyra.library.shapes import Chat, Said

BRANCH = "an edited or regenerated version"
HIDDEN = "hidden in the chat"
MACHINERY = "reasoning or tool use"
EMPTY = "no text"
INSTRUCTIONS = "instructions to the model"
UNREADABLE = "not in a known form"
_SIDES = {"user": "user", "human": "user", "assistant": "assistant"}
_OTHERS = {
    "system": INSTRUCTIONS,
    "developer": INSTRUCTIONS,
    "tool": MACHINERY,
    "function": MACHINERY,
}


class Talk:
    def __init__(self) -> None:
        self.said: list[Said] = []
        self.left_out = Counter[str]()

    def add(self, role: str, content: str, at: datetime | None, name: str = "") -> None:
        role = role.strip().lower()
        if role not in _SIDES:
            self.leave(_OTHERS.get(role, UNREADABLE))
        elif not content or content.isspace():
            self.leave(EMPTY)
        else:
            self.said.append(Said(_SIDES[role], content, at, name or None))

    def leave(self, reason: str, count: int = 1) -> None:
        self.left_out[reason] += count

    def chat(self, key: str | None, title: str, at: datetime | None) -> Chat:
        """Facts are kept by speaker, so a name stays only where it tells people apart."""
        names = {(said.role, said.name) for said in self.said if said.name}
        people = Counter(role for role, _ in names)
        messages = [
            replace(said, name=None) if said.name and people[said.role] == 1 else said
            for said in self.said
        ]
        return Chat(key, title.strip() or None, messages, at, dict(+self.left_out))


def branch(parents: Mapping[str, str], leaf: str) -> list[str]:
    """The ids from the root down to `leaf`. A cycle or a missing parent ends the climb."""
    climbed: dict[str, None] = {}
    while leaf in parents and leaf not in climbed:
        climbed[leaf] = None
        leaf = parents[leaf]
    return [*reversed(climbed)]


def newest_leaf(parents: Mapping[str, str], times: Mapping[str, datetime | None]) -> str:
    """A leaf with no time is as old as its parent. Of equals, the last one listed wins."""

    def age(node: str) -> float:
        at = times.get(node) or times.get(parents[node])
        return at.timestamp() if at else 0

    inner = set(parents.values())
    leaves = [node for node in parents if node not in inner] or [*parents]
    return max(reversed(leaves), key=age, default="")
