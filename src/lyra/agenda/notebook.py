"""The parts of the notebook, put together for `app/`."""

from datetime import datetime

from sqlalchemy import Connection

from lyra.agenda.ledgers.book import Ledgers
from lyra.agenda.ledgers.forgettable import ForgettableLedgers
from lyra.agenda.notes.book import Notes
from lyra.agenda.notes.forgettable import ForgettableNotes
from lyra.agenda.notes.queries import of_project
from lyra.agenda.projects import queries
from lyra.agenda.projects.book import Overturning, Projects, Seal
from lyra.agenda.projects.forgettable import ForgettableProjects
from lyra.agenda.projects.standing import NotesOf
from lyra.clock import Clock
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.forgettable import Forgettable
from lyra.store.work.jobs import Jobs


class Notebook:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        seal: Seal,
        overturning: Overturning,
        clock: Clock,
    ) -> None:
        self._store = store
        self.projects = Projects(store, seal, overturning, clock, on_sealed=[self._seal_notes])
        self.notes = Notes(store, jobs, self.projects, seal, clock)
        self.notes_of: NotesOf = of_project
        self.ledgers = Ledgers(store, clock)
        self.forgettable: list[Forgettable] = [
            ForgettableProjects(self.projects),
            ForgettableNotes(self.notes),
            ForgettableLedgers(self.ledgers),
        ]

    def things_of(self, account: Account, project: str | None) -> list[str]:
        """The ids of its messages, passages and notes."""
        if not project:
            return []
        with self._store.read() as db:
            its = queries.get(db, account, project).id
            notes = [note.id for note in self.notes_of(db, account, its)]
            return [
                *db.scalars(queries.talk_of(account, its)),
                *db.scalars(queries.passages_of(its)),
                *notes,
            ]

    def any_private(self, db: Connection, account: Account) -> bool:
        return any(project.local_only for project in queries.every(db, account))

    def is_private(
        self, db: Connection, account: Account, session_id: str, text: str, at: datetime
    ) -> bool:
        """Whether a message that is about to be stored is on a local-only project."""
        private = [project for project in queries.every(db, account) if project.local_only]
        if not private:
            return False
        return (
            bool(queries.named_in(private, text))
            or queries.of_session(db, account, session_id) in {project.id for project in private}
            or queries.at_hand(db, account, session_id, text, at) in private
        )

    def _seal_notes(self, db: Connection, account: Account, project_id: str) -> None:
        self.notes.seal_project(db, account, project_id)
