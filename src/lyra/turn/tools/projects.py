"""Where a project stands, and adding to it."""

from collections.abc import Sequence

from lyra.agenda.projects import book, queries
from lyra.agenda.projects.shapes import Decision, Project, Task
from lyra.agenda.projects.standing import standing
from lyra.agenda.saying import Saying, Sourced
from lyra.errors import Conflict, NotFound
from lyra.language.text.clean import one_line
from lyra.turn.tools.shapes import Arguments, Spec, Use, Words, alike, lines, quoted, same

LATEST = 10  # of each kind of part


class Status(Arguments):
    """Where a project stands, or with no name list them."""

    project: Words | None = None


class Decide(Arguments):
    """Record a decision that the user made on a project."""

    project: Words
    text: Words


class AddTask(Decide):
    """Add a task to a project."""


def _status(use: Use, given: Status) -> Saying:
    if not given.project:
        every = [p for p in queries.every(use.db, use.heard.account) if use.shows(p)]
        found = [f"{quoted(project.name)} ({project.status})" for project in every]
        return Saying.of(lines(found, "There are no projects."), *every)
    project = _called(use, given.project)
    state = standing(use.db, use.heard.account, project, use.books.notebook.notes_of)
    parts: dict[str, Sequence[tuple[str, Sourced]]] = {
        "Last said": [(said.text, said) for said in filter(None, [state.last_said])],
        "Decided": [(d.text, d) for d in state.decisions if not d.replaced_by],
        "To do": [(task.text, task) for task in state.tasks if task.status == "open"],
        "Reminder": [(reminder.text, reminder) for reminder in state.reminders],
        "Note": [(note.title, note) for note in reversed(state.notes)],
    }
    found, shown = [f"{quoted(project.name)} is {project.status}."], list[Sourced]([project])
    for label, all_ in parts.items():
        kept = [(text, it) for text, it in all_ if use.shows(it) and it.message_id not in use.muted]
        found += [f"- {label}: and {len(kept) - LATEST} earlier"] * (len(kept) > LATEST)
        found += [f"- {label}: {quoted(text)}" for text, _ in kept[-LATEST:]]
        shown += [it for _, it in kept[-LATEST:]]
    return Saying.of("\n".join(found), *shown)


def _decide(use: Use, given: Decide) -> Saying:
    project = _called(use, given.project)
    made = queries.decisions(use.db, use.heard.account, project_id=project.id)
    _check_new(use, given.text, [decision for decision in made if not decision.replaced_by])
    quote = one_line(use.heard.text, 400)
    use.books.notebook.projects.decide(use.by, project, given.text, quote, None)
    return Saying.of(f"Decided for {quoted(project.name)}: {quoted(given.text)}", project)


def _add_task(use: Use, given: AddTask) -> Saying:
    project = _called(use, given.project)
    tasks = queries.tasks(use.db, use.heard.account, project_id=project.id)
    _check_new(use, given.text, [task for task in tasks if task.status == "open"])
    use.books.notebook.projects.add_task(use.by, project, given.text)
    return Saying.of(f"Added to {quoted(project.name)}: {quoted(given.text)}", project)


def _check_new(use: Use, text: str, among: Sequence[Decision | Task]) -> None:
    for old in among:
        # Code notices decisions in passing, in words of its own.
        noticed = isinstance(old, Decision) and old.message_id == use.heard.message_id
        if (noticed and alike(old.text, text)) or (use.shows(old) and same(old.text, text)):
            raise Conflict("The project has that already.")


def _called(use: Use, name: str) -> Project:
    project = queries.find(use.db, use.heard.account, name)
    if not (project and use.shows(project)):
        raise NotFound("No project has that name. project_status lists them.")
    return project


TOOLS = (
    Spec("project_status", Status, _status),
    Spec("record_decision", Decide, _decide, "adds", book.RECEIPT),
    Spec("add_task", AddTask, _add_task, "adds", book.RECEIPT),
)
