"""Asking a capable model for the facts that code missed, and believing only what it can quote."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.resources import files

from pydantic import BaseModel, ValidationError

from lyra.language.claims import in_earnest
from lyra.language.text.clean import clean, json_in
from lyra.language.text.terms import fold, terms
from lyra.language.text.tokens import shorten
from lyra.llm.gateway import Gateway
from lyra.llm.protocol import BackendError, Limits, Message, Prompt, Sampling
from lyra.memory.facts.shapes import Fact
from lyra.settings import Role

MOST_FACTS = 12
LONGEST = 400  # characters of a fact or its quote
SHOWN = 25  # known facts
MOST_TOKENS = 4000  # of a message
_QUOTES = str.maketrans("’‘“”", "''\"\"")


class _Proposed(BaseModel):
    text: str
    quote: str
    replaces: int | None = None


class _Answer(BaseModel):
    facts: list[_Proposed]


_FIELDS = {
    "text": {"type": "string"},
    "quote": {"type": "string"},
    "replaces": {"type": ["integer", "null"]},
}
_STRICT = {"type": "object", "additionalProperties": False}
_FACT = _STRICT | {"properties": _FIELDS, "required": list(_FIELDS)}
SCHEMA = _STRICT | {
    "properties": {"facts": {"type": "array", "items": _FACT}},
    "required": ["facts"],
}


@dataclass(frozen=True)
class Proposal:
    text: str
    quote: str  # as the message has it
    replaces: str | None  # the id of a known fact


async def propose(
    gateway: Gateway,
    said: str,
    today: date,
    known: Sequence[Fact],
    *,
    local_only: bool = False,
    guidance: str = "",
) -> list[Proposal]:
    """Raises `NoCapableModel` if there is none, and `BackendError` for an outage or bad JSON."""
    rules = files(__package__).joinpath("extraction.md").read_text(encoding="utf-8")
    shown: list[Fact] = []

    def build(limits: Limits) -> Prompt:
        # Also for a local model, or what it wrote from them would lose its mark.
        shown[:] = [fact for fact in known if local_only or not fact.local_only][:SHOWN]
        asked = {
            "date": today.isoformat(),
            "known": {str(n): shorten(fact.text, 40) for n, fact in enumerate(shown, 1)},
            "message": shorten(said, min(limits.context // 3, MOST_TOKENS)),
        }
        messages = (
            Message("system", f"{rules}\n{shorten(guidance, 300)}".strip()),
            Message("user", json.dumps(asked, ensure_ascii=False), local_only=local_only),
        )
        sampling = Sampling(max_tokens=min(limits.context // 3, 4000), temperature=0)
        return Prompt(messages, sampling, schema=SCHEMA)

    reply = await gateway.complete(Role.FACTS, build, capable=True, local_only=local_only)
    try:
        answer = _Answer.model_validate_json(json_in(reply))
    except ValidationError:
        raise BackendError("the model's answer was not the JSON that was asked for") from None
    found = []
    for each in answer.facts[:MOST_FACTS]:
        old = (
            shown[each.replaces - 1] if each.replaces and 0 < each.replaces <= len(shown) else None
        )
        if proposal := believed(each.text, each.quote, said, old.id if old else None):
            found.append(proposal)
    return found


def believed(text: str, quote: str, said: str, replaces: str | None = None) -> Proposal | None:
    """A model's fact, if what the user `said` bears it out."""
    text, words = " ".join(clean(text).split()), _located(quote, said)
    if words and _supported(text, words, said) and in_earnest(said, words):
        return Proposal(text, words, replaces)
    return None


def _located(quote: str, said: str) -> str | None:
    """The message's own words for a quote that may differ in case, spacing and quote marks."""
    words = quote.translate(_QUOTES).strip(' ."').split()
    if not words or len(quote) > LONGEST:
        return None
    pattern = r"\s+".join(map(re.escape, words))
    match = re.search(pattern, said.translate(_QUOTES), re.IGNORECASE)
    return said[match.start() : match.end()] if match else None


def _supported(text: str, quote: str, said: str) -> bool:
    """A true quote can be tied to an invented fact, so its names and numbers must be there too."""
    names = re.findall(r"(?<=\s)(?!I\b|User\b)[A-Z]\w+|\b\d{1,3}\b(?<!-\d\d)", text)
    told = fold(said)
    if len(text) > LONGEST or not all(fold(name) in told for name in names):
        return False
    own = set(terms(re.sub(r"(?i)\buser\b|\d{4}(?:-\d\d){0,2}", "", text)))
    return bool(own & set(terms(quote))) and 2 * len(own & set(terms(said))) >= len(own)
