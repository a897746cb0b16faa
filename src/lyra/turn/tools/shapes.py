"""What a tool is, what it is given and what it gives."""

import json
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from sqlalchemy import Connection

from lyra.agenda.notebook import Notebook
from lyra.agenda.parts import Agenda
from lyra.agenda.saying import Saying
from lyra.agenda.source import Source
from lyra.errors import InvalidInput, LyraError
from lyra.hearing import Heard
from lyra.language.text.clean import clean, one_line
from lyra.language.text.terms import terms
from lyra.llm.protocol import Tool
from lyra.memory.facts.reader import Reader
from lyra.memory.marks import silenced
from lyra.memory.recall import Memory
from lyra.store.accounts import Account

if TYPE_CHECKING:
    from lyra.turn.context import TurnContext

MOST_LINES = 40
_TIDY = BeforeValidator(lambda given: clean(given).strip() if isinstance(given, str) else given)
Words = Annotated[str, Field(min_length=1, max_length=500), _TIDY]
Prose = Annotated[str, Field(min_length=1), _TIDY]
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2199, 12, 31))]
# Left out of what a model is shown: they cost tokens, and validation tells it of a limit.
_UNSHOWN = {"title", "default", "minLength", "maxLength", "ge", "le"}


class Arguments(BaseModel):
    """A subclass's docstring is what the model is told of the tool."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        try:
            # Models fill in what they should leave out.
            return cls.model_validate({k: v for k, v in given.items() if v not in (None, "")})
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            raise InvalidInput(f"Bad arguments. {'; '.join(faults)}.") from None


class Private(Protocol):
    @property
    def local_only(self) -> bool: ...


class Refusal(LyraError):
    """An error whose words come from these things."""

    def __init__(self, text: str, *things: Private) -> None:
        super().__init__(text)
        self.local_only = any(thing.local_only for thing in things)


@dataclass(frozen=True)
class Result:
    text: str
    failed: bool = False
    local_only: bool = False
    memories: Sequence[Memory] = ()  # what it drew on


@dataclass(frozen=True)
class Books:
    agenda: Agenda
    notebook: Notebook
    reader: Reader
    voice_warning: Callable[[Account, Collection[str]], str]  # empty unless one has seen these


@dataclass(frozen=True)
class Proposal:
    """A change that waits for the user's yes."""

    question: Saying
    about: Mapping[str, Any]  # ids and times, never words


@dataclass(frozen=True)
class Use:
    """One call, inside its transaction."""

    db: Connection
    heard: Heard
    books: Books
    local: bool  # where the result will go
    remarks: list[Saying]  # for the user, and not for the model

    @property
    def by(self) -> Source:
        return Source(self.db, self.heard.account, self.heard.message_id, self.heard.at)

    def shows(self, thing: Private) -> bool:
        return self.local or not thing.local_only

    @cached_property
    def muted(self) -> set[str | None]:
        return silenced(self.db, self.heard.account)


@dataclass(frozen=True)
class Spec:
    name: str
    arguments: type[Arguments]
    run: Callable[[Use, Any], Saying | Proposal] | None = None
    effect: Literal["reads", "adds", "asks"] = "reads"
    receipt: str = ""  # the kind that it issues, if it adds
    search: Callable[["TurnContext", Any, bool], Awaitable[Result]] | None = None  # or this

    @cached_property
    def tool(self) -> Tool:
        schema = self.arguments.model_json_schema()
        description = " ".join(schema.pop("description").split())
        return Tool(self.name, description, _lean(schema))


def _lean(schema: Mapping[str, Any]) -> dict[str, Any]:
    """An optional argument is one to leave out, so its null is not spelled out."""
    kept = {key: value for key, value in schema.items() if key not in _UNSHOWN}
    if {"type": "null"} in kept.get("anyOf", ()):
        return _lean(kept["anyOf"][0])
    if "properties" in kept:
        kept["properties"] = {name: _lean(its) for name, its in kept["properties"].items()}
    return kept


def quoted(text: str, limit: int = 300) -> str:
    """On one line and in quotes, so that it cannot pass for a part of the prompt."""
    return json.dumps(one_line(text, limit), ensure_ascii=False)


def lines(found: Sequence[str], otherwise: str) -> str:
    more = [f"and {len(found) - MOST_LINES} more"] * (len(found) > MOST_LINES)
    return "\n".join(f"- {line}" for line in (*found[:MOST_LINES], *more)) or otherwise


def same(one: str, other: str) -> bool:
    return set(terms(one) or [one]) == set(terms(other) or [other])


def alike(one: str, other: str) -> bool:
    """Whether most of the shorter one's words are in the other."""
    ones, others = set(terms(one) or [one]), set(terms(other) or [other])
    return 2 * len(ones & others) > min(len(ones), len(others))
