"""Keeping forgotten words from coming back by way of a turn."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, Select, func, select

from lyra.errors import InvalidInput
from lyra.memory import forgotten
from lyra.memory.forgotten import Line
from lyra.store.accounts import Account
from lyra.store.schema import items, messages, statements, thoughts
from lyra.turn.context import TurnContext
from lyra.turn.request import TurnRequest

Sources = Sequence[Select[str]]  # each finds something that the model was shown


def without_forgotten(db: Connection, account: Account, request: TurnRequest) -> TurnRequest:
    """Re-sent history loses its forgotten messages. The new message is said anew, and stays."""
    if request.session_id:
        request = replace(
            request, session_id=forgotten.session_for(db, account, request.session_id)
        )
    if request.unfinished:
        going_on = [Line("user", request.message.content), Line("assistant", request.unfinished)]
        if forgotten.dropped(db, account, going_on, live=True)[1]:
            raise InvalidInput("That reply was forgotten, so it cannot be continued.")
    if not request.earlier:
        return request
    talk = [Line(said.role, said.content, said.name) for said in request.earlier]
    gone = forgotten.dropped(db, account, talk, live=True)
    if not any(gone):
        return request
    kept = [said for said, copy in zip(request.earlier, gone, strict=True) if not copy]
    return replace(request, earlier=kept, sends_all=request.sends_all and bool(kept))


def count_messages(db: Connection, account: Account, session_id: str, up_to: int) -> int:
    its = (messages.c.account_id == account.id, messages.c.session_id == session_id)
    return db.scalar(select(func.count()).where(*its, messages.c.position <= up_to)) or 0


def drew_on_forgotten(db: Connection, turn: TurnContext) -> bool:
    """Whether something that the model was shown has gone while it spoke."""
    message = turn.message
    if count_messages(db, turn.account, message.session_id, message.position) < turn.stored:
        return True
    return any_gone(db, sources_of(turn))


def sources_of(turn: TurnContext) -> Sources:
    sources = [
        select(messages.c.id).where(messages.c.id == memory.item.ref)
        if memory.item.kind == "message"
        else select(items.c.ref).where(
            items.c.ref == memory.item.ref, items.c.text == memory.item.text
        )
        for memory in turn.used
    ]
    sources += [
        select(statements.c.fact_id).where(
            statements.c.fact_id == f.id, statements.c.text == f.text
        )
        for f in turn.profile
    ]
    sources += [select(thoughts.c.id).filter_by(id=musing.id) for musing in turn.musings]
    return sources


def any_gone(db: Connection, sources: Sources) -> bool:
    return any(db.scalar(source.limit(1)) is None for source in sources)
