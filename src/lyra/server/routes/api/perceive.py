"""What a turn would notice."""

import datetime as dt

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lyra.clock import localize
from lyra.language import moments
from lyra.language.commitments import Kind, notice
from lyra.language.dates import When
from lyra.language.talk.agenda import warning, without_warning
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Content, Zone

router = APIRouter(tags=["chat"])


class Said(BaseModel):
    text: Content
    now: dt.datetime | None = None
    tz: Zone | None = None


class Date(BaseModel):
    text: str
    date: dt.date | None
    time: str | None = Field(description="HH:MM")
    problem: str | None = Field(description="Why that date cannot be")


class Noticed(Date):
    rrule: str | None
    explicit: bool
    kind: Kind
    topic: str | None


class Moment(BaseModel):
    kind: moments.shapes.Kind
    sentiment: float = Field(description="From -1 to 1")
    tilt: float = Field(description="From 0 to 1; it counts from 0.5")
    urgency: float = Field(description="Likewise")
    distress: bool = Field(description="There may be danger to life")


class Perceived(BaseModel):
    moment: Moment
    dates: list[Date]
    wants_reminder: bool
    reminders: list[Noticed]


@router.post("/api/perceive")
def perceive(body: Said, lyra: Lyra, account: Who) -> Perceived:
    """It stores nothing. Without `tz`, a `now` with an offset is read at that offset."""
    now = lyra.now(account, body.tz)
    if body.now:
        local = localize(body.now, str(now.tzinfo))
        now = body.now if body.now.tzinfo and not body.tz else local
    embed = lyra.minilm.at_hand()
    found = notice(without_warning(body.text, now), now, embed)
    return Perceived(
        moment=Moment(**vars(moments.read(body.text, embed))),
        dates=[_date(when.text, when) for when in found.dates],
        wants_reminder=found.wants_reminder or bool(warning(body.text, now)),
        reminders=[
            Noticed(
                **vars(_date(c.text, c.when)),
                rrule=c.when.rrule if c.when else None,
                explicit=c.explicit,
                kind=c.kind,
                topic=c.topic,
            )
            for c in found.commitments
            if c.text
        ],
    )


def _date(text: str, when: When | None) -> Date:
    when = when or When("", (), None)
    time = f"{when.time:%H:%M}" if when.time else None
    return Date(text=text, date=when.date, time=time, problem=when.problem)
