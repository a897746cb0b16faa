"""Searching imported material alone, with the ranker that a turn uses."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from sqlalchemy import Connection, Row, Select, select, union_all

from lyra.clock import from_seconds
from lyra.errors import InvalidInput
from lyra.language.text.slices import slices
from lyra.library.shapes import MAX_PASSAGE_CHARS
from lyra.library.where import Fields, condition
from lyra.memory.recall import Effort, Memory, Recall, Recalled
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.schema import items, messages, passages, sessions, sources

_SHARED = {
    "id": items.c.ref,
    "category": sources.c.category,
    "source": sources.c.source,
    "at": items.c.at,
    "file_modified": sources.c.file_modified,
    "imported_at": sources.c.imported_at,
}
_OF_CHATS: Fields = _SHARED | {
    "title": sessions.c.title,
    "role": messages.c.role,
    "place": None,
    "session_id": sources.c.session_id,
    "position": messages.c.position,
}
_OF_DOCUMENTS: Fields = _SHARED | {
    "title": sources.c.title,
    "role": None,
    "place": passages.c.place,
    "session_id": None,
    "position": passages.c.number,
}
# Messages are reached only by their id, so that a filter on the source is applied first.
_IN_ITS_SESSION = (items.c.account_id == sources.c.account_id) & (
    items.c.session_id == sources.c.session_id
)
_CHATS = (
    sources.join(sessions)
    .join(items, _IN_ITS_SESSION)
    .join(messages, (messages.c.id == items.c.ref) & (messages.c.origin == "imported"))
)
_DOCUMENTS = sources.join(passages).join(items, items.c.ref == passages.c.id)
_KINDS = ((_CHATS, _OF_CHATS, messages.c.content), (_DOCUMENTS, _OF_DOCUMENTS, passages.c.text))
# The best matches in the whole store may all be outside the filter, so none is passed over.
_EVERY_POSTING = 2**31


@dataclass(frozen=True)
class Result:
    text: str  # the whole slice
    score: float
    metadata: Mapping[str, Any]


async def ranked(
    recall: Recall, account: Account, query: str, top_k: int, where: object, *, now: datetime
) -> Recalled:
    """The best of what passes the filter. `now` is in the user's zone."""
    if not query.strip():
        raise InvalidInput("The query is empty.")
    passing = union_all(
        *(
            select(items.c.id)
            .select_from(tables)
            .where(sources.c.account_id == account.id)
            .where(condition({} if where is None else where, fields, now.tzinfo))
            for tables, fields, _ in _KINDS
        )
    )
    # A quarter as many of an assistant's words are looked at, and one text has many windows.
    effort = Effort(each=max(Effort.each, 8 * top_k), postings=_EVERY_POSTING)
    return await recall.search(account, query, top_k, now=now, among=passing, effort=effort)


async def search(
    recall: Recall,
    store: Store,
    account: Account,
    query: str,
    top_k: int,
    where: object = None,
    *,
    now: datetime,
) -> tuple[list[Result], str | None]:
    """Best first, and why only keywords could be used, if so."""
    found = await ranked(recall, account, query, top_k, where, now=now)

    def described() -> list[Result]:
        with store.read() as db:
            return _described(db, found.memories, now.tzinfo)

    return await asyncio.to_thread(described), found.degraded


def _described(db: Connection, hits: Sequence[Memory], zone: tzinfo | None) -> list[Result]:
    rows: dict[str, Row[Any]] = {}
    for tables, fields, text in _KINDS:
        named = [column.label(name) for name, column in fields.items() if column is not None]
        asked: Select[Any] = select(text.label("text"), *named).select_from(tables)
        for some in batches([hit.item.id for hit in hits]):
            rows |= {row.id: row for row in db.execute(asked.where(items.c.id.in_(some)))}
    results = []
    for hit in hits:
        if row := rows.get(hit.item.ref):  # unless it was removed meanwhile
            metadata = {name: getattr(row, name, None) for name in _OF_CHATS} | {
                "at": from_seconds(row.at, zone),
                "file_modified": row.file_modified.astimezone(zone),
                "imported_at": row.imported_at.astimezone(zone),
            }
            results.append(Result(_around(hit.item.text, row.text), round(hit.score, 4), metadata))
    return results


def _around(window: str, text: str) -> str:
    """The slice of a text that holds the window."""
    if len(text) <= MAX_PASSAGE_CHARS:
        return text
    holding = (piece for piece in slices(text, MAX_PASSAGE_CHARS) if window in piece)
    return next(holding, None) or slices(text[max(text.find(window), 0) :], MAX_PASSAGE_CHARS)[0]
