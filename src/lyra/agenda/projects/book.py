"""Changing projects. Writes join the caller's transaction, and each gives a receipt."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any, Protocol

from sqlalchemy import Connection, delete, insert, select, update

from lyra.agenda.projects import deciding, queries
from lyra.agenda.projects.shapes import Decision, Project, Task
from lyra.agenda.reminders.shapes import Status
from lyra.agenda.source import Source
from lyra.clock import Clock
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.language.text.clean import one_line
from lyra.store import Store, new_id, receipts, schema
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.store.schema import decisions, marks, project_messages, project_sessions, projects, tasks

RECEIPT = "project"
_INSTEAD = " (instead of "
MAX_NAME, MAX_ALIASES, MAX_TEXT, MOST_PROJECTS = 80, 20, 1000, 1000
# Makes these messages local only, with all that was made from them.
Seal = Callable[[Connection, Account, Collection[str]], None]
# Told when a project becomes local only.
OnSealed = Callable[[Connection, Account, str], None]


class Overturning(Protocol):
    """Keeps memory's facts in step with decisions."""

    def end(
        self, db: Connection, account: Account, fact_ids: Collection[str], at: datetime
    ) -> None: ...

    def restore(self, db: Connection, account: Account, fact_ids: Collection[str]) -> None: ...

    def leave(self, db: Connection, account: Account, message_id: str) -> None: ...


