"""An account as pages to read. The JSON beside them is what can be imported."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, select

from lyra.clock import zone
from lyra.custody.export.pages import free, inert, line, page, quoted
from lyra.store import schema
from lyra.store.accounts import Account


def write(db: Connection, account: Account, root: Path, tz: str) -> None:
    own = db.scalar(select(schema.accounts.c.tz).filter_by(id=account.id))
    book, folder = _Book(db, account, own or tz), free(root, account.name)
    page(folder, "facts", "Facts", book.facts())
    page(folder, "reminders", "Reminders", book.reminders())
    page(folder, "lyra", "Her character and thoughts", book.herself())
    for chat in book.rows(schema.sessions, "created_at", "id"):
        title = chat.title or chat.id
        page(folder / "chats", f"{book.when(chat.created_at)} {title}", title, book.chat(chat.id))
    for note in book.rows(schema.notes, "created_at", "id"):
        for last in book.rows(schema.note_revisions, note_id=note.id, number=note.revision):
            title = last.title or last.text[:60]
            about = ", ".join([book.when(last.at), *map(line, last.tags)])
            page(folder / "notes", title, title, [f"*{about}*\n", inert(last.text)])
    for project in book.rows(schema.projects, "created_at", "id"):
        page(folder / "projects", project.name, project.name, book.project(project))
    for ledger in book.rows(schema.ledgers, "created_at", "id"):
        page(folder / "ledgers", ledger.name, ledger.name, book.ledger(ledger))
    for calendar in book.rows(schema.calendars, "id"):
        page(folder / "calendars", calendar.name, calendar.name, book.calendar(calendar.id))
    for document in book.rows(schema.sources, "id", session_id=None):
        title = document.title or document.source
        passages = book.rows(schema.passages, "number", source_id=document.id)
        page(folder / "documents", title, title, (f"{inert(p.text)}\n" for p in passages))


class _Book:
    def __init__(self, db: Connection, account: Account, tz: str) -> None:
        self._db = db
        self._account = account
        self._tz = tz

    def rows(self, table: Table, *order: str, **which: object) -> Iterator[Any]:
        found = select(table).filter_by(account_id=self._account.id, **which)
        yield from self._db.execute(found.order_by(*(table.c[name] for name in order)))

    def when(self, at: datetime, tz: str | None = None, *, timed: bool = True) -> str:
        return at.astimezone(zone(tz or self._tz)).strftime("%Y-%m-%d" + " %H:%M" * timed)

    def chat(self, session_id: str) -> Iterator[str]:
        for said in self.rows(schema.messages, "position", session_id=session_id, active=True):
            who = said.name or {"user": "You", "assistant": "Lyra"}.get(said.role, said.role)
            yield f"**{line(who)}**, {self.when(said.at, said.tz)}\n\n{quoted(said.content)}"

    def facts(self) -> Iterator[str]:
        for fact in self.rows(schema.facts, "true_from", "id"):
            about = f"from {self.when(fact.true_from, timed=False)}"
            if fact.true_until:
                about += f" until {self.when(fact.true_until, timed=False)}"
            if fact.user_id != self._account.name:
                about += f", of {line(fact.user_id or fact.agent_id or fact.run_id)}"
            yield f"- {line(fact.text)} ({about})"

    def reminders(self) -> Iterator[str]:
        for one in self.rows(schema.reminders, "created_at", "id"):
            due = one.due and self.when(one.due, one.tz, timed=one.timed)
            about = ", ".join(filter(None, [one.status, due, one.rrule, one.topic]))
            yield f"- {line(one.text)} ({line(about)})"

    def herself(self) -> Iterator[str]:
        for edit in self.rows(schema.character_edits, "part"):
            yield f"## Her {line(edit.part)}, as you wrote\n"
            yield from map(quoted, edit.lines)
        for mode in self.rows(schema.modes, "name"):
            yield f"## Mode: {line(mode.name)}\n\n{quoted(mode.guidance)}"
        for thought in self.rows(schema.thoughts, "at", "id"):
            yield f"## {line(thought.topic or 'The story so far')}\n\n{quoted(thought.text)}"

    def project(self, project: Any) -> Iterator[str]:
        yield f"*{line(project.status)}*\n\n## Decisions\n"
        for one in self.rows(schema.decisions, "at", "id", project_id=project.id):
            replaced = ", since replaced" * bool(one.replaced_by)
            yield f"- {line(one.text)} ({self.when(one.at, timed=False)}{replaced})"
        yield "\n## Tasks\n"
        for task in self.rows(schema.tasks, "at", "id", project_id=project.id):
            yield f"- {line(task.text)} ({line(task.status)})"

    def ledger(self, ledger: Any) -> Iterator[str]:
        names = [name for name, _ in ledger.fields]
        yield f"| day | {' | '.join(map(line, names))} |\n|{'---|' * (len(names) + 1)}"
        for row in self.rows(schema.ledger_rows, "day", "serial", ledger_id=ledger.id):
            if not row.removed:
                yield f"| {row.day} | {' | '.join(line(row.cells.get(n, '')) for n in names)} |"

    def calendar(self, calendar_id: str) -> Iterator[str]:
        events, times = schema.calendar_events, schema.calendar_times
        found = select(times, events.c.text).join(events).where(events.c.calendar_id == calendar_id)
        for one in self._db.execute(found.order_by(times.c.start)):
            start = self.when(one.start, "UTC" if one.floating else None, timed=one.timed)
            yield f"- {start}: {line(one.text)}"
