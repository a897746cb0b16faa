"""Forgetting."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictBool

from lyra.custody.matching import MAX_CHARS
from lyra.language.text.clean import one_line
from lyra.server.access import Lyra, Who

router = APIRouter(tags=["memory"])
MAX_IDS = 10_000
SHOWN_CHARS = 1000


class Forget(BaseModel):
    text: str | None = Field(None, max_length=MAX_CHARS, description="Whatever holds these words")
    ids: list[Annotated[str, Field(max_length=200)]] | None = Field(None, max_length=MAX_IDS)
    confirm: StrictBool = Field(False, description="Without it, nothing changes")


class Thing(BaseModel):
    kind: str
    id: str
    text: str


class Forgotten(BaseModel):
    forgotten: bool = Field(description="False for a preview")
    counts: dict[str, int]
    items: list[Thing]
    note: str = Field(description="What forgetting cannot reach: backups, and trained voices")


@router.post("/api/forget")
def forget(body: Forget, lyra: Lyra, account: Who) -> Forgotten:
    """What would go; with `confirm`, what went."""
    if body.confirm:
        report = lyra.forgetting.forget(account, body.text, body.ids or ())
    else:
        found = lyra.forgetting.preview(account, body.text, body.ids or ())
        report = lyra.forgetting.report(account, found)
    return Forgotten(
        forgotten=body.confirm,
        counts=Counter(thing.kind for thing in report.found),
        items=[Thing(kind=k, id=id_, text=one_line(t, SHOWN_CHARS)) for k, id_, t in report.found],
        note=report.note,
    )
