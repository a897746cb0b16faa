"""Memories as dated, attributed quotes."""

from datetime import datetime

from lyra.language.clean import one_line
from lyra.memory.facts import Fact
from lyra.memory.recall import Memory


def day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


def quote(memory: Memory, now: datetime, *, user: str = "the user", lyra: str = "you") -> str:
    """One line, so that recalled text cannot pass for a new part of the prompt."""
    item = memory.item
    speaker = lyra if item.role == "assistant" else item.name or user
    said = day(datetime.fromtimestamp(item.at, now.tzinfo))
    line = f'- On {said}, {speaker} said: "{item.text}"'
    if item.kind == "note":
        line = f'- A note, last changed on {said}: "{item.text}"'
    if memory.outdated:
        stale = "; ".join(memory.outdated)
        whole = len(stale) > 0.7 * len(item.text)
        line += " (no longer true)" if whole else f' (no longer true: "{stale}")'
    return " ".join(line.split())


def fact_line(fact: Fact) -> str:
    speaker = f"{fact.speaker}: " if fact.speaker else ""
    return " ".join(f'- {speaker}"{one_line(fact.text, 300)}"'.split())
