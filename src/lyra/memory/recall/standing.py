"""What has become of each hit: whether it still holds, and whether she may bring it up."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

from sqlalchemy import BindParameter, Connection, bindparam, select

from lyra.language.kinds.traits import Trait
from lyra.memory.facts.queries import MUTED
from lyra.memory.recall.hits import Memory
from lyra.store.index.items import COLUMNS, Item
from lyra.store.schema import facts, items, marks, messages, statements

SUCCEEDED = 5  # so many of the best hits, if outdated, bring along what replaced them
STEP = 0.01
_REFS: BindParameter[str] = bindparam("refs", expanding=True)
_MARKS = select(marks.c.ref, marks.c.mark).where(marks.c.ref.in_(_REFS))
_MESSAGES = select(
    messages.c.id, messages.c.parent_id, messages.c.session_id, messages.c.position
).where(messages.c.id.in_(_REFS))
_STATED = (
    select(
        statements.c.message_id,
        statements.c.quote,
        facts.c.id,
        (statements.c.version == facts.c.version).label("latest"),
        facts.c.true_until,
        facts.c.unconfirmed,
        MUTED.label("muted"),
    )
    .join_from(statements, facts)
    .where(statements.c.message_id.in_(_REFS), ~statements.c.ends)
)


def with_standing(
    db: Connection, hits: Sequence[Memory], today: date, *, present: bool, keep: Collection[str]
) -> list[Memory]:
    """For a query about the `present`, what replaced a hit goes ahead of it, unless in `keep`."""
    if not hits:
        return []
    marked, successors = _marked(db, hits, today)
    if present:
        for old in marked[:SUCCEEDED]:
            for fact_id in successors.get(old.item.ref, ()):
                marked = _with_successor(db, marked, old, fact_id, today, keep)
    # A fact and the message that says it are one hit.
    first = {hit.item.message_id or hit.item.ref: hit for hit in reversed(marked)}
    return [
        hit
        for hit in marked
        if first[hit.item.message_id or hit.item.ref].item.kind == hit.item.kind
    ]


def _marked(
    db: Connection, hits: Sequence[Memory], today: date
) -> tuple[list[Memory], dict[str, list[str]]]:
    """The hits, and for each outdated one the facts that say what is true now."""
    sources = [hit.item.message_id for hit in hits if hit.item.message_id]
    places = {row.id: row for row in db.execute(_MESSAGES, {"refs": sources})}
    # Her reply is likely to repeat what it answers.
    answers = {
        hit.item.ref: places[hit.item.ref].parent_id or ""
        for hit in hits
        if hit.item.role == "assistant" and hit.item.ref in places
    }
    refs = {"refs": [*(hit.item.ref for hit in hits), *answers.values()]}
    given = {(ref, mark) for ref, mark in db.execute(_MARKS, refs)}
    muted = {ref for ref, mark in given if mark == "muted"}
    stale: dict[str, list[str]] = {}
    successors: dict[str, list[str]] = {}
    unconfirmed: set[str] = set()
    for row in db.execute(_STATED, refs):
        if row.unconfirmed:
            unconfirmed.add(row.message_id)
        if row.muted:
            muted.add(row.message_id)
        if row.true_until or not row.latest:
            stale.setdefault(row.message_id, []).append(row.quote)
        if not row.true_until and not row.latest:
            successors.setdefault(row.message_id, []).append(row.id)
    expired: Collection[str] = ()
    if fact_ids := [hit.item.ref for hit in hits if hit.item.kind == "fact"]:
        over = select(facts.c.id).where(facts.c.id.in_(fact_ids), facts.c.expires < str(today))
        expired = db.scalars(over).all()
        old = select(facts.c.id).where(facts.c.id.in_(fact_ids), facts.c.unconfirmed)
        unconfirmed.update(db.scalars(old))

    found = []
    for hit in hits:
        item, ref = hit.item, hit.item.ref
        outdated = tuple(stale.get(ref, ()))
        if item.traits & Trait.FORMER or (ref, "outdated") in given or ref in expired:
            outdated = (item.text,)
        if item.traits & Trait.FORMER:
            successors[ref] = [ref]
        if place := places.get(item.message_id or ""):
            item = item._replace(session_id=place.session_id, position=place.position)
        hidden = ref in muted or answers.get(ref) in muted
        found.append(
            replace(
                hit,
                item=item,
                outdated=outdated,
                muted=hidden,
                unconfirmed=ref in unconfirmed,
                relevant=hit.relevant and not hidden,
            )
        )
    return found, successors


def _with_successor(
    db: Connection,
    hits: list[Memory],
    old: Memory,
    fact_id: str,
    today: date,
    keep: Collection[str],
) -> list[Memory]:
    wording = select(*COLUMNS).where(items.c.ref == fact_id, items.c.slice == 0)
    row = db.execute(wording).first()
    if row is None or row.traits & Trait.FORMER or row.message_id in keep or old not in hits:
        return hits
    place = hits.index(old)
    there = [h for h in hits if h.item.id == row.id or h.item.ref == row.message_id]
    [new] = there[:1] or _marked(db, [Memory(Item(*row), 0.0, {}, False)], today)[0]
    new = replace(new, relevant=(old.relevant or new.relevant) and not new.muted)
    if there and hits.index(there[0]) < place:
        return [new if hit is there[0] else hit for hit in hits]
    score = min(old.score + STEP, hits[place - 1].score) if place else old.score + STEP
    new = replace(new, score=score, why={"replaces_an_outdated_hit": score - new.score, **new.why})
    rest = [hit for hit in hits if hit not in there]
    return [*rest[:place], new, *rest[place:]]
