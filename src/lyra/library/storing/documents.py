"""Putting a document on the shelf. A changed one keeps the slices that have not changed."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from lyra.clock import localize
from lyra.language.kinds.traits import Trait
from lyra.language.text.clean import clean, one_line
from lyra.library.shapes import Document, File
from lyra.library.storing.shelf import Shelf
from lyra.memory import forgotten, privacy
from lyra.slicing import sliced
from lyra.store import new_id, schema, traces
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.index import items
from lyra.store.schema import marks, passages, sources
from lyra.store.work.jobs import Jobs


def store_document(shelf: Shelf, jobs: Jobs, file: File, document: Document) -> None:
    db, account, tally = shelf.db, shelf.account, shelf.tally
    every = {
        forgotten.key(account, "passage", "".join(clean(p.text).split()).encode()): p
        for p in document.passages
    }
    tally.already_there["slices"] += len(document.passages) - len(every)
    gone = forgotten.known(db, account, every)
    tally.skip("slices", "forgotten earlier", len(gone))
    wanted = {digest: passage for digest, passage in every.items() if digest not in gone}
    if not wanted:
        tally.skip("documents", "forgotten earlier" if every else "no text")
        return

    key = forgotten.key(account, "document", clean(f"{file.source}\n{document.part}").encode())
    whole = forgotten.key(account, "document", *every)
    known = _known(shelf, key, whole, every, by_name=shelf.record.uploaded and not document.part)
    if known and shelf.record.local_only and not known.local_only:
        _seal(db, account, known.id)
    if known and known.digest == whole:
        tally.already_there.update(documents=1, slices=len(wanted))
        return

    own = {"digest": whole, "title": one_line(clean(document.title), 500)}
    if known:
        source_id = known.id
        newer = own | {"file_modified": file.modified, "imported_at": shelf.now}
        db.execute(update(sources).filter_by(id=source_id).values(newer))
    else:
        source_id = shelf.add_source(file, key, **own)
    stored = select(passages.c.digest, passages.c.id).filter_by(source_id=source_id)
    old = {row.digest: row.id for row in db.execute(stored)}
    remove_passages(db, account, [id_ for digest, id_ in old.items() if digest not in wanted])

    local_only = shelf.record.local_only or bool(known and known.local_only)
    at, rows, windows = localize(file.modified, shelf.record.tz), [], []
    for number, (digest, passage) in enumerate(wanted.items()):
        place = {"number": number, "place": passage.place and one_line(clean(passage.place), 200)}
        if digest in old:
            db.execute(update(passages).filter_by(id=old[digest]).values(place))
            continue
        passage_id, text = new_id(), clean(passage.text)
        shared = {"account_id": account.id, "source_id": source_id, "digest": digest}
        rows.append(shared | place | {"id": passage_id, "text": text})
        windows += sliced("document", passage_id, text, at, Trait(0), local_only=local_only)
    if rows:
        db.execute(insert(passages), rows)
    items.add(db, jobs, account.id, windows, backlog=True)
    tally.imported.update(documents=1, slices=len(rows))
    tally.already_there["slices"] += len(wanted) - len(rows)


def _known(
    shelf: Shelf, key: bytes, whole: bytes, slices: Collection[bytes], *, by_name: bool
) -> Row[*tuple[Any, ...]] | None:
    """The stored document that this is a version or a copy of."""
    db, mine = shelf.db, select(sources).filter_by(account_id=shelf.account.id)
    namesakes = db.execute(mine.filter_by(key=key)).all()
    if namesakes and not by_name:
        return namesakes[0]
    if copy := db.execute(mine.filter_by(digest=whole)).first():
        return copy
    # An upload has only a name, and many different files are called scan.pdf.
    for namesake in namesakes:
        its = select(passages.c.digest, func.length(passages.c.text))
        old = db.execute(its.filter_by(source_id=namesake.id))
        if sum(chars if digest in slices else -chars for digest, chars in old) > 0:
            return namesake
    return None


def remove_passages(db: Connection, account: Account, ids: Collection[str]) -> None:
    for some in batches(ids):
        traces.drop_prompts_quoting(db, some)
        items.remove(db, account.id, some)
        db.execute(delete(marks).where(marks.c.ref.in_(some)))
        db.execute(delete(passages).where(passages.c.id.in_(some)))


def _seal(db: Connection, account: Account, source_id: str) -> None:
    db.execute(update(sources).filter_by(id=source_id).values(local_only=True))
    its = select(passages.c.id).filter_by(source_id=source_id)
    db.execute(update(schema.items).where(schema.items.c.ref.in_(its)).values(local_only=True))
    privacy.seal_documents(db, account)
