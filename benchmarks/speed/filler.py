"""Seeded everyday chat, as much as is wanted, from a fixed stock of sentences.

A message is two sentences of the stock, so its vectors can be made from theirs.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from pathlib import Path

from lyra.llm import hub
from lyra.llm.embedders import minilm

TOPICS = [
    things.split(", ")
    for things in json.loads(Path(__file__).with_name("topics.json").read_bytes()).values()
]
EACH = 280  # sentences for each topic and role
ROLES = ("user", "assistant")
SESSION = 20  # messages
_FRAMES = {
    "user": (
        "I {did} the {thing} {when}, all because of the {word} {word}.",
        "My {who} {did} a {word} {thing} near the {word} {when}.",
        "I {feel} my {thing}, especially the {word} and the {word}.",
        "We {did} our {thing} {when} and it was {how}, like a {word} {word}.",
        "The {thing} was so {how} that I forgot about the {word} {word}.",
        "I'm thinking of a new {thing} with my {who}, maybe something {word} or {word}.",
        "My favorite {thing} is the {word} one from the {word} {word}.",
        "Do you think a {word} {thing} would go with the {word}?",
        "It's been {number} years since the {thing}, and I still {feel} that {word} {word}.",
        "Honestly the {word} makes my {thing} feel {how}, and so does the {word}.",
        "I {did} a {thing} and a {thing} {when} for the {word} {word}.",
        "I want to try a {word} {thing} next month, if the {word} works out.",
    ),
    "assistant": (
        "That {thing} sounds {how}, what with the {word} and the {word}.",
        "How did your {who} like the {word} {thing} and its {word}?",
        "You could try a {word} {thing}, or start with the {word} {word}.",
        "A {thing} can be {how} when the {word} meets the {word}.",
        "What made you pick the {word} {thing} over the {word}?",
        "I'm glad you {did} the {thing}, since a {word} {word} takes time.",
        "Many people {feel} a {thing} for its {word} and {word}.",
        "It may help to give the {thing} {number} days and then look at the {word} {word}.",
    ),
}
_SLOTS = {
    "did": "started, finished, found, planned, visited, bought, missed, enjoyed, joined, made, "
    "changed, shared, lost, won, tried, saw, organized, took, got, chose",
    "feel": "love, like, hate, miss, enjoy, need, prefer, appreciate, worry about, care about",
    "how": "great, amazing, hard, fun, relaxing, stressful, beautiful, special, tough, inspiring",
    "who": "friend, partner, mother, father, son, daughter, husband, wife, colleague, family",
    "when": "yesterday, last week, today, on Friday, last summer, recently, this morning, "
    "last year, two days ago, again, at last, in the end",
    "number": "two, three, four, five, ten",
}


@dataclass(frozen=True)
class Chat:
    id: str
    at: datetime
    messages: list[tuple[str, int, int]]  # a role, and two rows of the stock


def vocabulary(cache: Path) -> list[str]:
    """The embedder's whole words, commonest first."""
    tokenizer = hub.fetch(minilm.REPO, "tokenizer.json", cache)
    tokens = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    words = [t for t in sorted(tokens, key=tokens.get) if t.isascii() and t.isalpha()]
    return [word for word in words if len(word) > 3][100:]


def stock(vocabulary: list[str]) -> list[str]:
    """Ordered by topic, then role. The nth word of `vocabulary` has weight 1 / (n + 200)."""
    rng = random.Random(1)
    weights = list(accumulate(1 / (rank + 200) for rank in range(len(vocabulary))))
    slots = {name: options.split(", ") for name, options in _SLOTS.items()}

    class Blanks(dict):
        def __getitem__(self, name: str) -> str:
            if name == "word":
                return rng.choices(vocabulary, cum_weights=weights)[0]
            return rng.choice(super().__getitem__(name))

    return [
        rng.choice(_FRAMES[role]).format_map(Blanks(slots, thing=things))
        for things in TOPICS
        for role in ROLES
        for _ in range(EACH)
    ]


def chats(messages: int, first: datetime, last: datetime) -> Iterator[Chat]:
    """Oldest first, evenly spread. A session keeps to one topic, with asides."""
    rng = random.Random(2)
    count = messages // SESSION

    def sentence(topic: int, turn: int) -> int:
        return (topic * 2 + turn % 2) * EACH + rng.randrange(EACH)

    for number in range(count):
        topic, said = rng.randrange(len(TOPICS)), []
        for turn in range(SESSION):
            aside = rng.randrange(len(TOPICS)) if rng.random() < 0.3 else topic
            said.append((ROLES[turn % 2], sentence(topic, turn), sentence(aside, turn)))
        yield Chat(f"filler {number}", first + (last - first) * (number / count), said)
