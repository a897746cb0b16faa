"""Switching a chat's mode, and the user's own modes."""

from collections.abc import Sequence

from sqlalchemy import select

from lyra.actions import Effect, Question, Result, Run, Undo, action
from lyra.actions.deleting import FINAL, deleted
from lyra.agenda.saying import Saying
from lyra.identity.modes import CASH, Mode, catalog, choices
from lyra.memory import sessions
from lyra.memory.journal import Journal
from lyra.store.receipts import Receipt
from lyra.store.schema import messages

_HINTS = {CASH: ' Say "bought in for 200", "rebuy 100", "cashed out 450" or "where am I at?"'}


def _undo(run: Run, receipt: Receipt) -> None:
    """A later switch stands."""
    db, account, how = run.db, run.account, receipt.undo
    if "watched" in how:
        choices.watch_tilt(db, account, on=how["watched"])
    elif "was" in how:
        session_id = db.scalar(select(messages.c.session_id).filter_by(id=receipt.message_id))
        if session_id and choices.current(db, account, session_id).id == receipt.ref:
            choices.switch(db, account, session_id, catalog.find(db, account, how["was"]) or Mode())
    elif mode := catalog.find(db, account, receipt.ref):
        if "tools" in how:
            catalog.change(db, mode, how["tools"], how["guidance"])
        else:
            catalog.remove(db, account, mode)


UNDO = Undo("mode", _undo)


@action(Effect.CHANGE, UNDO)
def switch_mode(run: Run, mode: str, session_id: str) -> Result[Mode]:
    db, account = run.db, run.account
    run.use(Journal).lock(db, account, session_id)
    new = catalog.chosen(db, account, mode)
    old = choices.current(db, account, sessions.get(db, account, session_id).id)
    choices.switch(db, account, session_id, new)
    if new.id == old.id or not run.message_id:  # a receipt finds its chat by its message
        return Result(new, Saying(f"This chat is in {new.name} mode already."))
    receipt = run.receipt(UNDO.kind, f"Switched to {new.name} mode", new.id, was=old.id)
    return Result(new, Saying(f"{receipt.text}.{_HINTS.get(new.id, '')}"), receipt)


@action(Effect.CHANGE, UNDO)
def watch_tilt(run: Run, on: bool) -> Result[None]:
    """For every chat of the account."""
    if choices.watches_tilt(run.db, run.account) == on:
        return Result(None, Saying(f"{watching(on)} already."))
    choices.watch_tilt(run.db, run.account, on=on)
    receipt = run.receipt(UNDO.kind, f"{watching(on)} in every chat", "tilt", watched=not on)
    return Result(None, Saying(f"{receipt.text}."), receipt)


@action(Effect.ADD, UNDO)
def add_mode(run: Run, name: str, tools: Sequence[str], guidance: str) -> Result[Mode]:
    new = catalog.add(run.db, run.account, name, tools, guidance)
    receipt = run.receipt(UNDO.kind, f"Mode added: {new.name}", new.id)
    return Result(new, Saying(receipt.text), receipt)


@action(Effect.CHANGE, UNDO)
def change_mode(
    run: Run, name: str, tools: Sequence[str] | None, guidance: str | None
) -> Result[Mode]:
    old = catalog.get(run.db, run.account, name)
    new = catalog.change(run.db, old, tools, guidance)
    text = f"Mode changed: {new.name}"
    receipt = run.receipt(UNDO.kind, text, new.id, tools=old.tools, guidance=old.guidance)
    return Result(new, Saying(text), receipt)


def _ask_to_delete(run: Run, name: str) -> Question:
    mode = catalog.get(run.db, run.account, name)
    asked = Saying(f'Delete the mode “{mode.name}” for good? Say "yes" to go ahead.')
    return Question(asked, [delete_mode(mode.id)])


@action(Effect.DESTROY, FINAL, ask=_ask_to_delete)
def delete_mode(run: Run, name: str) -> Result[str]:
    """Its chats go back to talk."""
    mode = catalog.get(run.db, run.account, name)
    catalog.remove(run.db, run.account, mode)
    return deleted(run, "The mode", mode.id)


def watching(on: bool) -> str:
    return f"Tilt watching is {'on' if on else 'off'}"
