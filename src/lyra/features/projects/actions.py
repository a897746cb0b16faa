"""Starting and changing projects, their tasks and their decisions."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field
from sqlalchemy import delete, insert

from lyra.actions import Effect, Question, Result, Run, Undo, action
from lyra.actions.arguments import PAGE, Offset, ProjectName, Which, Words, page
from lyra.actions.deleting import FINAL, deleted
from lyra.agenda.notes.queries import of_project
from lyra.agenda.projects import book, queries
from lyra.agenda.projects.book import Projects
from lyra.agenda.projects.shapes import Decision, Project, Status, Task
from lyra.agenda.projects.standing import standing
from lyra.agenda.reminders import book as reminders
from lyra.agenda.reminders.shapes import Status as TaskStatus
from lyra.agenda.saying import Saying, Sourced
from lyra.errors import Conflict, NotFound
from lyra.features.reminders.actions import shown as reminder_shown
from lyra.language.grounding import alike, named_by, same
from lyra.language.text.clean import one_line
from lyra.store import receipts
from lyra.store.receipts import Receipt
from lyra.store.schema import project_reminders, project_sessions

T = TypeVar("T")
Part = TypeVar("Part", Decision, Task)
Listed = TypeVar("Listed", bound=Sourced)
Replaces = Annotated[Words, Field(description="The id of the decision that it overturns")]


def _undo(run: Run, receipt: Receipt) -> None:
    run.use(Projects).undo(run.db, run.account, receipt)


def _origin(run: Run, receipt: Receipt) -> Saying:
    db, account, ref = run.db, run.account, receipt.ref
    parts: list[Sourced] = [*queries.decisions(db, account, replaced_by=ref)]
    parts += queries.tasks(db, account, id=ref)
    return Saying.of("", *parts, *(p for p in queries.every(db, account) if p.id == ref))


UNDO = Undo(book.RECEIPT, _undo, _origin)


@action(Effect.READ, tool=True, mcp=True, in_project=True)
def read_projects(run: Run, project: ProjectName | None = None, offset: Offset = 0) -> Result[None]:
    """With `project`, tell where it stands: decisions, open tasks, reminders, notes and what the
    user last said of it. Without, list projects. Read this before you work on one."""
    if not project:
        every = [
            p for p in queries.every(run.db, run.account) if run.shows(p) and run.reaches(p.id)
        ]
        data = page("projects", [*map(_shown, every)], offset)
        return Result(None, Saying.of("", *every), data=data)
    state = standing(run.db, run.account, find(run, project), of_project)
    drawn: list[Sourced] = [state.project]

    def kept(parts: Iterable[Listed]) -> list[Listed]:
        drawn.extend(found := [*filter(run.lists, parts)])
        return found

    decided = kept(d for d in reversed(state.decisions) if not d.replaced_by)
    to_do = kept(task for task in state.tasks if task.status == "open")
    lists: dict[str, list[dict[str, Any]]] = {
        "decisions": [{"id": d.id, "text": d.text, "at": d.at} for d in decided],
        "tasks": [{"id": task.id, "text": task.text} for task in to_do],
        "reminders": [*map(reminder_shown, kept(state.reminders))],
        "notes": [{"id": note.id, "title": note.title} for note in kept(state.notes)],
    }
    said = kept(filter(None, [state.last_said]))
    end = offset + PAGE
    data = {
        **_shown(state.project),
        **{name: parts[offset:end] for name, parts in lists.items()},
        "last_said": {"text": one_line(said[0].text, 500), "at": said[0].at} if said else None,
        "next_offset": end if any(len(parts) > end for parts in lists.values()) else None,
    }
    return Result(None, Saying.of("", *drawn), data=data)


@action(Effect.ADD, UNDO, tool=True, mcp=True)
def start_project(
    run: Run,
    name: Words,
    *,
    aliases: Sequence[str] = (),
    local_only: bool = False,
    with_talk: bool = False,
) -> Result[Project]:
    """Start a project, to hold decisions, tasks and notes."""
    taken = queries.find(run.db, run.account, name)
    if taken and not run.shows(taken):  # the usual answer would name it
        raise Conflict("That name is taken.")
    said_locally = bool(run.caller.message and run.heard.local_only)
    private = local_only or run.caller.local_only or said_locally
    made, receipt = run.use(Projects).start(run.by, name, aliases, local_only=private)
    if with_talk:
        said = queries.mentions(run.services.store, run.db, run.account, name, 0)
        run.use(Projects).link(run.db, run.account, made, [id_ for id_, _, _ in said])
    return Result(made, Saying(receipt.text), receipt, _shown(made))


@action(Effect.CHANGE, UNDO)
def change_project(
    run: Run,
    project: ProjectName,
    name: Words | None = None,
    status: Status | None = None,
    *,
    aliases: Sequence[str] | None = None,
    local_only: bool | None = None,
) -> Result[Project]:
    """Rename, pause, finish or reopen it."""
    old, keeper = find(run, project), run.use(Projects)
    given = {"name": name, "aliases": aliases, "status": status, "local_only": local_only}
    if local_only and run.message_id:
        keeper.link(run.db, run.account, old, [run.message_id])
    new, receipt = keeper.change(run.by, old, **{k: v for k, v in given.items() if v is not None})
    return _done((new, receipt), new if local_only else old)


def _ask_to_delete(run: Run, project: ProjectName) -> Question:
    its = find(run, project)
    asked = f"Delete the project “{its.name}” with its tasks and decisions, for good?"
    return Question(Saying.of(f'{asked} Say "yes" to go ahead.', its), [delete_project(its.id)])


@action(Effect.DESTROY, FINAL, ask=_ask_to_delete)
def delete_project(run: Run, project: ProjectName) -> Result[str]:
    """With its decisions and tasks. Its talk, notes and reminders stay."""
    return _removed(run, "The project", find(run, project).id)


@action(Effect.ADD, UNDO, tool=True, mcp=True, in_project=True)
def add_task(run: Run, project: ProjectName, text: Words) -> Result[Task]:
    """Add a task to a project."""
    its = find(run, project)
    _check_new(run, text, queries.tasks(run.db, run.account, project_id=its.id, status="open"))
    return _done(run.use(Projects).add_task(run.by, its, text), its)


@action(Effect.CHANGE, UNDO, tool=True, mcp=True, in_project=True)
def complete_task(run: Run, project: ProjectName, id: Which) -> Result[Task]:
    """Mark a project's task as done."""
    return _changed_task(run, project, id, None, "done")


