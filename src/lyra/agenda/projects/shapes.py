"""A project and its parts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from lyra.agenda.reminders.shapes import Status as TaskStatus

Status = Literal["active", "paused", "done", "archived"]


@dataclass(frozen=True)
class Project:
    id: str
    name: str
    aliases: list[str]
    status: Status
    local_only: bool
    created_at: datetime
    active_at: datetime
    message_id: str | None = None

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


@dataclass(frozen=True)
class Decision:
    id: str
    project_id: str
    text: str
    quote: str
    at: datetime
    message_id: str | None = None
    replaced_by: str | None = None
    local_only: bool = False


@dataclass(frozen=True)
class Task:
    id: str
    project_id: str
    text: str
    at: datetime
    status: TaskStatus = "open"
    message_id: str | None = None
    local_only: bool = False
