"""Which messages are local only. The gateway enforces it; this keeps the marks right."""

from collections.abc import Collection

from sqlalchemy import Connection, and_, func, select, update

from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.index.items import FRESH
from lyra.store.index.vectors import WITHHELD
from lyra.store.locality import LOCAL, LOCAL_NOTE, LOCAL_STATEMENT
from lyra.store.schema import (
    facts,
    items,
    messages,
    notes,
    sessions,
    statements,
    turn_memories,
    turns,
)


def set_local_only(db: Connection, account: Account, session_id: str, local_only: bool) -> None:
    """Turning it on also covers replies elsewhere that have drawn on the session.

    The caller holds the journal's lock, or a message being stored could miss the mark.
    """
    this = and_(sessions.c.account_id == account.id, sessions.c.id == session_id)
    db.execute(update(sessions).where(this).values(local_only=local_only))
    _follow(db, account, {session_id}, spread=local_only)


def seal(db: Connection, account: Account, message_ids: Collection[str]) -> None:
    """Make single messages local only, with her replies to them and what drew on them."""
    touched: set[str] = set()
    for some in batches(message_ids):
        replies = messages.c.parent_id.in_(some) & (messages.c.role == "assistant")
        these = update(messages).where(
            messages.c.account_id == account.id, messages.c.id.in_(some) | replies
        )
        touched.update(db.scalars(these.values(local_only=True).returning(messages.c.session_id)))
    _follow(db, account, touched, spread=True)


def seal_documents(db: Connection, account: Account) -> None:
    """After documents were made local only: so are the replies that drew on them."""
    _follow(db, account, set(), spread=True)


def _follow(db: Connection, account: Account, touched: set[str], *, spread: bool) -> None:
    """Bring all that was made from these sessions into line with their messages."""
    mine = messages.c.account_id == account.id
    while spread:
        # A reply that quoted it, and all later replies, which had that one in their history.
        drawing = db.execute(
            select(turns.c.session_id, func.min(turns.c.at))
            .join(turn_memories, turn_memories.c.turn_id == turns.c.id)
            .outerjoin(items, items.c.ref == turn_memories.c.ref)  # one edited away has none
            .join(messages, messages.c.id == func.coalesce(items.c.message_id, turn_memories.c.ref))
            .where(turns.c.account_id == account.id)
            .where(LOCAL, messages.c.session_id != turns.c.session_id)
            .group_by(turns.c.session_id)
        ).all()
        on_notes = db.execute(
            select(turns.c.session_id, func.min(turns.c.at))
            .join(turn_memories, turn_memories.c.turn_id == turns.c.id)
            .join(notes, notes.c.id == turn_memories.c.ref)
            .where(notes.c.account_id == account.id, LOCAL_NOTE)
            .group_by(turns.c.session_id)
        ).all()
        on_documents = db.execute(
            select(turns.c.session_id, func.min(turns.c.at))
            .join(turn_memories, turn_memories.c.turn_id == turns.c.id)
            .join(items, items.c.ref == turn_memories.c.ref)
            .where(turns.c.account_id == account.id, items.c.kind == "document", items.c.local_only)
            .group_by(turns.c.session_id)
        ).all()
        marked = 0
        for other, since in (*drawing, *on_notes, *on_documents):
            replies = and_(messages.c.session_id == other, messages.c.role == "assistant")
            unmarked = update(messages).where(mine, replies, ~messages.c.local_only)
            marked += db.execute(
                unmarked.where(messages.c.at >= since).values(local_only=True)
            ).rowcount
            touched.add(other)
        if not marked:
            break
    its_own = select(LOCAL).where(messages.c.id == items.c.message_id).scalar_subquery()
    db.execute(
        update(items)
        .where(items.c.account_id == account.id, items.c.session_id.in_(touched))
        .values(local_only=its_own)
    )
    _mark_facts(db, account, touched)
    _mark_notes(db, account)
    released = and_(items.c.embedded_by.startswith(WITHHELD), ~items.c.local_only)
    db.execute(
        update(items).where(items.c.account_id == account.id, released).values(embedded_by=FRESH)
    )


def any_local(db: Connection, message_ids: Collection[str]) -> bool:
    found = select(messages.c.id).where(messages.c.id.in_(message_ids), LOCAL)
    return db.scalar(found.limit(1)) is not None


def _mark_facts(db: Connection, account: Account, session_ids: Collection[str]) -> None:
    """A fact is local only if anything that it rests on is."""
    sourced = select(statements.c.fact_id).join(messages).where(messages.c.account_id == account.id)
    affected = sourced.where(messages.c.session_id.in_(session_ids))
    local = facts.c.id.in_(select(statements.c.fact_id).where(LOCAL_STATEMENT))
    db.execute(update(facts).where(facts.c.id.in_(affected)).values(local_only=local))
    its_own = select(facts.c.local_only).where(facts.c.id == items.c.ref).scalar_subquery()
    db.execute(update(items).where(items.c.ref.in_(affected)).values(local_only=its_own))


def _mark_notes(db: Connection, account: Account) -> None:
    mine = select(notes.c.id).where(notes.c.account_id == account.id)
    for local, which in ((True, LOCAL_NOTE), (False, ~LOCAL_NOTE)):
        wrong = update(items).where(items.c.ref.in_(mine.where(which)), items.c.local_only != local)
        db.execute(wrong.values(local_only=local))


def local_digests(db: Connection, account: Account, digests: Collection[bytes]) -> set[bytes]:
    """Those that belong to local-only messages, so that a re-sent copy stays local too."""
    local = select(messages.c.digest).where(messages.c.account_id == account.id, LOCAL)
    return {
        d for some in batches(digests) for d in db.scalars(local.where(messages.c.digest.in_(some)))
    }
