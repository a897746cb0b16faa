"""Forgetting what was imported. Chats are in the journal, and go as any others do."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, update

from lyra.library import records
from lyra.library.storing.documents import remove_passages
from lyra.memory import forgotten
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.forgettable import Found, Target
from lyra.store.schema import imports, passages, sources

BLANK = "(forgotten)"


class ForgettableLibrary:
    tables = (imports, sources, passages)

    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        s, p = sources.c, passages.c
        every = select(p.id, p.source_id, p.text, p.place).filter_by(account_id=account.id)
        found = [
            Found("passage", row.id, row.text)
            for row in db.execute(every, execution_options={"yield_per": 500})
            if row.id in target.ids
            or row.source_id in target.ids
            or target.holds(row.text, row.place)
        ]
        labels = select(s.id, s.title, s.source, s.category).filter_by(account_id=account.id)
        for row in db.execute(labels):
            found += [Found("label", row.id, text) for text in row[1:] if target.holds(text)]
        for record in records.where(db, account):
            reasons = [
                reason for counted in record.counts["skipped"].values() for reason in counted
            ]
            texts = (
                record.name,
                record.category,
                record.error,
                *reasons,
                *(f"{a}: {b}" for a, b in record.log),
            )
            found += [
                Found("label", record.id, text) for text in texts if text and target.holds(text)
            ]
        return found

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        ids = [thing.id for thing in found if thing.kind == "passage"]
        for some in batches(ids):
            digests = db.scalars(select(passages.c.digest).where(passages.c.id.in_(some)))
            forgotten.keep(self._store, db, account, digests.all())
        remove_passages(db, account, ids)
        labels = [thing for thing in found if thing.kind == "label"]
        for _, row_id, text in labels:
            for column in (
                sources.c.title,
                sources.c.source,
                sources.c.category,
                imports.c.name,
                imports.c.category,
                imports.c.error,
            ):
                this = update(column.table).where(column.table.c.id == row_id, column == text)
                db.execute(this.values({column.name: BLANK}))
        going = {thing.text for thing in labels}
        for record in records.where(db, account) if going else ():
            record.log = [[what, why] for what, why in record.log if f"{what}: {why}" not in going]
            for unit, counted in record.counts["skipped"].items():
                record.counts["skipped"][unit] = {
                    BLANK if why in going else why: n for why, n in counted.items()
                }
            records.save(db, record)
        emptied = ~select(passages.c.id).where(passages.c.source_id == sources.c.id).exists()
        documents = (sources.c.account_id == account.id, sources.c.digest.is_not(None))
        db.execute(delete(sources).where(*documents, emptied))