@action(Effect.CHANGE, UNDO)
def change_task(
    run: Run, project: ProjectName, id: Which, text: str | None, status: TaskStatus | None
) -> Result[Task]:
    return _changed_task(run, project, id, text, status)


@action(Effect.ADD, UNDO, tool=True, mcp=True, in_project=True, may_replace=True)
def record_decision(
    run: Run,
    project: ProjectName,
    text: Words,
    replaces: Replaces | None = None,
    *,
    quote: str = "",
) -> Result[Decision]:
    """Record a decision that the user made on a project."""
    its = find(run, project)
    made = queries.decisions(run.db, run.account, project_id=its.id)
    old = _part(run, replaces, made, "decision") if replaces else None
    _check_new(run, text, [decision for decision in made if not decision.replaced_by])
    quote = quote or (one_line(run.heard.text, 400) if run.message_id else text)
    decided = run.use(Projects).decide(run.by, its, text, quote, old)
    return _done(decided, its, *filter(None, [old]))


def _ask_to_remove(run: Run, project: ProjectName, id: Which) -> Question:
    its, part = _either(run, project, id)
    kind = "task" if isinstance(part, Task) else "decision"
    asked = f'Take the {kind} “{part.text}” off {its.name}, for good? Say "yes" to go ahead.'
    return Question(Saying.of(asked, its, part), [remove_from_project(its.id, part.id)])


@action(Effect.DESTROY, FINAL, ask=_ask_to_remove)
def remove_from_project(run: Run, project: ProjectName, id: Which) -> Result[str]:
    """A task or a decision. One that the decision had replaced stands again."""
    _, part = _either(run, project, id)
    return _removed(run, "The task" if isinstance(part, Task) else "The decision", part.id)


