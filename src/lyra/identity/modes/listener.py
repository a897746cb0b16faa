"""Switching modes, and tilt watching, in live talk."""

from sqlalchemy import Connection, select

from lyra.hearing import Heard, Outcome
from lyra.identity.modes import catalog, choices
from lyra.identity.modes.shapes import CASH, TALK, Mode
from lyra.language.talk import modes as mode_talk
from lyra.language.talk.modes import Switch
from lyra.store import Store, receipts
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.store.schema import messages

RECEIPT = "mode"
NOT_STORED = "Nothing was switched, since this chat is off the record."
_HINTS = {CASH: ' Say "bought in for 200", "rebuy 100", "cashed out 450" or "where am I at?"'}
_ALSO_CALLED = {"normal": TALK, "default": TALK, "chat": TALK, "poker": CASH, "project": "build"}


class ModeListener:
    def __init__(self, store: Store) -> None:
        self._store = store

    def obey(self, heard: Heard) -> Outcome | None:
        switch, watch = mode_talk.switch(heard.text), mode_talk.watching(heard.text)
        if switch is None and watch is None:
            return None if heard.answered else self._tell(heard)
        with self._store.write() as db:
            self._store.lock_writers(db)
            said = _done_before(db, heard) or (
                _switch(db, heard, switch) if switch else _watch(db, heard, on=bool(watch))
            )
        # The rest of a longer message is heard in the new mode.
        return Outcome(said) if said and not (heard.answered or (switch and switch.more)) else None

    def off_the_record(self, heard: Heard) -> Outcome | None:
        switch = mode_talk.switch(heard.text)
        with self._store.read() as db:
            known = switch and _named(db, heard.account, switch.name)
        if switch and known and switch.more:
            return Outcome(aside=NOT_STORED)
        if known or mode_talk.watching(heard.text) is not None:
            return Outcome(NOT_STORED)
        return self._tell(heard)

    def _tell(self, heard: Heard) -> Outcome | None:
        if not mode_talk.asks_which(heard.text):
            return None
        with self._store.read() as db:
            mode = choices.current(db, heard.account, heard.session_id, heard.mode)
            names = catalog.names(db, heard.account)
        return Outcome(
            f"This chat is in {mode.name} mode. The modes are {names}. "
            f"{_watching(mode.watch_tilt)}."
        )


def undo(db: Connection, account: Account, receipt: Receipt) -> None:
    """A later switch stands."""
    if "watched" in receipt.undo:
        choices.watch_tilt(db, account, on=receipt.undo["watched"])
        return
    session_id = db.scalar(select(messages.c.session_id).filter_by(id=receipt.message_id))
    if session_id and choices.current(db, account, session_id).id == receipt.ref:
        before = catalog.find(db, account, receipt.undo["was"]) or Mode()
        choices.switch(db, account, session_id, before)


def _switch(db: Connection, heard: Heard, asked: Switch) -> str | None:
    old = choices.current(db, heard.account, heard.session_id)
    if not (new := _named(db, heard.account, asked.name)):
        return catalog.missing(db, heard.account, asked.name) if asked.plainly else None
    if asked.leave:
        if new.id != old.id:
            return f"This chat is in {old.name} mode."
        new = Mode()
    if new.id == old.id:
        return f"This chat is in {new.name} mode already."
    choices.switch(db, heard.account, heard.session_id, new)
    text = _report(db, heard, f"Switched to {new.name} mode", new.id, was=old.id)
    return text + _HINTS.get(new.id, "")


def _watch(db: Connection, heard: Heard, *, on: bool) -> str:
    if choices.watches_tilt(db, heard.account) == on:
        return f"{_watching(on)} already."
    choices.watch_tilt(db, heard.account, on=on)
    return _report(db, heard, f"{_watching(on)} in every chat", "tilt", watched=not on)


def _watching(on: bool) -> str:
    return f"Tilt watching is {'on' if on else 'off'}"


def _named(db: Connection, account: Account, name: str) -> Mode | None:
    return catalog.find(db, account, name) or catalog.find(db, account, _ALSO_CALLED.get(name, ""))


def _report(db: Connection, heard: Heard, text: str, ref: str, **how: object) -> str:
    receipts.issue(
        db,
        heard.account,
        RECEIPT,
        text,
        ref=ref,
        undo=how,
        message_id=heard.message_id,
        at=heard.at,
    )
    return f"{text}."


def _done_before(db: Connection, heard: Heard) -> str | None:
    """A regenerated reply switches nothing again."""
    for given in receipts.of_message(db, heard.account, heard.message_id):
        if given.kind == RECEIPT:
            return f"{'Undone: ' * given.undone}{given.text}."
    return None
