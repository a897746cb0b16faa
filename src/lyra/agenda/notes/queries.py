"""Reading notes."""

from sqlalchemy import ColumnElement, Connection, func, select

from lyra.agenda.notes.shapes import Content, Note, Revision
from lyra.agenda.projects.standing import Filed
from lyra.errors import Conflict, NotFound
from lyra.language.text.terms import fold, terms
from lyra.store.accounts import Account
from lyra.store.locality import LOCAL_NOTE
from lyra.store.schema import note_revisions, notes

n, r = notes.c, note_revisions.c


def where(db: Connection, account: Account, *which: ColumnElement[bool]) -> list[Note]:
    """The most recently changed first."""
    found = (
        select(n.id, n.project_id, LOCAL_NOTE, n.created_at, n.revision, r.at)
        .add_columns(r.title, r.text, r.tags)
        .join_from(notes, note_revisions, (r.note_id == n.id) & (r.number == n.revision))
        .where(n.account_id == account.id, *which)
        .order_by(r.at.desc(), n.id.desc())
    )
    return [
        Note(id_, project, local, made, number, at, Content(title, text, tuple(tags)))
        for id_, project, local, made, number, at, title, text, tags in db.execute(found)
    ]


def get(db: Connection, account: Account, note_id: str) -> Note:
    if found := where(db, account, n.id == note_id):
        return found[0]
    raise NotFound("No note has that id.")


def called(db: Connection, account: Account, name: str) -> Note | None:
    """The one with that title, or else with those words in its title."""
    every, words = where(db, account), set(terms(name))
    found = (
        [note for note in every if fold(note.title) == fold(name)]
        or [note for note in every if words and words == set(terms(note.title))]
        or [note for note in every if words and words <= set(terms(note.title))]
    )
    if len(found) > 1:
        raise Conflict(f"{len(found)} notes have those words in their titles. Say which one.")
    return found[0] if found else None


def revisions(db: Connection, note_id: str, *which: ColumnElement[bool]) -> list[Revision]:
    """The oldest first."""
    found = select(r.number, r.at, r.title, r.text, r.tags).where(r.note_id == note_id, *which)
    return [
        Revision(number, at, Content(title, text, tuple(tags)))
        for number, at, title, text, tags in db.execute(found.order_by(r.number))
    ]


def as_of(db: Connection, note: Note, number: int) -> Content:
    if not 1 <= number <= note.revision:
        raise NotFound(f"The note has no revision {number}. Its latest is {note.revision}.")
    return revisions(db, note.id, r.number == number)[0].content


def of_project(db: Connection, account: Account, project_id: str) -> list[Filed]:
    # A note is its own source: a reply that names it goes when it is forgotten.
    its = where(db, account, n.project_id == project_id)
    return [Filed(note.id, note.title, note.id, note.local_only) for note in its]


def titles(db: Connection, account: Account) -> list[tuple[str, str, bool]]:
    """The id, title and local-only mark of each, without reading all of their text."""
    found = (
        select(n.id, r.title, func.substr(r.text, 1, 200), LOCAL_NOTE)
        .join_from(notes, note_revisions, (r.note_id == n.id) & (r.number == n.revision))
        .where(n.account_id == account.id)
        .order_by(r.at.desc(), n.id.desc())
    )
    return [
        (id_, Content(title, text).heading, local) for id_, title, text, local in db.execute(found)
    ]
