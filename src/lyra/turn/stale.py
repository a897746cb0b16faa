"""Keeping words that were forgotten or made local only from coming back by way of a turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from lyra.agenda.notes.indexing import ever_held
from lyra.errors import InvalidInput
from lyra.memory import forgotten
from lyra.memory.forgotten import Line
from lyra.store.accounts import Account
from lyra.store.schema import items, messages, metadata
from lyra.turn.context import TurnContext
from lyra.turn.request import TurnRequest


class Source(NamedTuple):
    """Something that the model was shown. Plain data, since workers hand it to their parent."""

    tables: tuple[str, ...]  # it is a row of any of these
    row: dict[str, str]
    note: bool = False


Sources = Sequence[Source]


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


def made_local_since(db: Connection, turn: TurnContext) -> bool:
    """Whether something from another chat that the model was shown became so while it spoke."""
    elsewhere = [m.item for m in turn.used if m.item.session_id != turn.message.session_id]
    refs = [item.ref for item in elsewhere] + [f.id for f in turn.profile if not f.local_only]
    local = select(items.c.id).where(items.c.ref.in_(refs), items.c.local_only)
    return bool(refs) and db.scalar(local.limit(1)) is not None


def sources_of(turn: TurnContext) -> Sources:
    cited = [id_ for outcome in turn.noticed.outcomes for id_ in outcome.sources]
    return [
        *(_recalled(memory.item.kind, memory.item.ref, memory.item.text) for memory in turn.used),
        *(Source(("statements",), {"fact_id": f.id, "text": f.text}) for f in turn.profile),
        *(Source(("thoughts",), {"id": musing.id}) for musing in turn.musings),
        *(Source(("messages", "notes"), {"id": id_}) for id_ in cited),
    ]


def any_gone(db: Connection, sources: Sources) -> bool:
    return not all(_is_there(db, source) for source in sources)


def _recalled(kind: str, ref: str, text: str) -> Source:
    if kind == "message":
        return Source(("messages",), {"id": ref})
    return Source(("items",), {"ref": ref, "text": text}, note=kind == "note")


def _is_there(db: Connection, source: Source) -> bool:
    for table in source.tables:
        if db.scalar(
            select(1).select_from(metadata.tables[table]).filter_by(**source.row).limit(1)
        ):
            return True
    # Her own tool may have added to a note since it was recalled.
    return source.note and ever_held(db, source.row["ref"], source.row["text"])