class Projects:
    def __init__(
        self,
        store: Store,
        seal: Seal,
        overturning: Overturning,
        clock: Clock,
        on_sealed: Sequence[OnSealed] = (),
    ) -> None:
        self._overturning = overturning
        self._store = store
        self._seal = seal
        self._clock = clock
        self._on_sealed = on_sealed

    def lock(self, db: Connection) -> None:
        self._store.lock_writers(db)

    def start(
        self, by: Source, name: str, aliases: Sequence[str] = (), *, local_only: bool = False
    ) -> tuple[Project, Receipt]:
        self.lock(by.db)
        now = by.at or self._clock()
        project = Project(new_id(), name, [*aliases], "active", local_only, now, now, by.message_id)
        project = _checked(by, project)
        by.db.execute(insert(projects).values(**asdict(project), account_id=by.account.id))
        return project, self._report(
            by, project, f"Project started: {project.name}", project.id, started=True
        )

    def change(self, by: Source, old: Project, **values: Any) -> tuple[Project, Receipt]:
        """Its `name`, `aliases`, `status` or `local_only`."""
        self.lock(by.db)
        was = {name: getattr(old, name) for name in values}
        source = {}
        if "name" in values and by.message_id and not old.local_only:
            # A name is as local as the message that gave it.
            source["message_id"], was["message_id"] = by.message_id, old.message_id
        new = self._save(by, old, values | source)
        said = {
            "name": f"renamed from {old.name}",
            "aliases": f"also called {', '.join(new.aliases) or 'nothing else'}",
            "status": new.status,
            "local_only": "local only" if new.local_only else "no longer local only",
        }
        text = f"Project {new.name}: {', '.join(said[name] for name in values) or 'unchanged'}"
        return new, self._report(by, new, text, new.id, project=was)

    def decide(
        self, by: Source, project: Project, text: str, quote: str, replaces: Decision | None
    ) -> tuple[Decision, Receipt]:
        made = Decision(
            new_id(), project.id, _text(text), quote, by.at or self._clock(), by.message_id
        )
        by.db.execute(insert(decisions).values(_row(made, by.account)))
        words = f"Decided for {project.name}: {made.text}"
        if replaces:
            by.db.execute(update(decisions).filter_by(id=replaces.id).values(replaced_by=made.id))
            self._outdate(by.db, by.account, replaces, made.at)
            words += f"{_INSTEAD}{replaces.text})"
        return made, self._report(by, project, words, made.id, decided=True)

    def add_task(self, by: Source, project: Project, text: str) -> tuple[Task, Receipt]:
        task = Task(
            new_id(), project.id, _text(text), by.at or self._clock(), "open", by.message_id
        )
        by.db.execute(insert(tasks).values(_row(task, by.account)))
        return task, self._report(
            by, project, f"Added to {project.name}: {task.text}", task.id, added=True
        )

    def change_task(
        self, by: Source, project: Project, old: Task, text: str | None, status: Status | None
    ) -> tuple[Task, Receipt]:
        new = replace(old, text=_text(text or old.text), status=status or old.status)
        by.db.execute(update(tasks).filter_by(id=old.id).values(text=new.text, status=new.status))
        words = f"{new.status.title()} in {project.name}: {new.text}"
        return new, self._report(
            by, project, words, old.id, task={"text": old.text, "status": old.status}
        )

    def link(
        self, db: Connection, account: Account, project: Project, message_ids: Collection[str]
    ) -> None:
        rows = [
            {"message_id": m, "project_id": project.id, "account_id": account.id}
            for m in message_ids
        ]
        if rows:
            db.execute(self._store.engine.insert_if_new(project_messages), rows)
        if project.local_only:  # talk that names only its task or note was not marked when stored
            m = schema.messages.c
            if unmarked := db.scalars(
                select(m.id).where(m.id.in_(message_ids), ~m.local_only)
            ).all():
                self._seal(db, account, unmarked)

    def adopt(self, by: Source, project: Project, session_id: str) -> Receipt:
        """Make a whole session the project's."""
        db, this = by.db, {"account_id": by.account.id, "session_id": session_id}
        if not db.scalar(
            select(schema.sessions.c.id).filter_by(account_id=by.account.id, id=session_id)
        ):
            raise NotFound("No session has that id.")
        db.execute(delete(project_sessions).filter_by(**this))
        db.execute(insert(project_sessions).values(**this, project_id=project.id))
        if project.local_only:
            self.seal(db, by.account, project.id)
        return self._report(
            by, project, f"This chat belongs to {project.name}", project.id, adopted=session_id
        )

    def touch(self, db: Connection, project_id: str, at: datetime) -> None:
        later = update(projects).where(projects.c.id == project_id, projects.c.active_at < at)
        db.execute(later.values(active_at=at))

    def seal(self, db: Connection, account: Account, project_id: str) -> None:
        self._seal(db, account, db.scalars(queries.talk_of(account, project_id)).all())
        given = select(schema.project_reminders.c.reminder_id).filter_by(project_id=project_id)
        db.execute(
            update(schema.reminders).where(schema.reminders.c.id.in_(given)).values(local_only=True)
        )
        db.execute(update(schema.sources).filter_by(project_id=project_id).values(local_only=True))
        slices = schema.items.c.ref.in_(queries.passages_of(project_id))
        db.execute(update(schema.items).where(slices).values(local_only=True))
        for tell in self._on_sealed:
            tell(db, account, project_id)

    def remove(self, db: Connection, account: Account, ids: Collection[str]) -> None:
        """Projects, decisions or tasks. Talk, notes and reminders stay."""
        for gone in ids:
            receipts.drop(db, account, _part_ids(db, account, gone))
            for decision in queries.decisions(db, account, id=gone):
                self._unlink(db, account, decision)
            for table in (tasks, decisions, projects):
                db.execute(delete(table).filter_by(account_id=account.id, id=gone))

    def undo(self, db: Connection, account: Account, receipt: Receipt) -> None:
        self.lock(db)
        how, this = receipt.undo, {"account_id": account.id, "id": receipt.ref}
        if "adopted" in how:
            db.execute(
                delete(project_sessions).filter_by(
                    project_id=receipt.ref, session_id=how["adopted"]
                )
            )
        elif "task" in how:
            db.execute(update(tasks).filter_by(**this).values(how["task"]))
        elif "project" in how:
            was = dict(how["project"])
            if source := was.get("message_id"):  # it may have been deleted since
                was["message_id"] = db.scalar(select(schema.messages.c.id).filter_by(id=source))
            if present := queries.find(db, account, receipt.ref):
                self._save(Source(db, account), present, was)
        elif "started" in how and has_parts(db, account, receipt.ref):
            db.execute(update(projects).filter_by(**this).values(status="archived"))
        else:
            self.remove(db, account, [receipt.ref])

    def _save(self, by: Source, old: Project, values: dict[str, Any]) -> Project:
        if old.local_only and values.get("local_only") is False:
            values = values | {"message_id": None}  # or a local message would keep it local
        new = _checked(by, replace(old, **values))
        changed = {name: getattr(new, name) for name in ("name", *values)}
        by.db.execute(update(projects).filter_by(id=old.id).values(changed))
        if values.get("local_only"):
            self.seal(by.db, by.account, new.id)
        return new

    def _outdate(self, db: Connection, account: Account, old: Decision, at: datetime) -> None:
        """So that memory gives neither its facts as standing, nor a message that said no more."""
        self._overturning.end(db, account, deciding.facts_stating(db, account, old), at)
        said = db.scalar(select(schema.messages.c.content).filter_by(id=old.message_id or ""))
        if old.message_id and said and len(old.quote) > 0.7 * len(said):
            mark = {"ref": old.message_id, "mark": "outdated", "account_id": account.id}
            db.execute(self._store.engine.insert_if_new(marks), mark)
            self._overturning.leave(db, account, old.message_id)

    def _unlink(self, db: Connection, account: Account, going: Decision) -> None:
        """What it replaced passes to its successor, or stands again."""
        for earlier in queries.decisions(db, account, replaced_by=going.id):
            db.execute(
                update(decisions).filter_by(id=earlier.id).values(replaced_by=going.replaced_by)
            )
            if not going.replaced_by:
                db.execute(delete(marks).filter_by(ref=earlier.message_id or "", mark="outdated"))
                self._overturning.restore(db, account, deciding.facts_stating(db, account, earlier))
        if going.replaced_by:  # its successor's receipt must not keep its words
            r = schema.receipts.c
            naming = select(r.id, r.text).filter_by(account_id=account.id, ref=going.replaced_by)
            for id_, text in db.execute(naming).all():
                without = text.partition(_INSTEAD)[0]
                db.execute(update(schema.receipts).filter_by(id=id_).values(text=without))

    def _report(self, by: Source, about: Project, text: str, ref: str, **undo: Any) -> Receipt:
        self.touch(by.db, about.id, by.at or self._clock())
        if by.message_id:
            self.link(by.db, by.account, about, [by.message_id])
        return receipts.issue(
            by.db,
            by.account,
            RECEIPT,
            one_line(text, 300),
            ref=ref,
            undo=undo,
            message_id=by.message_id,
            at=self._clock(),
        )


