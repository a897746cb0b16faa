"""Seeded filler chat, written as a ChatGPT export."""

import json
import random
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.speed import filler

FIRST, LAST = datetime(2023, 1, 1, tzinfo=UTC), datetime(2026, 1, 1, tzinfo=UTC)
WORDS = 20_000


def talks(messages: int) -> Iterator[tuple[filler.Chat, list[tuple[str, str]]]]:
    """Each chat, with the role and text of its messages."""
    rng = random.Random(3)
    syllables = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
    stock = filler.stock(["".join(rng.choices(syllables, k=3)) for _ in range(WORDS)])
    for chat in filler.chats(messages, FIRST, LAST):
        yield chat, [(role, f"{stock[a]} {stock[b]}") for role, a, b in chat.messages]


def written(folder: Path, messages: int, padding: int = 0) -> Path:
    """`padding` is the bytes of web search results that each reply carries as metadata."""
    path = folder / f"export-{messages}-{padding}" / "conversations.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        rng, partial = random.Random(4), path.with_suffix(".partial")
        with partial.open("w", encoding="utf-8") as out:
            for number, (chat, said) in enumerate(talks(messages)):
                out.write(("," if number else "[") + json.dumps(_chat(rng, chat, said, padding)))
            out.write("]")
        partial.replace(path)
    return path


def _chat(rng: random.Random, chat: filler.Chat, said: list[tuple[str, str]], padding: int) -> dict:
    own, *ids = (str(uuid.UUID(int=rng.getrandbits(128))) for _ in range(len(said) + 2))
    at = chat.at.timestamp()
    mapping = {ids[0]: {"id": ids[0], "message": None, "parent": None, "children": [ids[1]]}}
    for place, (role, text) in enumerate(said, 1):
        hit = {"type": "search_result", "url": "https://example.com/", "snippet": text * 3}
        hits = [hit] * (padding // len(json.dumps(hit)) if role == "assistant" else 0)
        message = {
            "id": ids[place],
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": at + place,
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "weight": 1.0,
            "metadata": {"search_result_groups": [{"entries": hits}]} if hits else {},
            "recipient": "all",
        }
        links = {"parent": ids[place - 1], "children": ids[place + 1 : place + 2]}
        mapping[ids[place]] = {"id": ids[place], "message": message} | links
    times = {"create_time": at, "update_time": at + len(said)}
    return {"id": own, "title": chat.id, **times, "mapping": mapping, "current_node": ids[-1]}
