"""Seeded talk that does not repeat itself: remarks, questions, and things for code to act on."""

import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache

from benchmarks.speed import filler
from tests.support.environment import MODEL_CACHE

_OTHERS = (
    "What did I tell you about the {thing}?",
    "When did I last mention my {thing} and the {word}?",
    "Any advice on a {thing}, given the {word}?",
    "Thanks, that helps with the {word}.",
    "My friend {name} has a {word} {thing}.",
)
_ACTS = (
    "Remind me in {days} days to check the {word} {thing}.",
    "I need to sort out the {word} {thing} next week.",
    "My cousin {name} lives in {place}.",
)


@cache
def stock() -> tuple[list[str], list[str]]:
    """Words, and sentences made of them."""
    words = filler.vocabulary(MODEL_CACHE)
    return words, filler.stock(words)


def _sentence(rng: random.Random, topic: int, role: str) -> str:
    first = (topic * 2 + filler.ROLES.index(role)) * filler.EACH
    return stock()[1][first + rng.randrange(filler.EACH)]


def messages(seed: object) -> Iterator[str]:
    """One session's, without end. A third tell something, 3% ask for an act, and the rest ask."""
    rng = random.Random(str(seed))
    topic = rng.randrange(len(filler.TOPICS))
    while True:
        if (kind := rng.random()) < 0.67:
            word, name, place = rng.sample(stock()[0], 3)
            yield rng.choice(_ACTS if kind < 0.03 else _OTHERS).format(
                thing=rng.choice(filler.TOPICS[topic]),
                word=word,
                name=name.title(),
                place=place.title(),
                days=rng.randrange(2, 60),
            )
        else:
            aside = rng.randrange(len(filler.TOPICS))
            yield f"{_sentence(rng, topic, 'user')} {_sentence(rng, aside, 'user')}"


def reply_to(message: str) -> str:
    """Always the same for one message, so that a reply in the wrong place can be told."""
    rng = random.Random(message)
    topic = rng.randrange(len(filler.TOPICS))
    return " ".join(_sentence(rng, topic, "assistant") for _ in range(2))


def past_chats(count: int) -> bytes:
    """A file to import, with so many messages from the last year."""
    end, (_, said) = datetime.now(UTC) - timedelta(days=1), stock()
    return "\n".join(
        json.dumps(
            {
                "title": chat.id,
                "at": chat.at.isoformat(),
                "messages": [
                    {"role": role, "content": f"{said[a]} {said[b]}"}
                    for role, a, b in chat.messages
                ],
            }
        )
        for chat in filler.chats(count, end - timedelta(days=365), end)
    ).encode()
