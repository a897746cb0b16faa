"""Projects, notes and ledgers, as the page shows them. Changes go through the public routes."""

from collections import Counter
from itertools import groupby
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from sqlalchemy import select

from lyra.agenda.ledgers import queries as ledgers
from lyra.agenda.ledgers import sums
from lyra.agenda.notes import queries as notes
from lyra.agenda.projects import queries as projects
from lyra.agenda.projects.standing import standing
from lyra.features.projects import actions
from lyra.language.text.clean import one_line
from lyra.server.access import Lyra, Who
from lyra.server.routes.api.ledgers import Ledger, Row, Which, figures
from lyra.server.routes.api.notes import Note
from lyra.server.routes.api.projects import Decision, Project, Task
from lyra.server.routes.api.reminders import Reminder
from lyra.server.routes.page.searching import holds
from lyra.server.shapes import Ref
from lyra.store.schema import messages, project_reminders, project_sessions, sessions

router = APIRouter(prefix="/api/ui/notebook", include_in_schema=False)
PageNumber = Annotated[int, Query(ge=0)]
Words = Annotated[str, Query(max_length=200)]
PAGE, MOST_TAGS, EXCERPT = 30, 30, 240


def _paged(count: int, page: int) -> tuple[slice, dict[str, int]]:
    """Past the end is the last page: a deletion may just have emptied this one."""
    page = min(page, max(count - 1, 0) // PAGE)
    return slice(page * PAGE, (page + 1) * PAGE), {"page": page, "size": PAGE, "count": count}


@router.get("/projects")
def list_projects(lyra: Lyra, account: Who, q: Words = "", page: PageNumber = 0) -> dict[str, Any]:
    """Active ones first, each with its next task."""
    order = ["active", "paused", "done", "archived"]
    with lyra.store.read() as db:
        found = [p for p in projects.every(db, account) if holds(q, *p.names)]
        tasks = projects.tasks(db, account, status="open")
    found.sort(key=lambda project: order.index(project.status))
    part, paging = _paged(len(found), page)
    counts = Counter(task.project_id for task in tasks)
    first = {task.project_id: task.text for task in reversed(tasks)}
    cards = [
        dict(Project(**vars(p))) | {"open": counts[p.id], "next": first.get(p.id)}
        for p in found[part]
    ]
    return {"projects": cards, "paging": paging}


@router.get("/projects/{project}")
def show_project(project: str, lyra: Lyra, account: Who) -> dict[str, Any]:
    m, s = messages.c, sessions.c
    with lyra.store.read() as db:
        its = projects.get(db, account, project)
        state = standing(db, account, its, lyra.notebook.notes_of)
        said = state.last_said
        quoted = [part.message_id for part in (said, *state.decisions) if part and part.message_id]
        places = select(m.id, m.session_id, m.position).filter_by(account_id=account.id)
        chats = select(s.id, s.title, s.updated_at).filter_by(account_id=account.id)
        chats = chats.where(s.id.in_(state.sessions)).order_by(s.updated_at.desc())
        linked = [
            *db.scalars(select(project_sessions.c.session_id).filter_by(project_id=its.id)),
            *db.scalars(select(project_reminders.c.reminder_id).filter_by(project_id=its.id)),
        ]
        return dict(Project(**vars(its))) | {
            "last_said": said and said._asdict() | {"text": one_line(said.text, 400)},
            "decisions": [Decision(**vars(decision)) for decision in state.decisions],
            "tasks": [Task(**vars(task)) for task in state.tasks],
            "reminders": [*map(Reminder.of, state.reminders)],
            "notes": [{"id": note.id, "title": note.title} for note in state.notes],
            "chats": [row._asdict() for row in db.execute(chats)],
            "places": {r.id: r._asdict() for r in db.execute(places.where(m.id.in_(quoted)))},
            "linked": linked,  # by choice, and not by being mentioned; these can be unlinked
        }


@router.delete("/projects/{project}/reminders/{reminder_id}")
def release_reminder(project: str, reminder_id: str, lyra: Lyra, account: Who) -> Ref:
    lyra.do(account, actions.release_reminder(project, reminder_id))
    return Ref(id=reminder_id)


@router.get("/notes")
def list_notes(
    lyra: Lyra, account: Who, q: Words = "", tag: Words = "", page: PageNumber = 0
) -> dict[str, Any]:
    """The most recently changed first, with the commonest tags of all notes."""
    with lyra.store.read() as db:
        every = notes.where(db, account)
    found = [n for n in every if not tag or tag in n.content.tags]
    found = [n for n in found if holds(q, n.title, n.content.text, *n.content.tags)]
    part, paging = _paged(len(found), page)
    tags = Counter(tag for note in every for tag in note.content.tags).most_common(MOST_TAGS)
    return {
        "notes": [dict(Note.of(n)) | {"text": n.content.text[:EXCERPT]} for n in found[part]],
        "tags": [name for name, _ in tags],
        "paging": paging,
    }


@router.get("/notes/{note_id}")
def show_note(note_id: str, lyra: Lyra, account: Who) -> dict[str, Any]:
    with lyra.store.read() as db:
        note = notes.get(db, account, note_id)
        project = projects.get(db, account, note.project_id).name if note.project_id else None
    return dict(Note.of(note)) | {"own_title": note.content.title, "project_name": project}


@router.get("/ledgers/{ledger}")
def show_ledger(
    ledger: str, which: Which, lyra: Lyra, account: Who, page: PageNumber = 0
) -> dict[str, Any]:
    """A page of rows, newest first, and the figures of all that match."""
    with lyra.store.read() as db:
        its = ledgers.get(db, account, ledger)
        rows = ledgers.rows(db, its, which)
    part, paging = _paged(len(rows), page)
    numbers = [field.name for field in its.fields if field.type == "number"]
    return dict(Ledger.of(its)) | {
        "rows": [*map(Row.of, rows[::-1][part])],
        "figures": {name: figures(sums.summary(its, rows, name).overall) for name in numbers},
        "days": (rows[-1].day - rows[0].day).days if rows else 0,
        "paging": paging,
    }


@router.get("/ledgers/{ledger}/trend")
def show_trend(
    ledger: str,
    which: Which,
    by: Literal["day", "week", "month", "year"],
    lyra: Lyra,
    account: Who,
    field: str | None = None,
) -> list[dict[str, object]]:
    """Always by period: the public summary would prefer a column that is called "month"."""
    with lyra.store.read() as db:
        its = ledgers.get(db, account, ledger)
        rows = ledgers.rows(db, its, which)
    periods = groupby(rows, lambda row: sums.PERIODS[by](row.day))
    return [
        figures(sums.summary(its, [*group], field).overall) | {"key": key} for key, group in periods
    ]
