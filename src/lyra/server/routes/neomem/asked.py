"""What a Mem0 client sends, and the scope that it names."""

import json
from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, Field

from lyra.errors import InvalidInput
from lyra.memory.facts import Scope
from lyra.memory.facts.scopes import IDS
from lyra.memory.facts.shapes import MAX_FACT_CHARS
from lyra.server.shapes import Content, Name

MOST_MESSAGES = 1000
LONGEST_ID = 200
LONGEST_METADATA = 64_000  # characters of JSON
Count = Annotated[int, Field(ge=0, le=1000)]


class Ids(BaseModel):
    user_id: str | None = None
    agent_id: str | None = None
    run_id: str | None = None

    def scope(self) -> Scope:
        return scope_of({name: getattr(self, name) for name in IDS})


class Paged(Ids):
    top_k: Count | None = None
    limit: Count | None = Field(None, description="Another name for top_k")
    show_expired: bool | None = None

    def most(self, default: int) -> int:
        return next(n for n in (self.top_k, self.limit, default) if n is not None)


class Listing(Paged):
    cursor: str | None = None


class Search(Paged):
    query: Content
    filters: dict[str, Any] | None = None
    threshold: float | None = Field(None, ge=0, le=1)
    explain: bool | None = None

    def split(self) -> tuple[Scope, dict[str, Any]]:
        """The scope, and the filters that narrow it. An id beside `filters` wins over one in it."""
        rest = dict(self.filters or {})
        ids = {name: getattr(self, name) for name in IDS}
        joined = rest["AND"] if isinstance(rest.get("AND"), list) else []
        for name in IDS:
            if ids[name] or _plain(rest.get(name)) or rest.get(name) in (None, ""):
                inner = rest.pop(name, None)
                ids[name] = ids[name] or inner
            inside = (part.get(name) for part in joined if isinstance(part, dict))
            ids[name] = ids[name] or next(filter(_plain, inside), None)
        return scope_of(ids), rest


class Mem0Message(BaseModel):
    role: Name
    content: Content
    name: Name | None = None


class Addition(Ids):
    messages: list[Mem0Message] = Field(max_length=MOST_MESSAGES)
    metadata: dict[str, Any] | None = None
    infer: bool | None = None
    prompt: str | None = Field(None, max_length=100_000)
    memory_type: str | None = None
    expiration_date: str | None = None


class Update(BaseModel):
    text: str | None = Field(None, validation_alias=AliasChoices("text", "memory", "data"))
    metadata: dict[str, Any] | None = None
    expiration_date: str | None = None


def _plain(value: Any) -> bool:
    """A wildcard, a list or an operator would reach into several scopes, so it names none."""
    return isinstance(value, str) and value != "*"


def scope_of(ids: Mapping[str, str | None]) -> Scope:
    given = {name: value for name, value in ids.items() if value}
    if not given:
        raise InvalidInput("At least one of user_id, agent_id and run_id is required, as a string.")
    for name, value in given.items():
        if len(value) > LONGEST_ID or value.split() != [value]:
            raise InvalidInput(f"{name} takes up to {LONGEST_ID} characters, and no whitespace.")
    return Scope(**given)


def checked_text(text: str) -> str:
    if not text.strip():
        raise InvalidInput("The text is empty.")
    if len(text) > MAX_FACT_CHARS:
        raise InvalidInput(f"A memory holds at most {MAX_FACT_CHARS:,} characters.")
    return text


def checked_metadata(metadata: dict[str, Any] | None) -> dict[str, Any] | None:
    if len(json.dumps(metadata, ensure_ascii=False)) > LONGEST_METADATA:
        raise InvalidInput(f"The metadata is over {LONGEST_METADATA:,} characters of JSON.")
    return metadata or None


def checked_expiry(day: str | None) -> str | None:
    try:
        return date.fromisoformat(day).isoformat() if day else None
    except ValueError:
        raise InvalidInput("expiration_date must be a date, as YYYY-MM-DD.") from None
