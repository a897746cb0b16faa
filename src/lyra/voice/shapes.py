"""What a voice is trained on, and judged by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Chat = Sequence[dict[str, str]]  # each has a role and content


@dataclass(frozen=True)
class Example:
    prompt: Chat
    reply: str
    group: str  # those of one group, such as a chat, stay on one side of the held-out split


@dataclass(frozen=True)
class Scene:
    """A moment that never happened, for the mouth to speak in."""

    register: str
    said: str
    draft: str = ""
    memory: str = ""
    reply: str = ""


# Gives the prompt that a trained voice would get in that scene.
Stage = Callable[[Scene], Chat]
