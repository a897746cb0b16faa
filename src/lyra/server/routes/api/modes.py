"""Modes, the mode of a session, and tilt watching."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from lyra.features.modes import actions
from lyra.identity import modes
from lyra.identity.modes import catalog, choices
from lyra.memory import sessions
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Name, Ref

router = APIRouter(prefix="/api/modes", tags=["modes"])


class Given(BaseModel):
    # A misspelt `tools` must not pass for leaving it out, which allows them all.
    model_config = ConfigDict(extra="forbid")


class NewMode(Given):
    name: str
    tools: list[str] = Field([*modes.FAMILIES], description="The families that the mind may use")
    guidance: str = ""


class Change(Given):
    tools: list[str] | None = None
    guidance: str | None = None


class Choice(Given):
    mode: Name


class Watching(Given):
    watch_tilt: bool


class Mode(BaseModel):
    id: str
    name: str
    tools: list[str]
    guidance: str
    built_in: bool

    @classmethod
    def of(cls, mode: modes.Mode) -> "Mode":
        return cls.model_validate(mode, from_attributes=True)


class Modes(BaseModel):
    modes: list[Mode]
    watch_tilt: bool


@router.get("")
def list_modes(lyra: Lyra, account: Who) -> Modes:
    with lyra.store.read() as db:
        every = [*map(Mode.of, catalog.every(db, account))]
        return Modes(modes=every, watch_tilt=choices.watches_tilt(db, account))


@router.patch("")
def set_tilt_watching(body: Watching, lyra: Lyra, account: Who) -> Watching:
    """For every session of the account."""
    lyra.do(account, actions.watch_tilt(body.watch_tilt))
    return body


@router.post("")
def add_mode(body: NewMode, lyra: Lyra, account: Who) -> Mode:
    return Mode.of(lyra.do(account, actions.add_mode(body.name, body.tools, body.guidance)).value)


@router.get("/sessions/{session_id:path}")
def mode_of_session(session_id: str, lyra: Lyra, account: Who) -> Mode:
    with lyra.store.read() as db:
        return Mode.of(choices.current(db, account, sessions.get(db, account, session_id).id))


@router.put("/sessions/{session_id:path}")
def switch_session(session_id: str, body: Choice, lyra: Lyra, account: Who) -> Mode:
    return Mode.of(lyra.do(account, actions.switch_mode(body.mode, session_id)).value)


@router.get("/{name}")
def get_mode(name: str, lyra: Lyra, account: Who) -> Mode:
    with lyra.store.read() as db:
        return Mode.of(catalog.get(db, account, name))


@router.patch("/{name}")
def change_mode(name: str, body: Change, lyra: Lyra, account: Who) -> Mode:
    return Mode.of(lyra.do(account, actions.change_mode(name, body.tools, body.guidance)).value)


@router.delete("/{name}")
def delete_mode(name: str, lyra: Lyra, account: Who) -> Ref:
    """Its sessions go back to talk."""
    return Ref(id=lyra.do(account, actions.delete_mode(name)).value)
