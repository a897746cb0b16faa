"""Forgetting projects, decisions and tasks."""

from collections.abc import Sequence

from sqlalchemy import Connection, update

from lyra.agenda import inbox
from lyra.agenda.projects import queries
from lyra.agenda.projects.book import Projects, has_parts
from lyra.agenda.projects.shapes import Decision, Project, Task
from lyra.store import receipts, schema
from lyra.store.accounts import Account
from lyra.store.forgettable import Found, Target


class ForgettableProjects:
    tables = (
        *(schema.projects, schema.decisions, schema.tasks),
        *(schema.project_messages, schema.project_sessions, schema.project_reminders),
    )

    def __init__(self, projects: Projects) -> None:
        self._projects = projects

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        every = queries.every(db, account)
        named = {p.id for p in every if p.id in target.ids or target.holds(p.name)}

        def goes(part: Decision | Task, *texts: str) -> bool:
            by_source = part.message_id in target.message_ids or part.project_id in named
            return by_source or part.id in target.ids or target.holds(*texts)

        found = [
            Found("decision", d.id, d.text)
            for d in queries.decisions(db, account)
            if goes(d, d.text, d.quote)
        ]
        found += [
            Found("task", t.id, t.text) for t in queries.tasks(db, account) if goes(t, t.text)
        ]
        going = [thing.id for thing in found]
        for project in every:
            # It outlives the message that started it, if it holds anything else.
            empty = _started_by(db, account, project, target) and not has_parts(
                db, account, project.id, going
            )
            if project.id in named or empty:
                found.append(Found("project", project.id, project.name))
            else:
                found += [Found("alias", project.id, a) for a in project.aliases if target.holds(a)]
        names = [thing.text for thing in found if thing.kind == "project"]
        return [*found, *inbox.briefings_listing(db, account, names, target)]

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        whole = [thing.id for thing in found if thing.kind not in ("alias", "nudge")]
        self._projects.remove(db, account, whole)
        inbox.remove(db, account, found)
        for project in queries.every(db, account):
            kept = [a for a in project.aliases if Found("alias", project.id, a) not in found]
            if kept != project.aliases:
                db.execute(update(schema.projects).filter_by(id=project.id).values(aliases=kept))


def _started_by(db: Connection, account: Account, project: Project, target: Target) -> bool:
    """Its message may be one that only renamed it."""
    if not project.message_id or project.message_id not in target.message_ids:
        return False
    return any("started" in r.undo for r in receipts.of_message(db, account, project.message_id))
