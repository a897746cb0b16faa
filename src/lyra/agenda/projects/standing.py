"""Where a project stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, select

from lyra.agenda.overview import listed
from lyra.agenda.projects import queries
from lyra.agenda.projects.shapes import Decision, Project, Task
from lyra.agenda.reminders import book, wording
from lyra.agenda.reminders.shapes import Reminder
from lyra.agenda.saying import Saying, Sourced
from lyra.language.talk import projects as project_talk
from lyra.language.text.clean import one_line
from lyra.store.accounts import Account
from lyra.store.locality import LOCAL
from lyra.store.schema import messages, project_reminders, reminders

STALLED, GIVEN_UP = timedelta(days=14), timedelta(days=90)


class Remark(NamedTuple):
    message_id: str
    text: str
    at: datetime
    local_only: bool


class Filed(NamedTuple):
    """A note, as a project lists it."""

    id: str
    title: str
    message_id: str | None
    local_only: bool


NotesOf = Callable[[Connection, Account, str], Sequence[Filed]]


@dataclass(frozen=True)
class Standing:
    project: Project
    last_said: Remark | None
    decisions: Sequence[Decision]
    tasks: Sequence[Task]
    reminders: Sequence[Reminder]
    notes: Sequence[Filed]
    sessions: Sequence[str]

    def in_words(self, now: datetime) -> Saying:
        def day(at: datetime) -> str:
            return wording.day(at.astimezone(now.tzinfo).date(), now.date())

        project, said = self.project, self.last_said
        head = f"{project.name} ({project.status}). Last activity: {day(project.active_at)}."
        if said:
            head += f' You last said, {day(said.at)}: "{one_line(said.text, 200)}"'
        successors = {decision.id: decision.text for decision in self.decisions}
        standing = [f"{d.text} ({day(d.at)})" for d in self.decisions if not d.replaced_by]
        earlier = [
            f"{d.text} ({day(d.at)}), replaced by {successors[d.replaced_by]}"
            for d in self.decisions
            if d.replaced_by
        ]
        to_do = [task for task in self.tasks if task.status == "open"]
        lines = [*(task.text for task in to_do), *(wording.line(r, now) for r in self.reminders)]
        sections = [
            head,
            listed("Decided", standing),
            listed("Open", lines) or "Nothing is open.",
            listed("Notes", [note.title for note in self.notes]),
            listed("Earlier decisions", earlier[-5:]),
        ]
        shown: tuple[Sourced, ...] = (
            project,
            *filter(None, [said]),
            *self.decisions,
            *to_do,
            *self.reminders,
            *self.notes,
        )
        return Saying.of("\n\n".join(filter(None, sections)), *shown)


def standing(db: Connection, account: Account, project: Project, notes_of: NotesOf) -> Standing:
    talk, m = queries.talk_of(account, project.id), messages.c
    theirs = select(m.id, m.content, m.at, LOCAL).where(m.id.in_(talk), m.role == "user")
    latest = map(
        Remark._make, db.execute(theirs.order_by(m.at.desc(), m.position.desc()).limit(20))
    )
    given = select(project_reminders.c.reminder_id).filter_by(project_id=project.id)
    its = reminders.c.id.in_(given) | reminders.c.message_id.in_(talk)
    return Standing(
        project,
        next((remark for remark in list(latest) if not only_asks(remark.text)), None),
        queries.decisions(db, account, project_id=project.id),
        queries.tasks(db, account, project_id=project.id),
        book.where(db, account, its, reminders.c.status == "open"),
        notes_of(db, account, project.id),
        db.scalars(
            select(m.session_id).where(m.id.in_(talk)).distinct().order_by(m.session_id)
        ).all(),
    )


def only_asks(text: str) -> bool:
    """Asking where it stands is no work on it."""
    return any(command.act == "resume" for command in project_talk.commands(text))


def stalled(db: Connection, account: Account, now: datetime) -> Saying | None:
    """A section of the briefing."""
    active = [project for project in queries.every(db, account) if project.status == "active"]
    idle = [project for project in active if STALLED <= now - project.active_at < GIVEN_UP][:5]
    lines = [
        f"{project.name} (nothing for {(now - project.active_at).days} days)" for project in idle
    ]
    return Saying.of(listed("Stalled projects", lines), *idle) if idle else None
