"""Writing, reading and deleting notes."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from lyra.actions import Effect, Question, Result, Run, Undo, action
from lyra.actions.arguments import Offset, ProjectName, Prose, Words, page
from lyra.actions.deleting import FINAL, deleted
from lyra.agenda.notes import book, queries
from lyra.agenda.notes.book import Made, Notes
from lyra.agenda.notes.shapes import Content, Note
from lyra.agenda.projects.book import Projects
from lyra.agenda.saying import Saying
from lyra.errors import Conflict, NotFound
from lyra.features.projects import actions as projects
from lyra.features.projects.rules import at_hand
from lyra.language.grounding import named_by
from lyra.language.text.terms import fold
from lyra.store.receipts import Receipt

PIECE = 20_000  # characters of a note in one answer
Which = Annotated[Words, Field(description="Its id, or words from its title")]


def _undo(run: Run, receipt: Receipt) -> None:
    run.use(Notes).undo(run.db, run.account, receipt)


def _origin(run: Run, receipt: Receipt) -> Saying:
    return about("", *queries.where(run.db, run.account, queries.n.id == receipt.ref))


UNDO = Undo(book.RECEIPT, _undo, _origin)


@action(Effect.READ, tool=True, mcp=True, in_project=True)
def read_notes(
    run: Run, id: Which | None = None, project: ProjectName | None = None, offset: Offset = 0
) -> Result[None]:
    """With `id`, read that note. Without, list notes, last changed first, or only those of
    `project`. To find a note by what it says, use recall."""
    if id:
        note, end = _find(run, id), offset + PIECE
        text = note.content.text
        piece = {"text": text[offset:end], "next_offset": end if end < len(text) else None}
        return Result(None, about("", note), data=_shown(note) | piece)
    its = projects.id_of(run, project)
    found = [note for note in _every(run) if its in (None, note.project_id)]
    return Result(None, about("", *found), data=page("notes", [*map(_shown, found)], offset))


@action(Effect.ADD, UNDO, tool=True, mcp=True, in_project=True)
def save_note(
    run: Run,
    title: Words,
    text: Prose,
    tags: Sequence[Words] = (),
    project: ProjectName | None = None,
    *,
    local_only: bool = False,
    sources: Sequence[str] = (),
) -> Result[Note]:
    """Save a new note, in Markdown."""
    if run.door == "tool" and any(fold(note.title) == fold(title) for note in _every(run)):
        raise Conflict("A note has that title already. Append to it, or choose another title.")
    filed = projects.id_of(run, project)
    if not filed and run.message_id and (here := at_hand(run)) and run.shows(here):
        filed = here.id
    content, private = Content(title, text, (*tags,)), local_only or run.caller.local_only
    made = run.use(Notes).make(run.by, content, filed, local_only=private, sources=sources)
    return _done(run, made)


@action(Effect.ADD, UNDO, tool=True, mcp=True, in_project=True)
def append_note(run: Run, id: Which, text: Prose, *, sources: Sequence[str] = ()) -> Result[Note]:
    """Add text to the end of a note."""
    return _done(run, run.use(Notes).append(run.by, _find(run, id).id, text, sources))


@action(Effect.CHANGE, UNDO)
def edit_note(run: Run, id: Which, *, base: int | None, values: Mapping[str, Any]) -> Result[Note]:
    """Its `title`, `text` or `tags`, as changed from revision `base`; or its `project`."""
    values = dict(values)
    if "project" in values:
        values["project_id"] = projects.id_of(run, values.pop("project"))
    return _done(run, run.use(Notes).edit(run.by, _find(run, id).id, base, **values))


@action(Effect.CHANGE, UNDO)
def restore_note(run: Run, id: Which, revision: int) -> Result[Note]:
    return _done(run, run.use(Notes).restore(run.by, _find(run, id).id, revision))


def _ask_to_delete(run: Run, id: Which) -> Question:
    note = _find(run, id)
    warning = run.services.voice_warning(run.account, [note.id])
    asked = f"{warning} Delete the note “{note.title}” and its revisions, for good?".lstrip()
    yes = [delete_note(note.id, revision=note.revision)]
    return Question(about(f'{asked} Say "yes" to go ahead.', note), yes)


@action(Effect.DESTROY, FINAL, ask=_ask_to_delete, tool=True)
def delete_note(run: Run, id: Which, *, revision: int | None = None) -> Result[str]:
    """Delete a note."""
    if revision is not None:
        now = queries.where(run.db, run.account, queries.n.id == id)
        if [note.revision for note in now] != [revision]:
            raise Conflict("The note has been changed or deleted since I asked.")
    gone = _find(run, id).id
    run.use(Notes).remove(run.db, run.account, gone)
    return deleted(run, "The note", gone)


def about(text: str, *shown: Note) -> Saying:
    return Saying(text, tuple(note.id for note in shown), any(note.local_only for note in shown))


def _every(run: Run) -> list[Note]:
    every = queries.where(run.db, run.account)
    return [
        n for n in every if run.shows(n) and run.reaches(n.project_id) and n.id not in run.muted
    ]


def _find(run: Run, which: str) -> Note:
    for note in queries.where(run.db, run.account, queries.n.id == which):
        if run.shows(note) and run.reaches(note.project_id):
            return note
    if run.door != "direct" and (named := named_by(which, _every(run), lambda note: note.title)):
        return named
    raise NotFound("No note has that id.")


def _done(run: Run, made: Made) -> Result[Note]:
    note, receipt = made
    if note.project_id and run.door == "talk":
        project = projects.find(run, note.project_id)
        run.use(Projects).link(run.db, run.account, project, [run.heard.message_id])
    return Result(note, about(receipt.text, note), receipt, _shown(note))


def _shown(note: Note) -> dict[str, Any]:
    plain = {name: getattr(note, name) for name in ("id", "title", "project_id", "updated_at")}
    return plain | {"tags": note.content.tags}
