"""Writing and reading notes, and proposing to delete one."""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from lyra.agenda.notes import book, queries
from lyra.agenda.notes.shapes import Content, Note
from lyra.agenda.projects.queries import at_hand
from lyra.agenda.saying import Saying
from lyra.errors import Conflict, InvalidInput
from lyra.language.text.terms import fold, terms
from lyra.store import receipts
from lyra.store.accounts import Account
from lyra.turn.tools.shapes import Arguments, Proposal, Prose, Spec, Use, Words, lines, quoted

DELETION = "deletion"  # a kind of receipt
SHOWN = 3000  # characters of a note


class Save(Arguments):
    """Save a new note."""

    title: Words
    text: Prose


class Append(Save):
    """Add text to the end of a note."""


class Read(Arguments):
    """Read a note, or with no title list them."""

    title: Words | None = None


class Delete(Arguments):
    """Delete a note."""

    title: Words


def _save(use: Use, given: Save) -> Saying:
    heard = use.heard
    if any(fold(note.title) == fold(given.title) for note in _every(use)):
        raise Conflict("A note has that title already. Append to it, or choose another title.")
    project = at_hand(use.db, heard.account, heard.session_id, heard.text, heard.at)
    filed = project.id if project and use.shows(project) else None
    note, _ = use.books.notebook.notes.make(use.by, Content(given.title, given.text), filed)
    return _about(f"Saved the note {quoted(note.title)}.", note)


def _append(use: Use, given: Append) -> Saying:
    note, _ = use.books.notebook.notes.append(use.by, _called(use, given.title).id, given.text)
    return _about(f"Added to the note {quoted(note.title)}.", note)


def _read(use: Use, given: Read) -> Saying:
    if not given.title:
        every = _every(use)
        return _about(lines([quoted(note.title) for note in every], "There are no notes."), *every)
    note = _called(use, given.title)
    text = note.content.text
    rest = f" and {len(text) - SHOWN:,} characters more" * (len(text) > SHOWN)
    # Its line breaks are kept, as escapes.
    body = " ".join(json.dumps(text[:SHOWN], ensure_ascii=False).splitlines())
    return _about(f"The note {quoted(note.title)} says: {body}{rest}", note)


def _delete(use: Use, given: Delete) -> Proposal:
    note = _called(use, given.title)
    warning = use.books.voice_warning(use.heard.account, [note.id])
    asked = f"{warning} Delete the note “{note.title}” and its revisions, for good?"
    question = _about(asked.lstrip(), note)
    return Proposal(question, {"kind": "note", "id": note.id, "revision": note.revision})


def confirmed(use: Use, about: Mapping[str, Any]) -> Saying:
    db, heard = use.db, use.heard
    found = queries.where(db, heard.account, queries.n.id == about["id"])
    if [note.revision for note in found] != [about["revision"]]:
        raise Conflict("The note has been changed or deleted since I asked.")
    use.books.notebook.notes.remove(db, heard.account, about["id"])
    text = "The note is deleted."  # with no title, which is to go too
    receipts.issue(
        db,
        heard.account,
        DELETION,
        text,
        ref=about["id"],
        undo={},
        message_id=heard.message_id,
        at=heard.at,
    )
    return Saying(text)


def no_way_back(db: Connection, account: Account, receipt: receipts.Receipt) -> None:
    raise Conflict("A deleted note cannot be brought back.")


def _every(use: Use) -> list[Note]:
    every = queries.where(use.db, use.heard.account)
    return [note for note in every if use.shows(note) and note.id not in use.muted]


def _called(use: Use, title: str) -> Note:
    every, words = _every(use), set(terms(title))
    found = [note for note in every if fold(note.title) == fold(title)]
    found = found or [note for note in every if words and words <= set(terms(note.title))]
    if len(found) != 1:
        raise InvalidInput(f"{len(found)} notes have those words in the title. It must be one.")
    return found[0]


def _about(text: str, *shown: Note) -> Saying:
    return Saying(text, tuple(note.id for note in shown), any(note.local_only for note in shown))


TOOLS = (
    Spec("save_note", Save, _save, "adds", book.RECEIPT),
    Spec("append_note", Append, _append, "adds", book.RECEIPT),
    Spec("read_note", Read, _read),
    Spec("delete_note", Delete, _delete, "asks"),
)
