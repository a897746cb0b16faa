"""Notes."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from lyra.actions import Result
from lyra.agenda.notes import queries, shapes
from lyra.agenda.notes.book import Clash
from lyra.agenda.notes.shapes import Content
from lyra.app import App
from lyra.features.notes import actions
from lyra.server.access import Granted, Lyra, Who
from lyra.server.access.grant import Grant
from lyra.server.access.limits import project_for
from lyra.server.shapes import Changed, Deleted, Limit, NoLocalOnly, Receipt, Time
from lyra.store import receipts
from lyra.store.paging import cursor_after, decode_cursor
from lyra.store.schema import note_revisions, notes

router = APIRouter(prefix="/api/notes", tags=["notebook"])


class Note(Changed):
    id: str
    title: str
    text: str
    tags: list[str]
    revision: int
    project_id: str | None
    local_only: bool
    created_at: Time
    updated_at: Time

    @classmethod
    def of(cls, note: shapes.Note, receipt: receipts.Receipt | None = None) -> Self:
        given = Receipt.of(receipt) if receipt else None
        return cls(**vars(note), **_shown(note.content), receipt=given)

    @classmethod
    def made(cls, result: Result[shapes.Note]) -> Self:
        return cls.of(result.value, result.receipt)


class NotePage(BaseModel):
    notes: list[Note]
    next_cursor: str | None


class Revision(BaseModel):
    revision: int
    at: Time
    title: str
    text: str
    tags: list[str]


class Revisions(BaseModel):
    revisions: list[Revision]


class Clashed(BaseModel):
    detail: str
    current: Note


class NewNote(BaseModel):
    text: str = ""
    title: str = Field("", description="If empty, the first line stands in")
    tags: list[str] = []
    project: str | None = None
    local_only: bool = False


class NoteChanges(NoLocalOnly):
    base: int | None = Field(None, description="The revision that was edited. `text` needs it")
    title: str | None = None
    text: str | None = None
    tags: list[str] | None = None
    project: str | None = Field(None, description="Null takes it out of its project")


class Addition(NoLocalOnly):
    text: str


def _shown(content: Content) -> dict[str, Any]:
    return {"title": content.heading, "text": content.text, "tags": [*content.tags]}


def _project(lyra: App, grant: Grant, named: str | None) -> str | None:
    with lyra.store.read() as db:
        return project_for(db, grant, named)


@router.get("")
def list_notes(
    lyra: Lyra,
    account: Who,
    grant: Granted,
    tag: str | None = None,
    project: str | None = None,
    limit: Limit = 100,
    cursor: str | None = None,
) -> NotePage:
    """Newest first."""
    with lyra.store.read() as db:
        project_id = project_for(db, grant, project)
        its = [notes.c.project_id == project_id] if project_id else []
        found = queries.where(db, account, *its)
    found = [note for note in found if not tag or tag.lower() in note.content.tags]
    found.sort(key=lambda note: (note.created_at, note.id), reverse=True)
    if cursor:
        after = decode_cursor(cursor)
        found = [note for note in found if (note.created_at, note.id) < after]
    return NotePage(
        notes=[Note.of(note) for note in found[:limit]],
        next_cursor=cursor_after(found, limit, lambda row: (row.created_at, row.id)),
    )


@router.post("")
def make_note(body: NewNote, lyra: Lyra, account: Who, grant: Granted) -> Note:
    project = _project(lyra, grant, body.project)
    call = actions.save_note(body.title, body.text, body.tags, project, local_only=body.local_only)
    return Note.made(lyra.do(account, call))


@router.get("/{note_id}")
def get_note(note_id: str, lyra: Lyra, account: Who) -> Note:
    with lyra.store.read() as db:
        return Note.of(queries.get(db, account, note_id))


@router.patch("/{note_id}", response_model=Note, responses={409: {"model": Clashed}})
def edit_note(
    note_id: str, body: NoteChanges, lyra: Lyra, account: Who, grant: Granted
) -> Note | JSONResponse:
    """It is merged with edits made since `base`, unless they overlap."""
    values = body.model_dump(exclude_none=True, exclude={"base", "project"})
    if "project" in body.model_fields_set:
        values["project"] = _project(lyra, grant, body.project)
    try:
        return Note.made(
            lyra.do(account, actions.edit_note(note_id, base=body.base, values=values))
        )
    except Clash as clash:
        answer = Clashed(detail=str(clash), current=Note.of(clash.current))
        return JSONResponse(answer.model_dump(mode="json"), 409)


@router.delete("/{note_id}")
def delete_note(note_id: str, lyra: Lyra, account: Who) -> Deleted:
    """With its revisions, and for good."""
    lyra.do(account, actions.delete_note(note_id))
    return Deleted(id=note_id, note=lyra.voice_warning(account, others=[note_id]))


@router.post("/{note_id}/append")
def append_to_note(note_id: str, body: Addition, lyra: Lyra, account: Who) -> Note:
    return Note.made(lyra.do(account, actions.append_note(note_id, body.text)))


@router.get("/{note_id}/revisions")
def list_revisions(
    note_id: str,
    lyra: Lyra,
    account: Who,
    limit: Limit = 20,
    before: Annotated[int | None, Query(ge=1)] = None,
) -> Revisions:
    """Newest first."""
    with lyra.store.read() as db:
        last = queries.get(db, account, note_id).revision
        last = min(last, before - 1) if before else last
        found = queries.revisions(
            db, note_id, note_revisions.c.number.between(last - limit + 1, last)
        )
    return Revisions(
        revisions=[Revision(revision=n, at=at, **_shown(said)) for n, at, said in reversed(found)]
    )


@router.post("/{note_id}/revisions/{number}/restore")
def restore_note(note_id: str, number: int, lyra: Lyra, account: Who) -> Note:
    return Note.made(lyra.do(account, actions.restore_note(note_id, number)))
