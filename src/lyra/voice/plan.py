"""What a training run is asked to do, checked before PyTorch is loaded."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from lyra.errors import ConfigError, InvalidInput
from lyra.llm.embedded.choice import STARTER
from lyra.voice.shapes import Example

FEWEST = 20
HELD_OUT = 0.1
MOST_HELD_OUT = 200


@dataclass(frozen=True)
class Plan:
    base: str = STARTER  # a hub name, or a folder
    epochs: int = 2
    steps: int | None = None  # in place of epochs
    batch: int = 4
    rate: float = 3e-4
    rank: int = 16
    longest: int = 1024  # tokens of an example
    checkpoint_every: int = 20
    probes: int = 24
    seed: int = 0


def require_extra() -> None:
    if missing := [name for name in ("torch", "transformers", "peft") if not find_spec(name)]:
        raise ConfigError(
            f"Training needs Lyra's `voice` extra; this install lacks {', '.join(missing)}. "
            'In a clone of Lyra, run `make voice`, or: pip install ".[voice]"'
        )


def split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """(to learn from, held out). Later prompts of a chat hold its earlier replies, so a chat
    is held out whole."""
    if len(examples) < FEWEST:
        raise InvalidInput(
            f"Training needs {FEWEST} replies, and there are {len(examples)}. "
            "Give more replies a thumb up, or train with the starter set."
        )
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.group, []).append(example)
    wanted = min(round(len(examples) * HELD_OUT), MOST_HELD_OUT)
    learn: list[Example] = []
    held: list[Example] = []
    for name in sorted(groups, key=lambda name: hashlib.sha256(name.encode()).digest()):
        fits = len(held) < wanted and len(held) + len(groups[name]) <= 2 * wanted
        (held if fits else learn).extend(groups[name])
    if not held:  # a few long chats: the end of one is in no other prompt
        learn, held = learn[:-wanted], learn[-wanted:]
    return learn, held
