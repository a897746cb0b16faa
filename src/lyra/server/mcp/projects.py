"""Where a project stands, and adding to it."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import Field

from lyra.agenda.projects import queries
from lyra.agenda.projects.shapes import Project
from lyra.agenda.projects.standing import standing
from lyra.agenda.saying import Sourced
from lyra.errors import Conflict, NotFound
from lyra.language.text.clean import one_line
from lyra.memory import marks
from lyra.server.mcp import reminders
from lyra.server.mcp.shapes import PAGE, Answer, Caller, Offset, ProjectName, Tool, page
from lyra.turn.tools.shapes import Arguments, Words

Part = TypeVar("Part", bound=Sourced)


class Read(Arguments):
    """With `project`, tell where it stands: decisions, open tasks, reminders, notes and what the
    user last said of it. Without, list projects. Read this before you work on one."""

    project: ProjectName | None = None
    offset: Offset = 0


class Start(Arguments):
    """Start a project, to hold decisions, tasks and notes."""

    name: Words


class Decide(Arguments):
    """Record a decision that the user made on a project."""

    project: ProjectName
    text: Words
    replaces: Words | None = Field(None, description="The id of the decision that it overturns")


class AddTask(Arguments):
    """Add a task to a project."""

    project: ProjectName
    text: Words


class CompleteTask(Arguments):
    """Mark a project's task as done."""

    project: ProjectName
    id: Words


def _read(caller: Caller, given: Read) -> Answer:
    lyra, account = caller.lyra, caller.account
    with lyra.store.read() as db:
        if not given.project:
            every = queries.every(db, account)
            found = [_shown(p) for p in every if caller.shows(p) and caller.reaches(p.id)]
            return page("projects", found, given.offset)
        state = standing(db, account, caller.project(db, given.project), lyra.notebook.notes_of)
        muted = marks.silenced(db, account)

    def kept(parts: Iterable[Part]) -> list[Part]:
        return [part for part in parts if caller.shows(part) and part.message_id not in muted]

    lists: dict[str, list[Answer]] = {
        "decisions": [
            {"id": d.id, "text": d.text, "at": d.at}
            for d in kept(reversed(state.decisions))
            if not d.replaced_by
        ],
        "tasks": [{"id": t.id, "text": t.text} for t in kept(state.tasks) if t.status == "open"],
        "reminders": [*map(reminders.shown, kept(state.reminders))],
        "notes": [{"id": note.id, "title": note.title} for note in kept(state.notes)],
    }
    said = [
        {"text": one_line(s.text, 500), "at": s.at} for s in kept(filter(None, [state.last_said]))
    ]
    end = given.offset + PAGE
    return {
        **_shown(state.project),
        **{name: parts[given.offset : end] for name, parts in lists.items()},
        "last_said": said[0] if said else None,
        "next_offset": end if any(len(parts) > end for parts in lists.values()) else None,
    }


def _start(caller: Caller, given: Start) -> Answer:
    book = caller.lyra.notebook.projects
    with caller.lyra.store.write() as db:
        book.lock(db)
        if queries.find(db, caller.account, given.name):  # the book would name a hidden one
            raise Conflict("That name is taken.")
        return _shown(book.start(caller.by(db), given.name, local_only=caller.local)[0])


def _decide(caller: Caller, given: Decide) -> Answer:
    book = caller.lyra.notebook.projects
    with caller.lyra.store.write() as db:
        book.lock(db)
        project = caller.project(db, given.project)
        named = queries.decisions(
            db, caller.account, project_id=project.id, id=given.replaces or ""
        )
        old = next(filter(caller.shows, named), None)
        if given.replaces and not old:
            raise NotFound("The project has no decision with that id.")
        made, _ = book.decide(caller.by(db), project, given.text, given.text, old)
    return {"id": made.id, "text": made.text}


def _add_task(caller: Caller, given: AddTask) -> Answer:
    book = caller.lyra.notebook.projects
    with caller.lyra.store.write() as db:
        book.lock(db)
        made, _ = book.add_task(caller.by(db), caller.project(db, given.project), given.text)
    return {"id": made.id, "text": made.text, "status": made.status}


def _complete_task(caller: Caller, given: CompleteTask) -> Answer:
    book = caller.lyra.notebook.projects
    with caller.lyra.store.write() as db:
        book.lock(db)
        project = caller.project(db, given.project)
        named = queries.tasks(db, caller.account, project_id=project.id, id=given.id)
        if not (old := next(filter(caller.shows, named), None)):
            raise NotFound("The project has no task with that id.")
        made, _ = book.change_task(caller.by(db), project, old, None, "done")
    return {"id": made.id, "text": made.text, "status": made.status}


def _shown(project: Project) -> Answer:
    return {name: getattr(project, name) for name in ("id", "name", "status", "active_at")}


TOOLS = (
    Tool("read_projects", Read, _read),
    Tool("start_project", Start, _start, "adds", in_project=False),
    Tool("record_decision", Decide, _decide, "changes"),
    Tool("add_task", AddTask, _add_task, "adds"),
    Tool("complete_task", CompleteTask, _complete_task, "changes"),
)