def has_parts(db: Connection, account: Account, project_id: str, but: Collection[str] = ()) -> bool:
    return bool(set(_part_ids(db, account, project_id)) - set(but))


def _part_ids(db: Connection, account: Account, project_id: str) -> list[str]:
    this = {"account_id": account.id, "project_id": project_id}
    return [id_ for t in (decisions, tasks) for id_ in db.scalars(select(t.c.id).filter_by(**this))]


def _checked(by: Source, project: Project) -> Project:
    name, *aliases = (" ".join(name.split()) for name in project.names)
    if not all(0 < len(each) <= MAX_NAME for each in (name, *aliases)):
        raise InvalidInput(f"A project's name or alias has 1 to {MAX_NAME} characters.")
    if len(aliases) > MAX_ALIASES:
        raise InvalidInput(f"A project has at most {MAX_ALIASES} aliases.")
    others = [other for other in queries.every(by.db, by.account) if other.id != project.id]
    if len(others) >= MOST_PROJECTS:
        raise Conflict(f"There are {MOST_PROJECTS:,} projects. Delete some first.")
    keys = {queries.key(each) for each in (name, *aliases)}
    for other in others:
        if keys & set(map(queries.key, other.names)):
            raise Conflict(f"The project {other.name} has that name already.")
    return replace(project, name=name, aliases=list(dict.fromkeys(aliases)))


def _text(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_TEXT:
        raise InvalidInput(f"A task or decision has 1 to {MAX_TEXT:,} characters.")
    return text.strip()


def _row(part: Decision | Task, account: Account) -> dict[str, Any]:
    own = {name: value for name, value in asdict(part).items() if name != "local_only"}
    return own | {"account_id": account.id}
