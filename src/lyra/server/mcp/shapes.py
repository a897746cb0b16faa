"""What a tool is, and who is calling it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field
from sqlalchemy import Connection

from lyra.agenda.projects import queries
from lyra.agenda.projects.shapes import Project
from lyra.agenda.source import Source
from lyra.app import App
from lyra.errors import NotFound
from lyra.server.access.grant import Grant
from lyra.store.accounts import Account
from lyra.turn.tools.shapes import Arguments, Private, Words

PAGE = 50
Answer = dict[str, Any]
Offset = Annotated[int, Field(ge=0, le=1_000_000, description="`next_offset` of the last answer")]
ProjectName = Annotated[Words, Field(description="A project's name or id")]


@dataclass(frozen=True)
class Caller:
    lyra: App
    grant: Grant
    local: bool  # the user says that the client's model runs at home

    @property
    def account(self) -> Account:
        return self.grant.account

    def by(self, db: Connection) -> Source:
        return Source(db, self.account)

    def shows(self, thing: Private) -> bool:
        return self.local or not thing.local_only

    def reaches(self, project_id: str | None) -> bool:
        return self.grant.project_id in (None, project_id)

    def project(self, db: Connection, named: str) -> Project:
        """One that is hidden gets the same answer as one that does not exist."""
        found = queries.find(db, self.account, named)
        if not (found and self.shows(found) and self.reaches(found.id)):
            raise NotFound("No project has that name or id. read_projects lists them.")
        return found

    def project_id(self, db: Connection, named: str | None) -> str | None:
        """With a project's token it is always that one."""
        named = named or self.grant.project_id
        return self.project(db, named).id if named else None


@dataclass(frozen=True)
class Tool:
    name: str
    arguments: type[Arguments]  # its docstring describes the tool
    run: Callable[[Caller, Any], Answer | Awaitable[Answer]]
    effect: Literal["reads", "adds", "changes"] = "reads"
    in_project: bool = True  # it keeps to the project of a token that has one

    def is_for(self, grant: Grant) -> bool:
        return (self.effect == "reads" or not grant.read_only) and (
            self.in_project or grant.project_id is None
        )


def page(name: str, found: Sequence[Answer], offset: int) -> Answer:
    end = offset + PAGE
    return {name: found[offset:end], "next_offset": end if end < len(found) else None}
