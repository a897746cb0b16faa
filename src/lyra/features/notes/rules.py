"""English rules for notes."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, select

from lyra.actions import Reading, Run
from lyra.agenda.notes import book, queries
from lyra.agenda.notes.shapes import Note
from lyra.agenda.overview import listed
from lyra.agenda.projects import queries as projects
from lyra.agenda.saying import Saying
from lyra.errors import Conflict, InvalidInput
from lyra.features.notes import actions
from lyra.features.notes.actions import about
from lyra.hearing import Heard
from lyra.language.talk import notes as note_talk
from lyra.language.talk.notes import WHOLE_CHAT, Command
from lyra.store import receipts
from lyra.store.schema import messages, notes


def commands(run: Run, asked: Mapping[str, Any]) -> Reading | None:
    if not (command := note_talk.command(run.heard.text)):
        return None
    try:
        if command.act in ("list", "show", "delete"):
            return _looked_up(run.db, run.heard, command)
        return _written(run, command)
    except (Conflict, InvalidInput) as error:
        return Reading(reply=Saying(str(error)), tells=bool(command.text))


def _written(run: Run, command: Command) -> Reading | None:
    db, heard = run.db, run.heard
    old = _meant(db, heard, command) if command.act == "append" else None
    if command.act == "append" and not (old or command.mine):
        return None
    text, sources = command.text, list[str]()
    if not text and command.act != "make" and not heard.off_the_record:
        text, sources = _talk(db, heard, command.messages)
    if old:
        call = actions.append_note(old.id, text, sources=sources)
    else:
        named = projects.find(db, run.account, command.topic) if command.topic else None
        title = command.name or ("" if named else command.topic)
        call = actions.save_note(title, text, project=named.id if named else None, sources=sources)
    return Reading([call], tells=bool(command.text))


def _looked_up(db: Connection, heard: Heard, command: Command) -> Reading | None:
    if command.act == "list":
        tag = command.name.lower().lstrip("#")
        found = [n for n in queries.where(db, heard.account) if not tag or tag in n.content.tags]
        none = "No note has that tag." if tag else 'You have no notes. Say "note that …".'
        return Reading(reply=about(listed("Notes", [n.title for n in found]) or none, *found))
    if not (note := _meant(db, heard, command)):
        missing = Saying('No note has that title. "Show my notes" lists them.')
        named = command.name and (command.mine or command.act == "show")
        return Reading(reply=missing) if named else None
    if command.act == "delete":
        return Reading([actions.delete_note(note.id)])
    title, text, tags = note.content
    parts = (title and f"**{title}**", text, " ".join(f"#{tag}" for tag in tags))
    return Reading(reply=about("\n\n".join(filter(None, parts)), note))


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
