"""Carrying out a plan on the journal, and on what points into it."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Connection, bindparam, delete, select, update

from lyra.custody.plan import Plan, among
from lyra.language.text.clean import bare, one_line
from lyra.memory import forgotten, journal, sessions
from lyra.memory.forgotten import Line
from lyra.memory.journal import Entry
from lyra.memory.sessions import TITLE_CHARS, Session
from lyra.store import locality, questions, receipts, schema, traces
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.index import items
from lyra.store.index.items import Item
from lyra.store.schema import jobs, marks, messages, summaries, turn_memories, turns
from lyra.store.work.jobs import Jobs


def hashes(db: Connection, account: Account, plan: Plan) -> Iterator[bytes]:
    """What `forgotten.dropped` will know the copies by."""
    parent_ids = {entry.parent_id for entry in plan.messages.values() if entry.parent_id}
    found = among(db, select(messages.c.id, messages.c.digest), messages.c.id, parent_ids)
    parents = {row.id: row.digest for row in found}
    for entry in plan.messages.values():
        own = journal.digest(account, entry.role, entry.content)
        if plan.holds(entry.content) or forgotten.distinctive(Line(entry.role, entry.content)):
            yield own
        elif plan.holds(entry.content, entry.name):
            yield forgotten.key(account, "by", (entry.name or "").encode(), own)
        elif entry.parent_id in parents:
            yield forgotten.key(account, "after", parents[entry.parent_id], own)
        if entry.parent_id in plan.messages:
            yield forgotten.key(account, "before", parents[entry.parent_id], own)
    yield from (forgotten.title_key(account, title) for title in plan.titles.values())
    yield from (forgotten.title_key(account, title) for title in plan.sessions.values() if title)
    yield from (forgotten.memory_key(account, fact.text) for fact in plan.statements.values())
    yield from (forgotten.stand_in(account, session_id).bytes for session_id in plan.renamed)


def drop_copies(db: Connection, account: Account, plan: Plan) -> None:
    """Summaries, kept prompts, questions and receipts repeat the words of other things."""
    touched = {entry.session_id for entry in plan.messages.values()} | {*plan.renamed}
    texts = select(summaries.c.session_id, summaries.c.text)
    cached = db.execute(texts.where(summaries.c.account_id == account.id))
    summarised = touched | {session_id for session_id, text in cached if plan.holds(text)}
    for some in batches(summarised):
        these = summaries.c.session_id.in_(some)
        db.execute(delete(summaries).where(summaries.c.account_id == account.id, these))

    # The profile is in a prompt's first message, and no trace points at it.
    wordings = {bare(fact.text)[:60] for fact in plan.statements.values()} - {""}
    kept = select(turns.c.id, turns.c.session_id, turns.c.prompt).where(
        turns.c.account_id == account.id, turns.c.prompt.is_not(None)
    )
    stale = []
    for turn_id, session_id, prompt in db.execute(kept, execution_options={"yield_per": 100}):
        said = [message.get("content") or "" for message in prompt]
        first = bare(said[0]) if wordings and said else ""
        if session_id in touched or any(w in first for w in wordings) or plan.holds(said):
            stale.append(turn_id)
    for some in batches(stale):
        db.execute(update(turns).where(turns.c.id.in_(some)).values(prompt=None))

    q = schema.questions.c
    asked = select(q.message_id, q.about).filter_by(account_id=account.id, kind=questions.OPEN)
    for message_id, about in db.execute(asked).all():
        if plan.holds([arguments for _, arguments, _ in about["yes"]]):
            questions.drop(db, message_id, questions.OPEN)

    given = schema.receipts.c
    rows = db.execute(
        select(given.id, given.text, given.undo).where(given.account_id == account.id)
    )
    for some in batches([id_ for id_, text, undo in rows if plan.holds(text, [*undo.values()])]):
        db.execute(delete(schema.receipts).where(given.id.in_(some)))
    for some in batches(plan.refs):
        traces.drop_prompts_quoting(db, some)
        receipts.drop(db, account, some)


def drop_pointers(db: Connection, account: Account, refs: Collection[str]) -> None:
    for some in batches(refs):
        items.remove(db, account.id, some)
        for column in (marks.c.ref, turn_memories.c.ref, jobs.c.key):
            mine = column.table.c.account_id == account.id
            db.execute(delete(column.table).where(mine, column.in_(some)))


def remove_messages(db: Connection, queue: Jobs, account: Account, plan: Plan) -> None:
    """Those that stay keep their positions, and take the nearest parent that is left."""
    children = select(messages.c.id, messages.c.parent_id).where(
        messages.c.account_id == account.id
    )
    orphans = []
    for child, parent in among(db, children, messages.c.parent_id, plan.messages):
        if child not in plan.messages:
            while parent in plan.messages:
                parent = plan.messages[parent].parent_id
            orphans.append({"child": child, "parent": parent})
    if orphans:
        this = update(messages).where(messages.c.id == bindparam("child"))
        db.execute(this.values(parent_id=bindparam("parent")), orphans)
    for some in batches(plan.messages):
        locality.hand_down(db, some)
        db.execute(delete(messages).where(messages.c.id.in_(some)))
    # Their vectors were made with the message before. As new items, they also void one under way.
    for some in batches(orphan["child"] for orphan in orphans):
        theirs = select(*items.COLUMNS).where(schema.items.c.ref.in_(some))
        again = [Item(*row) for row in db.execute(theirs.order_by(schema.items.c.id))]
        items.remove(db, account.id, some)
        items.add(db, queue, account.id, again)


def mend_sessions(db: Connection, account: Account, plan: Plan, spared: str | None) -> None:
    """`spared` is a message that is no use as a title."""
    by_session: dict[str, list[Entry]] = {id_: [] for id_ in (*plan.sessions, *plan.titles)}
    for entry in plan.messages.values():
        by_session.setdefault(entry.session_id, []).append(entry)
    for session_id, gone in by_session.items():
        left = journal.entries_where(account, messages.c.session_id == session_id)
        if (gone or session_id in plan.sessions) and not db.execute(left.limit(1)).first():
            sessions.remove(db, account, session_id)
        elif session_id in plan.titles or _titled_by(sessions.get(db, account, session_id), gone):
            asked = left.where(
                messages.c.active, messages.c.role == "user", messages.c.id != spared
            )
            first = journal.read(db, asked.order_by(messages.c.position).limit(1))
            title = one_line(first[0].content, TITLE_CHARS) if first else None
            sessions.rename(db, account, session_id, title or None)
    for session_id in plan.renamed:
        sessions.move(db, account, session_id, str(forgotten.stand_in(account, session_id)))


def _titled_by(session: Session, entries: Sequence[Entry]) -> bool:
    return any(session.title == one_line(entry.content, TITLE_CHARS) for entry in entries)
