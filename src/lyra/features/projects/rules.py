"""English rules for projects: commands, and the decisions and finished tasks of ordinary talk."""

from collections.abc import Mapping
from typing import Any

from lyra.actions import Call, Proposal, Reading, Run
from lyra.agenda.notes.queries import of_project
from lyra.agenda.overview import listed
from lyra.agenda.projects import deciding, queries
from lyra.agenda.projects.shapes import Decision, Project
from lyra.agenda.projects.standing import standing
from lyra.agenda.saying import Saying
from lyra.features.projects import actions
from lyra.language.closing import closes
from lyra.language.talk import projects as project_talk
from lyra.language.talk.projects import STATUSES, Command, Decided
from lyra.language.text.terms import terms


def commands(run: Run, about: Mapping[str, Any]) -> Reading | None:
    for command in project_talk.commands(run.heard.text):
        if reading := _read(run, command):
            return reading
    return None


def remarks(run: Run) -> list[Proposal]:
    heard, found = run.heard, list[Proposal]()
    project = at_hand(run)
    for new in project_talk.decided(heard.text) if project else ():
        if project and (not new.everyday or queries.named_in([project], heard.text)):
            found += filter(None, [decision(run, project, new)])
    to_do = [t for t in queries.tasks(run.db, run.account, status="open") if t.at <= heard.at]
    for closing in (
        closes(heard.text, [t.text for t in to_do], run.services.embed()) if to_do else ()
    ):
        if closing.sure:
            task = to_do[closing.which]
            call = actions.change_task(task.project_id, task.id, None, closing.status)
            found.append(Proposal(call, sure=True))
    return found


def at_hand(run: Run) -> Project | None:
    """As it was before anything was made of this message."""
    heard = run.heard
    return queries.at_hand(
        run.db, run.account, heard.session_id, heard.text, heard.at, but=heard.message_id
    )


def standing_decisions(run: Run, project: Project) -> list[Decision]:
    made = queries.decisions(run.db, run.account, project_id=project.id)
    return [d for d in made if not d.replaced_by and d.message_id != run.message_id]


def decision(run: Run, project: Project, new: Decided) -> Proposal | None:
    stand = standing_decisions(run, project)
    if any(terms(d.text) == terms(new.text) for d in stand):
        return None
    older = [d for d in stand if d.at <= run.now]
    old = deciding.replaced(new, older, project, run.services.embed())
    call = actions.record_decision(project.id, new.text, old.id if old else None, quote=new.quote)
    return Proposal(call, new.quote)


def _read(run: Run, command: Command) -> Reading | None:
    if command.act == "list":
        every = [p for p in queries.every(run.db, run.account) if p.status != "archived"]
        text = listed("Projects", [f"{p.name} ({p.status})" for p in every])
        text = text or 'You have no projects. Say "start a project called …".'
        return Reading(reply=Saying.of(text, *every))
    if command.act == "start":
        if len(command.project.split()) > 6 or not terms(command.project):
            return None
        return Reading([actions.start_project(command.project)])
    if not (project := _which(run, command)):
        return None
    if command.act == "resume":
        state = standing(run.db, run.account, project, of_project).in_words(run.now)
        return Reading([] if run.heard.off_the_record else [actions.take_up(project.id)], state)
    return Reading([_change(run, command, project)])


def _change(run: Run, command: Command, project: Project) -> Call[Any]:
    match command.act:
        case "task":
            return actions.add_task(project.id, command.text)
        case "status":
            return actions.change_project(project.id, status=STATUSES[command.text.lower()])
        case "alias":
            aliases = [*project.aliases, project_talk.trimmed(command.text)]
            return actions.change_project(project.id, aliases=aliases)
        case "rename":
            return actions.change_project(project.id, command.text)
        case "seal":
            return actions.change_project(project.id, local_only=True)
    return actions.adopt_chat(project.id, run.heard.session_id)


def _which(run: Run, command: Command) -> Project | None:
    heard = run.heard
    if command.project.lower() not in ("", "it", "this", "that", "project"):
        return queries.find(run.db, run.account, command.project)
    if command.project and command.act != "resume" and "project" not in heard.text.lower():
        return None
    return queries.at_hand(run.db, run.account, heard.session_id, "", heard.at)
