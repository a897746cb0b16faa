"""The Self: her character, which the user may rewrite, and how she is."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from lyra.identity import character, mood, selves
from lyra.server.access import Lyra, Who

router = APIRouter(prefix="/api/self", tags=["self"])


class Edit(BaseModel):
    """A part that is left out stays as it is; null brings back her own."""

    model_config = ConfigDict(extra="forbid")

    anchor: str | None = None
    values: list[str] | None = None
    preferences: list[str] | None = None


class TheSelf(BaseModel):
    anchor: str
    values: list[str]
    preferences: list[str]
    edited: list[str] = Field(description="The parts that you have rewritten")
    mood: dict[str, float] = Field(description="Each from 0 to 1")
    drives: dict[str, float] = Field(description="Likewise")


@router.get("")
def get_self(lyra: Lyra, account: Who) -> TheSelf:
    with lyra.store.read() as db:
        who, levels = character.get(db, account), selves.levels(db, account, lyra.clock())
    return TheSelf(
        anchor=who.anchor(),
        values=[*who.lines("values")],
        preferences=[*who.lines("preferences")],
        edited=sorted(who.edits),
        mood={name: round(levels[name], 3) for name in mood.MOOD},
        drives={name: round(levels[name], 3) for name in mood.DRIVES},
    )


@router.patch("")
def edit_self(body: Edit, lyra: Lyra, account: Who) -> TheSelf:
    selves.edit(lyra.store, account, body.model_dump(exclude_unset=True))
    return get_self(lyra, account)


@router.delete("")
def reset_self(lyra: Lyra, account: Who) -> TheSelf:
    """Brings back her own character, and puts mood and drives at rest."""
    selves.reset(lyra.store, account)
    return get_self(lyra, account)