@action(Effect.CHANGE)
def take_up(run: Run, project: ProjectName) -> Result[None]:
    """The chat is on it from this message on."""
    run.use(Projects).link(run.db, run.account, find(run, project), [run.heard.message_id])
    return Result(None)


@action(Effect.CHANGE, UNDO)
def adopt_chat(run: Run, project: ProjectName, session_id: str) -> Result[None]:
    its = find(run, project)
    receipt = run.use(Projects).adopt(run.by, its, session_id)
    return Result(None, Saying.of(receipt.text, its), receipt)


@action(Effect.CHANGE)
def release_chat(run: Run, project: ProjectName, session_id: str) -> Result[None]:
    this = {"project_id": find(run, project).id, "session_id": session_id}
    run.db.execute(delete(project_sessions).filter_by(**this))
    return Result(None)


@action(Effect.CHANGE)
def adopt_reminder(run: Run, project: ProjectName, id: str) -> Result[None]:
    db, account, its = run.db, run.account, find(run, project)
    this = {"account_id": account.id, "reminder_id": reminders.get(db, account, id).id}
    db.execute(delete(project_reminders).filter_by(**this))
    db.execute(insert(project_reminders).values(**this, project_id=its.id))
    if its.local_only:
        run.use(Projects).seal(db, account, its.id)
    return Result(None)


@action(Effect.CHANGE)
def release_reminder(run: Run, project: ProjectName, id: str) -> Result[None]:
    this = {"project_id": find(run, project).id, "reminder_id": id}
    run.db.execute(delete(project_reminders).filter_by(**this))
    return Result(None)


def find(run: Run, named: str) -> Project:
    """One that is hidden gets the same answer as one that does not exist."""
    found = queries.find(run.db, run.account, named)
    if not (found and run.shows(found) and run.reaches(found.id)):
        raise NotFound("No project has that id or name.")
    return found


def id_of(run: Run, named: str | None) -> str | None:
    """With a project's token it is always that one."""
    named = named or run.caller.project_id
    return find(run, named).id if named else None


def _changed_task(
    run: Run, project: str, which: str, text: str | None, status: TaskStatus | None
) -> Result[Task]:
    its = find(run, project)
    old = _part(run, which, queries.tasks(run.db, run.account, project_id=its.id), "task")
    return _done(run.use(Projects).change_task(run.by, its, old, text, status), its, old)


def _part(run: Run, which: str, among: Sequence[Part], kind: str) -> Part:
    among = [part for part in among if run.shows(part)]
    found = next((part for part in among if part.id == which), None)
    if not found and run.door != "direct":
        found = named_by(which, among, lambda part: part.text)
    if not found:
        raise NotFound(f"The project has no {kind} with that id.")
    return found


def _either(run: Run, project: str, part_id: str) -> tuple[Project, Task | Decision]:
    its = find(run, project)
    this = {"project_id": its.id, "id": part_id}
    found = queries.tasks(run.db, run.account, **this) or queries.decisions(
        run.db, run.account, **this
    )
    if not found:
        raise NotFound("The project has no task or decision with that id.")
    return its, found[0]


def _check_new(run: Run, text: str, among: Sequence[Decision | Task]) -> None:
    """By hand and by a client, the same words may be added twice."""
    for old in among if run.message_id else ():
        # An interpreter has read this message too, and its words may not be the mind's.
        noticed = run.door == "tool" and isinstance(old, Decision)
        again = noticed and old.message_id == run.message_id and alike(old.text, text)
        if again or (run.shows(old) and same(old.text, text)):
            raise Conflict("The project has that already.")


def _removed(run: Run, what: str, ref: str) -> Result[str]:
    run.use(Projects).remove(run.db, run.account, [ref])
    receipts.drop(run.db, run.account, [ref])
    return deleted(run, what, ref)


def _done(made: tuple[T, Receipt], *drawn: Sourced) -> Result[T]:
    thing, receipt = made
    data = {name: getattr(thing, name) for name in ("id", "text", "status") if hasattr(thing, name)}
    return Result(thing, Saying.of(receipt.text, *drawn), receipt, data)


def _shown(project: Project) -> dict[str, Any]:
    return {name: getattr(project, name) for name in ("id", "name", "status", "active_at")}
