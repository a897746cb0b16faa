"""Notes in live talk."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from lyra.agenda.notes import book, queries
from lyra.agenda.notes.book import Made, Notes
from lyra.agenda.notes.shapes import Content, Note
from lyra.agenda.overview import listed
from lyra.agenda.projects import queries as project_queries
from lyra.agenda.projects.book import Projects
from lyra.agenda.saying import Saying
from lyra.agenda.source import Source
from lyra.errors import InvalidInput, LyraError
from lyra.hearing import Heard, Outcome
from lyra.language.talk import notes as note_talk
from lyra.language.talk.notes import WHOLE_CHAT, Command
from lyra.store import Store, receipts
from lyra.store.schema import messages, notes

NOT_STORED = "No note was saved, since this chat is off the record."
_READS = ("list", "show", "delete")


class NoteListener:
    def __init__(self, store: Store, notes: Notes, projects: Projects) -> None:
        self._store = store
        self._notes = notes
        self._projects = projects

    def obey(self, heard: Heard) -> Outcome | None:
        if not (command := note_talk.command(heard.text)):
            return None
        try:
            with self._store.write() as db:
                self._notes.lock(db)
                if command.act in _READS:
                    said = _shown(db, heard, command)
                else:
                    said = _done_before(db, heard) or self._written(db, heard, command)
        except LyraError as error:
            said = Saying(str(error))
        return said.as_reply(tells=bool(command.text)) if said and not heard.answered else None

    def off_the_record(self, heard: Heard) -> Outcome | None:
        if not (command := note_talk.command(heard.text)):
            return None
        try:
            with self._store.read() as db:
                if command.act in _READS:
                    said = _shown(db, heard, command)
                    return said.as_reply() if said else None
                if command.act == "append" and not (command.mine or _meant(db, heard, command)):
                    return None
        except LyraError as error:
            return Outcome(str(error))
        return Outcome(NOT_STORED)

    def _written(self, db: Connection, heard: Heard, command: Command) -> Saying | None:
        by = Source(db, heard.account, heard.message_id, heard.at)
        old = _meant(db, heard, command) if command.act == "append" else None
        if command.act == "append" and not (old or command.mine):
            return None
        text, sources = command.text, list[str]()
        if not text and command.act != "make":
            text, sources = _talk(db, heard, command.messages)
        if old:
            note, receipt = self._notes.append(by, old.id, text, sources)
        else:
            note, receipt = self._make(by, heard, command, text, sources)
        if note.project_id:
            project = project_queries.get(db, heard.account, note.project_id)
            self._projects.link(db, heard.account, project, [heard.message_id])
        return _about(receipt.text, note)

    def _make(
        self, by: Source, heard: Heard, command: Command, text: str, sources: Sequence[str]
    ) -> Made:
        named = project_queries.find(by.db, by.account, command.topic) if command.topic else None
        project = named or project_queries.at_hand(
            by.db, by.account, heard.session_id, heard.text, heard.at
        )
        title = command.name or ("" if named else command.topic)
        return self._notes.make(
            by, Content(title, text), project.id if project else None, sources=sources
        )


def _shown(db: Connection, heard: Heard, command: Command) -> Saying | None:
    if command.act == "list":
        tag = command.name.lower().lstrip("#")
        found = [n for n in queries.where(db, heard.account) if not tag or tag in n.content.tags]
        none = "No note has that tag." if tag else 'You have no notes. Say "note that …".'
        return _about(listed("Notes", [note.title for note in found]) or none, *found)
    if not (note := _meant(db, heard, command)):
        missing = 'No note has that title. "Show my notes" lists them.'
        return Saying(missing) if command.name and (command.mine or command.act == "show") else None
    if command.act == "delete":
        return Saying(f"Nothing was deleted. To delete it, run: lyra note delete {note.id[-6:]}")
    title, text, tags = note.content
    parts = (title and f"**{title}**", text, " ".join(f"#{tag}" for tag in tags))
    return _about("\n\n".join(filter(None, parts)), note)


def _meant(db: Connection, heard: Heard, command: Command) -> Note | None:
    """The one named, or the one that this chat last wrote to."""
    if command.name:
        return queries.called(db, heard.account, command.name)
    given = receipts.of_session(db, heard.account, heard.session_id)
    last = [receipt.ref for receipt in given if receipt.kind == book.RECEIPT][-1:]
    return next(iter(queries.where(db, heard.account, notes.c.id.in_(last))), None)


def _talk(db: Connection, heard: Heard, count: int) -> tuple[str, list[str]]:
    """So many messages before this one, or her last reply, and their ids."""
    m = messages.c
    here = db.scalar(select(m.position).filter_by(id=heard.message_id))
    before = (
        select(m.id, m.role, m.name, m.content)
        .filter_by(account_id=heard.account.id, session_id=heard.session_id, active=True)
        .where(m.position < here, m.role.in_(("user", "assistant")), m.content != "")
        .order_by(m.position.desc())
    )
    rows = db.execute(before if count == WHOLE_CHAT else before.limit(count or 1)).all()[::-1]
    if not rows:
        raise InvalidInput("There is nothing earlier in this chat to save.")
    if not count:
        return rows[0].content, [rows[0].id]
    speakers = {"user": "You", "assistant": "Lyra"}
    lines = [f"{row.name or speakers[row.role]}: {row.content}" for row in rows]
    return "\n\n".join(lines), [row.id for row in rows]


def _about(text: str, *shown: Note) -> Saying:
    return Saying(text, tuple(note.id for note in shown), any(note.local_only for note in shown))


def _done_before(db: Connection, heard: Heard) -> Saying | None:
    """A regenerated reply changes nothing again."""
    for receipt in receipts.of_message(db, heard.account, heard.message_id):
        if receipt.kind == book.RECEIPT:
            text = f"Undone: {receipt.text}" if receipt.undone else receipt.text
            return _about(text, *queries.where(db, heard.account, notes.c.id == receipt.ref))
    return None
