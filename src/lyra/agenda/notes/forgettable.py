"""Forgetting notes. One that others have added to loses only the lines that must go."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Connection, select, update

from lyra.agenda.notes import queries
from lyra.agenda.notes.book import Notes
from lyra.agenda.notes.shapes import Content, Note
from lyra.store import receipts
from lyra.store.accounts import Account
from lyra.store.forgettable import Found, Target
from lyra.store.schema import note_revisions, note_sources, notes

WHOLE, LINE, TITLE, REVISION = "note", "note line", "note title", "note revision"


class ForgettableNotes:
    tables = (notes, note_revisions, note_sources)

    def __init__(self, book: Notes) -> None:
        self._notes = book

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        dictated: dict[str, set[int]] = {}
        for row in db.execute(select(note_sources).filter_by(account_id=account.id)):
            if row.message_id in target.message_ids:
                dictated.setdefault(row.note_id, set()).add(row.number)
        return [
            found
            for note in queries.where(db, account)
            for found in _going(db, note, dictated.get(note.id, ()), target)
        ]

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        by_note: dict[str, set[Found]] = {}
        for thing in found:
            by_note.setdefault(thing.id.partition("/")[0], set()).add(thing)
        for note_id, parts in by_note.items():
            if any(part.kind == WHOLE for part in parts):
                self._notes.remove(db, account, note_id)
            else:
                _scrub(db, note_id, parts)
                receipts.drop(db, account, [note_id])
                self._notes.reindex(db, account, note_id)


def _going(db: Connection, note: Note, dictated: Collection[int], target: Target) -> list[Found]:
    history = [revision.content for revision in queries.revisions(db, note.id)]
    parts = dict.fromkeys(part for n in sorted(dictated) for part in _added(note.id, history, n))
    *earlier, left = (_without(content, note.id, parts) for content in history)
    emptied = bool(parts) and not (left.text or left.title)
    if note.id in target.ids or emptied or target.holds(*left):
        return [Found(WHOLE, note.id, note.title)]
    old = [
        Found(REVISION, f"{note.id}/{number}", f"{content.heading} (revision {number})")
        for number, content in enumerate(earlier, 1)
        if target.holds(*content)
    ]
    return [*parts, *old]


def _added(note_id: str, history: Sequence[Content], number: int) -> Iterator[Found]:
    before, after = [Content(), *history][number - 1 : number + 1]
    if after.title and after.title != before.title:
        yield Found(TITLE, note_id, after.title)
    had = set(before.lines)
    yield from (Found(LINE, note_id, x) for x in after.lines if x.strip() and x not in had)


def _without(content: Content, note_id: str, parts: Collection[Found]) -> Content:
    lines = [line for line in content.lines if Found(LINE, note_id, line) not in parts]
    title = "" if Found(TITLE, note_id, content.title) in parts else content.title
    return Content(title, "\n".join(lines), content.tags).tidied()


def _scrub(db: Connection, note_id: str, parts: Collection[Found]) -> None:
    """An old revision that holds the words keeps only what the note still says."""
    history, ids = queries.revisions(db, note_id), {part.id for part in parts}
    current = _without(history[-1].content, note_id, parts)
    standing = set(current.lines)
    for number, _, content in history:
        left = _without(content, note_id, parts)
        if f"{note_id}/{number}" in ids:
            left = current._replace(text="\n".join(x for x in left.lines if x in standing)).tidied()
        this = update(note_revisions).filter_by(note_id=note_id, number=number)
        if left != content:
            db.execute(this.values(left._asdict()))
