"""Projects. One is named by its id, its name or an alias."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sqlalchemy import delete, insert

from lyra.agenda.projects import book, queries, shapes
from lyra.agenda.projects.standing import standing
from lyra.agenda.reminders import book as reminders
from lyra.agenda.reminders.shapes import Status as TaskStatus
from lyra.agenda.source import Source
from lyra.errors import NotFound
from lyra.server.access import Granted, Lyra, Who
from lyra.server.routes.api.reminders import Reminder
from lyra.server.shapes import Changed, Limit, Receipt, Ref, SessionId, Time
from lyra.store import receipts
from lyra.store.paging import cursor_after, decode_cursor
from lyra.store.schema import project_reminders, project_sessions

router = APIRouter(prefix="/api/projects", tags=["notebook"])
Text = Annotated[str, Field(max_length=book.MAX_TEXT)]


class Project(Changed):
    id: str
    name: str
    aliases: list[str]
    status: shapes.Status
    local_only: bool
    created_at: Time
    active_at: Time


class Decision(Changed):
    id: str
    text: str
    quote: str
    at: Time
    replaced_by: str | None
    message_id: str | None


class Task(Changed):
    id: str
    text: str
    status: TaskStatus
    at: Time


class Note(BaseModel):
    id: str
    title: str


class Standing(Project):
    decisions: list[Decision]
    tasks: list[Task]
    reminders: list[Reminder]
    notes: list[Note]
    sessions: list[str]
    text: str = Field(description="Where it stands, in words")


class Page(BaseModel):
    projects: list[Project]
    next_cursor: str | None


class New(BaseModel):
    name: Text
    aliases: list[Text] = []
    local_only: bool = False


class Changes(BaseModel):
    name: Text | None = None
    aliases: list[Text] | None = None
    status: shapes.Status | None = None
    local_only: bool | None = None


class NewDecision(BaseModel):
    text: Text
    replaces: str | None = None


class NewTask(BaseModel):
    text: Text


class TaskChanges(BaseModel):
    text: Text | None = None
    status: TaskStatus | None = None


def _with_receipt(made: tuple[object, receipts.Receipt]) -> dict[str, object]:
    return vars(made[0]) | {"receipt": Receipt.of(made[1])}


@router.get("")
def list_projects(
    lyra: Lyra, account: Who, grant: Granted, limit: Limit = 100, cursor: str | None = None
) -> Page:
    """Newest first."""
    with lyra.store.read() as db:
        found = sorted(queries.every(db, account), key=lambda p: (p.created_at, p.id), reverse=True)
    if grant.project_id:
        found = [p for p in found if p.id == grant.project_id]
    if cursor:
        found = [p for p in found if (p.created_at, p.id) < decode_cursor(cursor)]
    return Page(
        projects=[Project(**vars(project)) for project in found[:limit]],
        next_cursor=cursor_after(found, limit, lambda row: (row.created_at, row.id)),
    )


@router.post("")
def start_project(body: New, lyra: Lyra, account: Who) -> Project:
    with lyra.store.write() as db:
        made = lyra.notebook.projects.start(Source(db, account), **body.model_dump())
    return Project.model_validate(_with_receipt(made))


@router.get("/{project}")
def get_project(project: str, lyra: Lyra, account: Who) -> Standing:
    now = lyra.now(account)
    with lyra.store.read() as db:
        state = standing(db, account, queries.get(db, account, project), lyra.notebook.notes_of)
    return Standing(
        **vars(state.project),
        decisions=[Decision(**vars(decision)) for decision in state.decisions],
        tasks=[Task(**vars(task)) for task in state.tasks],
        reminders=[*map(Reminder.of, state.reminders)],
        notes=[Note(id=note.id, title=note.title) for note in state.notes],
        sessions=[*state.sessions],
        text=state.in_words(now).text,
    )


@router.patch("/{project}")
def change_project(project: str, body: Changes, lyra: Lyra, account: Who) -> Project:
    with lyra.store.write() as db:
        old, values = queries.get(db, account, project), body.model_dump(exclude_none=True)
        made = lyra.notebook.projects.change(Source(db, account), old, **values)
    return Project.model_validate(_with_receipt(made))


@router.delete("/{project}")
def delete_project(project: str, lyra: Lyra, account: Who) -> Ref:
    """With its decisions and tasks. Its talk, notes and reminders stay."""
    with lyra.store.write() as db:
        gone = queries.get(db, account, project).id
        lyra.notebook.projects.remove(db, account, [gone])
        receipts.drop(db, account, [gone])
    return Ref(id=gone)


@router.post("/{project}/decisions")
def decide(project: str, body: NewDecision, lyra: Lyra, account: Who) -> Decision:
    with lyra.store.write() as db:
        its = queries.get(db, account, project)
        old = queries.decisions(db, account, project_id=its.id, id=body.replaces or "")
        if body.replaces and not old:
            raise NotFound("The project has no decision with that id.")
        replaces = old[0] if old else None
        made = lyra.notebook.projects.decide(
            Source(db, account), its, body.text, body.text, replaces
        )
    return Decision.model_validate(_with_receipt(made))


@router.post("/{project}/tasks")
def add_task(project: str, body: NewTask, lyra: Lyra, account: Who) -> Task:
    with lyra.store.write() as db:
        its = queries.get(db, account, project)
        made = lyra.notebook.projects.add_task(Source(db, account), its, body.text)
    return Task.model_validate(_with_receipt(made))


@router.patch("/{project}/tasks/{task_id}")
def change_task(project: str, task_id: str, body: TaskChanges, lyra: Lyra, account: Who) -> Task:
    with lyra.store.write() as db:
        its = queries.get(db, account, project)
        if not (old := queries.tasks(db, account, project_id=its.id, id=task_id)):
            raise NotFound("The project has no task with that id.")
        made = lyra.notebook.projects.change_task(
            Source(db, account), its, old[0], body.text, body.status
        )
    return Task.model_validate(_with_receipt(made))


@router.delete("/{project}/tasks/{part_id}")
@router.delete("/{project}/decisions/{part_id}")
def delete_part(project: str, part_id: str, lyra: Lyra, account: Who) -> Ref:
    with lyra.store.write() as db:
        this = {"project_id": queries.get(db, account, project).id, "id": part_id}
        if not (queries.tasks(db, account, **this) or queries.decisions(db, account, **this)):
            raise NotFound("The project has no task or decision with that id.")
        lyra.notebook.projects.remove(db, account, [part_id])
        receipts.drop(db, account, [part_id])
    return Ref(id=part_id)


@router.put("/{project}/sessions/{session_id:path}")
def adopt_session(project: str, session_id: SessionId, lyra: Lyra, account: Who) -> Changed:
    with lyra.store.write() as db:
        lyra.notebook.projects.lock(db)
        its = queries.get(db, account, project)
        receipt = lyra.notebook.projects.adopt(Source(db, account), its, session_id)
    return Changed(receipt=Receipt.of(receipt))


@router.delete("/{project}/sessions/{session_id:path}")
def release_session(project: str, session_id: SessionId, lyra: Lyra, account: Who) -> Ref:
    with lyra.store.write() as db:
        its = queries.get(db, account, project).id
        db.execute(delete(project_sessions).filter_by(project_id=its, session_id=session_id))
    return Ref(id=session_id)


@router.put("/{project}/reminders/{reminder_id}")
def adopt_reminder(project: str, reminder_id: str, lyra: Lyra, account: Who) -> Ref:
    with lyra.store.write() as db:
        lyra.notebook.projects.lock(db)
        its = queries.get(db, account, project)
        this = {"account_id": account.id, "reminder_id": reminders.get(db, account, reminder_id).id}
        db.execute(delete(project_reminders).filter_by(**this))
        db.execute(insert(project_reminders).values(**this, project_id=its.id))
        if its.local_only:
            lyra.notebook.projects.seal(db, account, its.id)
    return Ref(id=reminder_id)
