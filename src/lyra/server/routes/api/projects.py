"""Projects. One is named by its id, its name or an alias."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lyra.actions import Result
from lyra.agenda.projects import book, queries, shapes
from lyra.agenda.projects.standing import standing
from lyra.agenda.reminders.shapes import Status as TaskStatus
from lyra.features.projects import actions
from lyra.server.access import Granted, Lyra, Who
from lyra.server.routes.api.reminders import Reminder
from lyra.server.shapes import Changed, Limit, Receipt, Ref, SessionId, Time
from lyra.store.paging import cursor_after, decode_cursor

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


def _with_receipt(made: Result[Any]) -> dict[str, object]:
    return dict(vars(made.value)) | {"receipt": Receipt.of_result(made)}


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
    call = actions.start_project(body.name, aliases=body.aliases, local_only=body.local_only)
    return Project.model_validate(_with_receipt(lyra.do(account, call)))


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
    call = actions.change_project(project, **body.model_dump())
    return Project.model_validate(_with_receipt(lyra.do(account, call)))


@router.delete("/{project}")
def delete_project(project: str, lyra: Lyra, account: Who) -> Ref:
    """With its decisions and tasks. Its talk, notes and reminders stay."""
    return Ref(id=lyra.do(account, actions.delete_project(project)).value)


@router.post("/{project}/decisions")
def decide(project: str, body: NewDecision, lyra: Lyra, account: Who) -> Decision:
    call = actions.record_decision(project, body.text, body.replaces)
    return Decision.model_validate(_with_receipt(lyra.do(account, call)))


@router.post("/{project}/tasks")
def add_task(project: str, body: NewTask, lyra: Lyra, account: Who) -> Task:
    return Task.model_validate(
        _with_receipt(lyra.do(account, actions.add_task(project, body.text)))
    )


@router.patch("/{project}/tasks/{task_id}")
def change_task(project: str, task_id: str, body: TaskChanges, lyra: Lyra, account: Who) -> Task:
    call = actions.change_task(project, task_id, body.text, body.status)
    return Task.model_validate(_with_receipt(lyra.do(account, call)))


@router.delete("/{project}/tasks/{part_id}")
@router.delete("/{project}/decisions/{part_id}")
def delete_part(project: str, part_id: str, lyra: Lyra, account: Who) -> Ref:
    return Ref(id=lyra.do(account, actions.remove_from_project(project, part_id)).value)


@router.put("/{project}/sessions/{session_id:path}")
def adopt_session(project: str, session_id: SessionId, lyra: Lyra, account: Who) -> Changed:
    return Changed(
        receipt=Receipt.of_result(lyra.do(account, actions.adopt_chat(project, session_id)))
    )


@router.delete("/{project}/sessions/{session_id:path}")
def release_session(project: str, session_id: SessionId, lyra: Lyra, account: Who) -> Ref:
    lyra.do(account, actions.release_chat(project, session_id))
    return Ref(id=session_id)


@router.put("/{project}/reminders/{reminder_id}")
def adopt_reminder(project: str, reminder_id: str, lyra: Lyra, account: Who) -> Ref:
    lyra.do(account, actions.adopt_reminder(project, reminder_id))
    return Ref(id=reminder_id)
