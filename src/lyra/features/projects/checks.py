"""What the model is shown of projects, and the checks on what it suggests for them."""

from collections.abc import Sequence

from lyra.actions import Proposal, Question, Run, Suggestion, Thing
from lyra.actions.feature import Check
from lyra.agenda.projects import queries
from lyra.agenda.projects.queries import Part
from lyra.agenda.projects.shapes import Decision, Task
from lyra.agenda.reminders.shapes import Status
from lyra.agenda.saying import Saying
from lyra.errors import NotFound
from lyra.features.projects import actions, rules
from lyra.features.reminders.checks import says_it_is_over
from lyra.language.grounding import alike
from lyra.language.talk.projects import Decided, trimmed

MOST_NAME_WORDS = 6


def things(run: Run) -> list[Thing]:
    db, account, here = run.db, run.account, rules.at_hand(run)
    every = [p for p in queries.every(db, account) if p.status != "archived"]
    found = [Thing("project", p.id, p.name, "", p.local_only, p == here) for p in every]
    lately = set[str]().union(*run.lately_changed(1)) if every else set()
    parts: list[Task | Decision] = [*queries.tasks(db, account, status="open")] if every else []
    parts += [d for d in queries.decisions(db, account) if not d.replaced_by] if every else []
    kinds = {Task: "task", Decision: "decision"}
    return found + [
        Thing(kinds[type(p)], p.id, p.text, "", p.local_only, p.id in lately) for p in parts
    ]


def _start(run: Run, given: Suggestion) -> Proposal | None:
    name = given.talk.title(given.what)
    if not (name and given.asked) or len(name.text.split()) > MOST_NAME_WORDS:
        return None
    return Proposal(actions.start_project(trimmed(name.text) or name.text), name.quote)


def _task(run: Run, given: Suggestion) -> Proposal | None:
    project, task = rules.at_hand(run), given.talk.title(given.what)
    if not (project and task):
        return None
    to_do = queries.tasks(run.db, run.account, project_id=project.id, status="open")
    if any(alike(old.text, task.text) for old in to_do):
        return None
    return Proposal(actions.add_task(project.id, task.text), task.quote)


def _decide(run: Run, given: Suggestion) -> Proposal | None:
    project, chosen = rules.at_hand(run), given.talk.title(given.what)
    if not (project and chosen) or given.talk.asks_in(chosen.quote):
        return None
    return rules.decision(run, project, Decided(chosen.text, chosen.quote, revises=False))


def _replace(run: Run, given: Suggestion) -> Proposal | None:
    old, new = _decision(run, given), given.talk.title(given.what)
    if not new or given.talk.asks_in(new.quote):
        return None
    call = actions.record_decision(old.project_id, new.text, old.id, quote=new.quote)
    return Proposal(call, new.quote)


def _rename(run: Run, given: Suggestion) -> Proposal | None:
    if not (name := given.talk.title(given.what)) or not given.asked:
        return None
    return Proposal(actions.change_project(given.id, name.text), name.quote)


def _finish(run: Run, given: Suggestion) -> Proposal | None:
    return Proposal(actions.change_project(given.id, status="done")) if given.asked else None


def _delete(run: Run, given: Suggestion) -> Proposal | None:
    return Proposal(actions.delete_project(given.id)) if given.asked else None


def _rename_task(run: Run, given: Suggestion) -> Proposal | None:
    if not (text := given.talk.title(given.what)) or not given.asked:
        return None
    call = actions.change_task(_task_of(run, given).project_id, given.id, text.text, None)
    return Proposal(call, text.quote)


def _closing(status: Status) -> Check:
    def check(run: Run, given: Suggestion) -> Proposal | None:
        task = _task_of(run, given)
        if not says_it_is_over(given, task.text):
            return None
        call = actions.change_task(task.project_id, task.id, None, status)
        if given.talk.language == "en":
            return Proposal(call)
        return Proposal(
            Question(Saying.of(f'Should I mark "{task.text}" as {status}?', task), [call])
        )

    return check


def _take_back(run: Run, given: Suggestion) -> Proposal | None:
    return Proposal(actions.remove_from_project(_decision(run, given).project_id, given.id))


def _task_of(run: Run, given: Suggestion) -> Task:
    return _only(queries.tasks(run.db, run.account, id=given.id))


def _decision(run: Run, given: Suggestion) -> Decision:
    return _only(queries.decisions(run.db, run.account, id=given.id))


def _only(found: Sequence[Part]) -> Part:
    if not found:
        raise NotFound("It has been deleted.")
    return found[0]


CHECKS: dict[tuple[str, str | None], Check] = {
    ("project", None): _start,
    ("task", None): _task,
    ("decision", None): _decide,
    ("rename", "project"): _rename,
    ("done", "project"): _finish,
    ("delete", "project"): _delete,
    ("rename", "task"): _rename_task,
    ("done", "task"): _closing("done"),
    ("cancel", "task"): _closing("cancelled"),
    ("delete", "task"): _closing("cancelled"),
    ("replace", "decision"): _replace,
    ("cancel", "decision"): _take_back,
    ("delete", "decision"): _take_back,
}
