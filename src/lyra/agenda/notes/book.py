"""Changing notes. Writes join the caller's transaction, and each gives a receipt."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from lyra.agenda.notes import indexing, queries
from lyra.agenda.notes.merging import merged
from lyra.agenda.notes.shapes import Content, Note
from lyra.agenda.projects.book import Projects, Seal
from lyra.agenda.source import Source
from lyra.clock import Clock
from lyra.errors import Conflict, InvalidInput
from lyra.language.text.clean import one_line
from lyra.store import Store, new_id, receipts, schema
from lyra.store.accounts import Account
from lyra.store.index import items
from lyra.store.locality import LOCAL_PROJECT
from lyra.store.receipts import Receipt
from lyra.store.schema import note_revisions, note_sources, notes, projects
from lyra.store.work.jobs import Jobs

RECEIPT = "note"
MOST_NOTES = 10_000
_BULLET = re.compile(r"[-*+] (?:\[[ x]\] )?")
Made = tuple[Note, Receipt]


class Clash(Conflict):
    def __init__(self, current: Note) -> None:
        super().__init__(
            f"The note has changed in the same place meanwhile, and is at revision "
            f"{current.revision}. Nothing was saved."
        )
        self.current = current


class Notes:
    """Each change reads its note under the lock, so no writer works from a stale one."""

    def __init__(
        self, store: Store, jobs: Jobs, projects: Projects, seal: Seal, clock: Clock
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._projects = projects
        self._seal = seal
        self._clock = clock

    def lock(self, db: Connection) -> None:
        self._projects.lock(db)

    def make(
        self,
        by: Source,
        content: Content,
        project_id: str | None = None,
        *,
        local_only: bool = False,
        sources: Collection[str] = (),
    ) -> Made:
        """`sources` are the messages that it copies."""
        self.lock(by.db)
        content, note_id, mine = content.checked(), new_id(), {"account_id": by.account.id}
        if (by.db.scalar(select(func.count(notes.c.id)).filter_by(**mine)) or 0) >= MOST_NOTES:
            raise Conflict(f"There are {MOST_NOTES:,} notes. Delete some first.")
        row = {"id": note_id, "revision": 1, "local_only": local_only, "created_at": self._now(by)}
        by.db.execute(insert(notes).values(**row, **mine))
        self._file(by.db, note_id, project_id)
        note = self._keep(by, note_id, 1, content, sources)
        return self._report(by, note, f"Noted: {note.title}", revision=1)

    def append(self, by: Source, note_id: str, text: str, sources: Collection[str] = ()) -> Made:
        old, more = self._locked(by, note_id), Content(text=text).tidied().text
        if not more:
            raise InvalidInput("There is no text to add.")
        joint = "\n\n"
        if bullet := _BULLET.match(old.content.text.rpartition("\n")[2]):
            if _BULLET.match(more):
                joint = "\n"
            elif "\n" not in more:
                joint = "\n" + bullet[0].replace("x", " ")
        new = self._revise(
            by, old, old.content._replace(text=old.content.text + joint + more), sources
        )
        return self._report(
            by, new, f"Added to the note “{new.title}”: {more}", revision=new.revision
        )

    def edit(self, by: Source, note_id: str, base: int | None, **values: Any) -> Made:
        """Its `title`, `text` or `tags`, as changed from revision `base`; or its `project_id`."""
        old, undo = self._locked(by, note_id), dict[str, Any]()
        if "project_id" in values:
            self._file(by.db, note_id, values.pop("project_id"))
            undo["project"] = old.project_id
        if "text" in values and base is None:
            raise InvalidInput("Give `base`, the revision that the new text was made from.")
        began = queries.as_of(by.db, old, old.revision if base is None else base)
        content = merged(began, old.content, began._replace(**values).checked())
        if content is None:
            raise Clash(old)
        return self._change(by, old, content, "changed", **undo)

    def restore(self, by: Source, note_id: str, number: int) -> Made:
        """As a new revision, so that nothing is lost."""
        old = self._locked(by, note_id)
        return self._change(
            by, old, queries.as_of(by.db, old, number), f"restored to revision {number}"
        )

    def remove(self, db: Connection, account: Account, note_id: str, but: str = "") -> None:
        """`but` is an undone receipt, which stays so that a regenerated reply repeats nothing."""
        self.lock(db)
        items.remove(db, account.id, [note_id])
        its = delete(schema.receipts).filter_by(account_id=account.id, ref=note_id)
        db.execute(its.where(schema.receipts.c.id != but))
        db.execute(delete(notes).filter_by(account_id=account.id, id=note_id))

    def undo(self, db: Connection, account: Account, receipt: Receipt) -> None:
        """Takes back one change, and keeps those made since."""
        by, how = Source(db, account), receipt.undo
        note = self._locked(by, receipt.ref)
        content = note.content
        if number := how.get("revision"):
            after = queries.as_of(db, note, number)
            before = queries.as_of(db, note, number - 1) if number > 1 else after._replace(text="")
            if number == 1 and content == after:
                indexing.mark_copies(self._store, db, account, note, Content())
                return self.remove(db, account, note.id, but=receipt.id)
            without = merged(after, content, before)
            if without is None or without == content != before or not any(without[:2]):
                raise Conflict("The note was edited since. Edit it, or restore a revision.")
            content = without
        if "project" in how:
            self._file(db, note.id, db.scalar(select(projects.c.id).filter_by(id=how["project"])))
        self._revise(by, note, content)
        return None

    def reindex(self, db: Connection, account: Account, note_id: str) -> Note:
        note = queries.get(db, account, note_id)
        items.remove(db, account.id, [note_id])
        items.add(db, self._jobs, account.id, indexing.items_of(note))
        if note.local_only:
            self._seal(db, account, ())  # for the replies that have drawn on it
        return note

    def seal_project(self, db: Connection, account: Account, project_id: str) -> None:
        db.execute(update(notes).filter_by(project_id=project_id).values(local_only=True))
        self._seal(db, account, ())

    def _file(self, db: Connection, note_id: str, project_id: str | None) -> None:
        """What has been in a local-only project stays local."""
        local = db.scalar(select(LOCAL_PROJECT).where(projects.c.id == project_id))
        sealed = {"local_only": True} if local else {}
        db.execute(update(notes).filter_by(id=note_id).values(project_id=project_id, **sealed))

    def _locked(self, by: Source, note_id: str) -> Note:
        self.lock(by.db)
        return queries.get(by.db, by.account, note_id)

    def _change(self, by: Source, old: Note, content: Content, how: str, **undo: Any) -> Made:
        new = self._revise(by, old, content)
        if new.revision > old.revision:
            undo["revision"] = new.revision
        return self._report(by, new, f"Note {how if undo else 'unchanged'}: {new.title}", **undo)

    def _revise(
        self, by: Source, old: Note, content: Content, sources: Collection[str] = ()
    ) -> Note:
        content = content.checked()
        if content == old.content:
            return self.reindex(by.db, by.account, old.id)
        indexing.mark_copies(self._store, by.db, by.account, old, content)
        by.db.execute(update(notes).filter_by(id=old.id).values(revision=old.revision + 1))
        return self._keep(by, old.id, old.revision + 1, content, sources)

    def _keep(
        self, by: Source, note_id: str, number: int, content: Content, sources: Collection[str]
    ) -> Note:
        this = {"account_id": by.account.id, "note_id": note_id, "number": number}
        by.db.execute(insert(note_revisions).values(**this, **content._asdict(), at=self._now(by)))
        if rows := [this | {"message_id": m} for m in {*sources, by.message_id} if m]:
            by.db.execute(insert(note_sources), rows)
        return self.reindex(by.db, by.account, note_id)

    def _now(self, by: Source) -> datetime:
        return by.at or self._clock()

    def _report(self, by: Source, note: Note, text: str, **undo: Any) -> Made:
        if note.project_id:
            self._projects.touch(by.db, note.project_id, self._now(by))
        return note, receipts.issue(
            by.db,
            by.account,
            RECEIPT,
            one_line(text, 300),
            ref=note.id,
            undo=undo,
            message_id=by.message_id,
            at=self._clock(),
        )
