"""An account's modes: the built-in ones, and its own."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert, select, update

from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.identity.modes.shapes import FAMILIES, TALK, Mode, built_in
from lyra.language.talk.modes import NAME
from lyra.language.text.clean import clean, one_line
from lyra.store import new_id, receipts
from lyra.store.accounts import Account
from lyra.store.schema import modes, session_modes, turns

MAX_NAME, MAX_GUIDANCE, MOST = 30, 1000, 50


def every(db: Connection, account: Account) -> list[Mode]:
    own = db.execute(select(modes).filter_by(account_id=account.id).order_by(modes.c.name))
    return [*built_in().values(), *(Mode(m.name, tuple(m.tools), m.guidance, id=m.id) for m in own)]


def find(db: Connection, account: Account, id_or_name: str) -> Mode | None:
    wanted = id_or_name.strip().lower()
    return next((m for m in every(db, account) if m.id == id_or_name or m.name == wanted), None)


def get(db: Connection, account: Account, name: str) -> Mode:
    if found := find(db, account, name):
        return found
    raise NotFound(missing(db, account, name))


def chosen(db: Connection, account: Account, name: str) -> Mode:
    """For a name in a request's body."""
    if found := find(db, account, name):
        return found
    raise InvalidInput(missing(db, account, name))


def missing(db: Connection, account: Account, name: str) -> str:
    return f'There is no mode called "{one_line(name, 40)}". The modes are {names(db, account)}.'


def names(db: Connection, account: Account) -> str:
    return ", ".join(mode.name for mode in every(db, account))


def add(db: Connection, account: Account, name: str, tools: Sequence[str], guidance: str) -> Mode:
    mode = _checked(new_id(), name, tools, guidance)
    if find(db, account, mode.name):
        raise Conflict(f"There is a mode called {mode.name} already.")
    if len(every(db, account)) - len(built_in()) >= MOST:
        raise Conflict(f"You have {MOST} modes of your own. Delete some first.")
    values = {"id": mode.id, "name": mode.name, "tools": mode.tools, "guidance": mode.guidance}
    db.execute(insert(modes).values(account_id=account.id, **values))
    return mode


def change(db: Connection, old: Mode, tools: Sequence[str] | None, guidance: str | None) -> Mode:
    """None leaves that part as it is."""
    _must_be_own(old)
    tools = old.tools if tools is None else tools
    new = _checked(old.id, old.name, tools, old.guidance if guidance is None else guidance)
    db.execute(update(modes).filter_by(id=old.id).values(tools=new.tools, guidance=new.guidance))
    return new


def remove(db: Connection, account: Account, mode: Mode) -> None:
    """Its sessions go back to talk. Kept prompts hold its guidance, so they go too."""
    _must_be_own(mode)
    db.execute(update(session_modes).filter_by(mode=mode.id).values(mode=TALK))
    in_it = turns.c.account_id == account.id, turns.c.trace["mode"].as_string() == mode.id
    db.execute(update(turns).where(*in_it).values(prompt=None))
    receipts.drop(db, account, [mode.id])
    db.execute(delete(modes).filter_by(id=mode.id))


def _must_be_own(mode: Mode) -> None:
    if mode.built_in:
        raise Conflict(f"{mode.name} is built in and stays as it is. Add a mode of your own.")


def _checked(id_: str, name: str, tools: Sequence[str], guidance: str) -> Mode:
    name, guidance = name.strip().lower(), clean(guidance).strip()
    if len(name) > MAX_NAME or not re.fullmatch(NAME, name):
        raise InvalidInput(
            f"A mode's name is one word that starts with a letter: up to {MAX_NAME} letters, "
            "digits and hyphens."
        )
    if odd := [tool for tool in tools if tool not in FAMILIES]:
        raise InvalidInput(
            f'"{one_line(odd[0], 40)}" is not a family of tools. They are {", ".join(FAMILIES)}.'
        )
    if len(guidance) > MAX_GUIDANCE:
        raise InvalidInput(
            f"The guidance has {len(guidance):,} characters; the limit is {MAX_GUIDANCE:,}."
        )
    return Mode(name, tuple(family for family in FAMILIES if family in tools), guidance, id=id_)
