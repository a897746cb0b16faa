"""Reading notes, and writing more. No tool takes text out of one."""

from pydantic import Field
from sqlalchemy import Connection

from lyra.agenda.notes import queries
from lyra.agenda.notes.shapes import Content, Note
from lyra.errors import NotFound
from lyra.memory import marks
from lyra.server.mcp.shapes import Answer, Caller, Offset, ProjectName, Tool, page
from lyra.turn.tools.shapes import Arguments, Prose, Words

PIECE = 20_000  # characters of a note in one answer


class Read(Arguments):
    """With `id`, read that note. Without, list notes, last changed first. To find a note by what
    it says, use recall."""

    id: Words | None = None
    project: ProjectName | None = Field(None, description="List only this project's")
    offset: Offset = 0


class Save(Arguments):
    """Save a new note, in Markdown."""

    title: Words
    text: Prose
    tags: list[Words] = Field(default_factory=list)
    project: ProjectName | None = None


class Append(Arguments):
    """Add text to the end of a note."""

    id: Words
    text: Prose


def _read(caller: Caller, given: Read) -> Answer:
    with caller.lyra.store.read() as db:
        if given.id:
            note, end = _get(caller, db, given.id), given.offset + PIECE
            text = note.content.text
            following = end if end < len(text) else None
            return _shown(note) | {"text": text[given.offset : end], "next_offset": following}
        project = caller.project_id(db, given.project)
        its = [queries.n.project_id == project] if project else []
        muted, every = marks.silenced(db, caller.account), queries.where(db, caller.account, *its)
    found = [_shown(note) for note in every if caller.shows(note) and note.id not in muted]
    return page("notes", found, given.offset)


def _save(caller: Caller, given: Save) -> Answer:
    book, content = caller.lyra.notebook.notes, Content(given.title, given.text, (*given.tags,))
    with caller.lyra.store.write() as db:
        book.lock(db)
        project = caller.project_id(db, given.project)
        return _shown(book.make(caller.by(db), content, project, local_only=caller.local)[0])


def _append(caller: Caller, given: Append) -> Answer:
    book = caller.lyra.notebook.notes
    with caller.lyra.store.write() as db:
        book.lock(db)
        return _shown(book.append(caller.by(db), _get(caller, db, given.id).id, given.text)[0])


def _get(caller: Caller, db: Connection, note_id: str) -> Note:
    for note in queries.where(db, caller.account, queries.n.id == note_id):
        if caller.shows(note) and caller.reaches(note.project_id):
            return note
    raise NotFound("No note has that id. read_notes lists them.")


def _shown(note: Note) -> Answer:
    plain = {name: getattr(note, name) for name in ("id", "title", "project_id", "updated_at")}
    return plain | {"tags": note.content.tags}


TOOLS = (
    Tool("read_notes", Read, _read),
    Tool("save_note", Save, _save, "adds"),
    Tool("append_note", Append, _append, "adds"),
)
