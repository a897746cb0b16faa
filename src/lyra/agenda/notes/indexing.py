"""Keeping recall in step with a note."""

from sqlalchemy import Connection, delete, select

from lyra.agenda.notes import queries
from lyra.agenda.notes.shapes import Content, Note
from lyra.language.kinds.traits import Trait
from lyra.language.text.slices import SLICE_CHARS, slices
from lyra.language.text.terms import terms
from lyra.slicing import sliced
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.index.items import Item
from lyra.store.schema import marks, messages, receipts, turn_memories, turns


def items_of(note: Note) -> list[Item]:
    tags, found = terms(" ".join(note.content.tags)), []
    for number, text in enumerate(_labelled(note.content)):
        [item] = sliced(
            "note", note.id, text, note.updated_at, Trait(0), local_only=note.local_only
        )
        found.append(item._replace(slice=number, terms=" ".join([item.terms, *tags])))
    return found


def ever_held(db: Connection, note_id: str, text: str) -> bool:
    """Whether an item's text is in some revision. An edit leaves it there; forgetting does not."""
    history = reversed(queries.revisions(db, note_id))
    return any(text in slices(piece) for old in history for piece in _labelled(old.content))


def _labelled(content: Content) -> list[str]:
    label = f"{content.heading}: "
    pieces = slices(content.text, SLICE_CHARS - len(label)) or [""]
    return [label + piece if content.title or n else piece for n, piece in enumerate(pieces)]


def mark_copies(store: Store, db: Connection, account: Account, old: Note, new: Content) -> None:
    """Talk that dictated or showed a line is outdated once the note has lost that line."""
    lost, gained = _only_in(old.content, new), _only_in(new, old.content)
    dictated = select(receipts.c.message_id).filter_by(account_id=account.id, ref=old.id)
    shown = select(turns.c.reply_id).join(turn_memories).where(turn_memories.c.ref == old.id)
    m = messages.c
    copies = select(m.id, m.content).where(m.id.in_(dictated.union(shown)))
    for message_id, said in db.execute(copies).all():
        mark = {"ref": message_id, "mark": "outdated", "account_id": account.id}
        if any(line in said for line in lost):
            db.execute(store.engine.insert_if_new(marks), mark)
        elif any(line in said for line in gained):
            db.execute(delete(marks).filter_by(**mark))


def _only_in(one: Content, other: Content) -> set[str]:
    lines = {line.strip("-* ") for line in set(one.lines) - set(other.lines)}
    return {line for line in lines if len(line) > 3 and line not in other.text}
