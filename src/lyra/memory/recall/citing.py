"""Where an imported hit comes from."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import BindParameter, Connection, bindparam, null, select, union_all

from lyra.memory.recall.hits import Citation, Memory
from lyra.store.schema import messages, passages, sessions, sources

_REFS: BindParameter[str] = bindparam("refs", expanding=True)
_CITED = union_all(
    select(passages.c.id, sources.c.title, passages.c.place)
    .join_from(passages, sources)
    .where(passages.c.id.in_(_REFS)),
    select(messages.c.id, sessions.c.title, null())
    .select_from(messages.join(sessions).join(sources))
    .where(messages.c.id.in_(_REFS), messages.c.origin == "imported"),
)


def with_citations(db: Connection, hits: Sequence[Memory]) -> list[Memory]:
    refs = [hit.item.message_id or hit.item.ref for hit in hits]
    rows = db.execute(_CITED, {"refs": refs}) if refs else ()
    cited = {ref: Citation(title, place) for ref, title, place in rows}
    return [
        replace(hit, citation=cited[ref]) if ref in cited else hit
        for hit, ref in zip(hits, refs, strict=True)
    ]
