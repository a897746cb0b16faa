"""Memories as dated, attributed quotes."""

from datetime import datetime

from lyra.memory.recall import Memory


def day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


def quote(memory: Memory, now: datetime, *, user: str = "the user", lyra: str = "you") -> str:
    """One line, so that recalled text cannot pass for a new part of the prompt."""
    item = memory.item
    speaker = lyra if item.role == "assistant" else item.name or user
    said = day(datetime.fromtimestamp(item.at, now.tzinfo))
    return " ".join(f'- On {said}, {speaker} said: "{item.text}"'.split())
