"""Dreaming: its switch and cap, its log, the narrative and the threads."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from lyra.dream import diary, story, thoughts, waking
from lyra.server.access import Lyra, Who

router = APIRouter(prefix="/api/dream", tags=["dream"])


class DreamChoices(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: bool | None = None
    daily_calls: int | None = Field(None, ge=0, le=100)


class NarrativeEdit(BaseModel):
    text: str


class ThoughtSource(BaseModel):
    message_id: str
    quote: str
    at: datetime


class HerThought(BaseModel):
    id: str
    topic: str
    project_id: str | None
    text: str
    made_by: str = Field(description="code, model or user")
    status: str = Field(description="open, resolved or faded")
    at: datetime
    local_only: bool
    withheld: bool = Field(description="A source is muted or outdated, so no prompt shows it")
    sources: list[ThoughtSource]

    @classmethod
    def of(cls, thought: thoughts.Thought) -> Self:
        return cls.model_validate(thought, from_attributes=True)


class Dreaming(BaseModel):
    enabled: bool
    daily_calls: int
    calls_today: int
    narrative: HerThought | None
    threads: list[HerThought]
    profile: list[str] = Field(description="The ids of the facts that she added to the profile")


class DreamLine(BaseModel):
    at: datetime
    step: str
    text: str
    thought_id: str | None
    topic: str | None


class DreamLog(BaseModel):
    log: list[DreamLine]


@router.get("")
def get_dream(lyra: Lyra, account: Who) -> Dreaming:
    now = lyra.now(account)
    with lyra.store.read() as db:
        chosen, narrative = diary.choices(db, account), thoughts.narrative(db, account)
        return Dreaming(
            enabled=chosen.enabled,
            daily_calls=chosen.daily_calls,
            calls_today=diary.calls(db, account, now.date()),
            narrative=HerThought.of(narrative) if narrative else None,
            threads=[*map(HerThought.of, thoughts.read(db, account, kind=thoughts.THREAD))],
            profile=[fact.id for fact in waking.profile(db, account, now)],
        )


@router.patch("")
def set_dream(body: DreamChoices, lyra: Lyra, account: Who) -> Dreaming:
    with lyra.dreamer.writing() as db:
        new = replace(diary.choices(db, account), **body.model_dump(exclude_none=True))
        diary.choose(db, account, new)
    return get_dream(lyra, account)


@router.get("/log")
def get_dream_log(
    lyra: Lyra, account: Who, limit: Annotated[int, Query(ge=1, le=diary.KEPT)] = 100
) -> DreamLog:
    with lyra.store.read() as db:
        return DreamLog(log=[DreamLine(**ln._asdict()) for ln in diary.lines(db, account, limit)])


@router.put("/narrative")
def edit_narrative(body: NarrativeEdit, lyra: Lyra, account: Who) -> Dreaming:
    """She never overwrites an edit."""
    with lyra.dreamer.writing() as db:
        story.edit(db, account, body.text, lyra.clock())
    return get_dream(lyra, account)


@router.delete("/narrative")
def drop_narrative(lyra: Lyra, account: Who) -> Dreaming:
    """She writes a new one in her next dream."""
    with lyra.dreamer.writing() as db:
        story.edit(db, account, None, lyra.clock())
    return get_dream(lyra, account)
