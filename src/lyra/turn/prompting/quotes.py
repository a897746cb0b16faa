"""Memories as dated, attributed quotes."""

from datetime import datetime

from lyra.clock import from_seconds
from lyra.language.text.clean import one_line
from lyra.language.text.terms import terms
from lyra.memory.facts import Fact
from lyra.memory.recall import Memory


def day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


def quote(memory: Memory, now: datetime, *, user: str = "the user", lyra: str = "you") -> str:
    """One line, so that recalled text cannot pass for a new part of the prompt."""
    item = memory.item
    speaker = item.name or user
    if item.role == "assistant":  # in an imported chat, that was someone else
        speaker = item.name or "the assistant" if memory.citation else lyra
    at = from_seconds(item.at, now.tzinfo)
    said = day(at)
    line = f'- On {said}, {speaker} said: "{item.text}"'
    if item.kind == "document":
        line = f'- From {_source(memory, "document")}: "{item.text}"'
    elif memory.citation:
        line = f'- On {said}, in {_source(memory, "chat")}, {speaker} said: "{item.text}"'
    elif item.kind == "note":
        line = f'- A note, last changed on {said}: "{item.text}"'
    if memory.outdated:
        stale = "; ".join(memory.outdated)
        whole = {*terms(item.text)} <= {*terms(stale)}
        line += " (no longer true)" if whole else f' (no longer true: "{stale}")'
    elif memory.unconfirmed:
        line += f" (as of {at.year})"
    return " ".join(line.split())


def _source(memory: Memory, kind: str) -> str:
    cited = memory.citation
    if not cited or not cited.title:
        return f"an imported {kind}"
    place = f" ({one_line(cited.place, 80)})" if cited.place else ""
    return f'the {kind} "{one_line(cited.title, 100)}"{place}'


def fact_line(fact: Fact) -> str:
    speaker = f"{fact.speaker}: " if fact.speaker else ""
    dated = f" (as of {fact.as_of})" if fact.as_of else ""
    return " ".join(f'- {speaker}"{one_line(fact.text, 300)}"{dated}'.split())
