"""Bringing a fact's row, keys, relations and searchable items into line with its statements."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from lyra.language.kinds.traits import Trait
from lyra.memory import graph
from lyra.memory.facts import queries
from lyra.memory.facts.history import versions
from lyra.memory.facts.shapes import Version
from lyra.slicing import sliced
from lyra.store import receipts
from lyra.store.accounts import Account
from lyra.store.index import items
from lyra.store.index.items import Item
from lyra.store.locality import LOCAL_STATEMENT
from lyra.store.schema import fact_keys, facts, marks, messages, sources, statements
from lyra.store.work.jobs import Jobs

_FROM_IMPORT = statements.c.import_id.is_not(None) | exists().where(
    messages.c.id == statements.c.message_id,
    messages.c.origin != "live",
    sources.c.account_id == messages.c.account_id,
    sources.c.session_id == messages.c.session_id,
)
_ORIGINS = select(
    statements.c.id, LOCAL_STATEMENT.label("local"), _FROM_IMPORT.label("imported")
).where(statements.c.fact_id == bindparam("fact_id"))


def derive(db: Connection, jobs: Jobs, account: Account, fact_id: str) -> None:
    """A fact that nothing supports any more is deleted."""
    said = queries.statements_of(db, fact_id)
    history = versions(said)
    if not history:
        remove(db, account, [fact_id])
        return
    latest = history[-1]
    wording = latest.said[0]
    origins = db.execute(_ORIGINS, {"fact_id": fact_id}).all()
    local_only = any(row.local for row in origins)
    imported = {row.id for row in origins if row.imported}
    # What an imported chat says of a named person may well not be about the user.
    someone_else = select(messages.c.id).where(
        messages.c.id == wording.message_id, messages.c.origin != "live", messages.c.name != ""
    )
    critical = any(s.claim.critical for s in latest.said) and not db.scalar(someone_else)
    changed = update(facts).where(facts.c.id == fact_id)
    user_id, speaker = db.execute(
        changed.values(
            version=wording.version,
            text=wording.text,
            quote=wording.quote,
            claim=wording.claim.dump(),
            message_id=wording.message_id,
            said_at=(latest.ended_by or latest.said[-1]).said_at,
            true_from=latest.true_from,
            true_until=latest.true_until,
            strength=len(latest.said),
            critical=critical,
            local_only=local_only,
            unconfirmed=all(statement.id in imported for statement in latest.said),
        ).returning(facts.c.user_id, facts.c.speaker)
    ).one()

    db.execute(delete(fact_keys).where(fact_keys.c.fact_id == fact_id))
    if keys := {key[:200] for key in wording.claim.keys}:
        shared = {"fact_id": fact_id, "account_id": account.id}
        db.execute(insert(fact_keys), [shared | {"key": key} for key in keys])
    edges = [
        graph.Dated(link, version.true_from, version.true_until)
        for version in history
        for link in dict.fromkeys(link for s in version.said for link in s.claim.links)
    ]
    graph.set_relations(db, account, fact_id, edges)
    kind = "fact" if user_id == account.name else items.SCOPED
    items.remove(db, account.id, [fact_id])
    items.add(db, jobs, account.id, _items(kind, fact_id, history, speaker or None, local_only))


def remove(db: Connection, account: Account, fact_ids: Collection[str]) -> None:
    items.remove(db, account.id, fact_ids)
    receipts.drop(db, account, fact_ids)
    db.execute(delete(marks).where(marks.c.ref.in_(fact_ids)))
    db.execute(delete(facts).where(facts.c.id.in_(fact_ids)))


def _items(
    kind: str, fact_id: str, history: Sequence[Version], name: str | None, local_only: bool
) -> list[Item]:
    found: list[Item] = []
    for version in reversed(history):
        wording = version.said[0]
        traits = Trait.FORMER if version.true_until else Trait(0)
        if wording.message_id:
            traits |= Trait.QUOTED
        found += sliced(
            kind,
            fact_id,
            wording.text,
            version.said[-1].said_at,
            traits,
            message_id=wording.message_id,
            role="user",
            name=name,
            local_only=local_only,
        )
    return [item._replace(slice=number) for number, item in enumerate(found)]
