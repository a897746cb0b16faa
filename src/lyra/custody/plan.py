"""Working out what would go. Nothing here writes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Column, Connection, Row, Select, select

from lyra.language.claims import Claim
from lyra.language.text.terms import terms
from lyra.memory import journal
from lyra.memory.journal import Entry
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.forgettable import Forgettable, Found, Target
from lyra.store.schema import (
    facts,
    items,
    messages,
    sessions,
    statements,
    submissions,
    turn_memories,
    turns,
)

Rows = Iterator[Row[*tuple[Any, ...]]]


def nothing(*_: object) -> bool:
    return False


@dataclass
class Plan:
    holds: Callable[..., bool] = nothing
    messages: dict[str, Entry] = field(default_factory=dict)
    sessions: dict[str, str | None] = field(default_factory=dict)  # whole, with their titles
    titles: dict[str, str] = field(default_factory=dict)
    renamed: list[str] = field(default_factory=list)  # sessions whose id holds the words
    facts: set[str] = field(default_factory=set)  # those that go whatever was said
    statements: dict[int, Found] = field(default_factory=dict)  # each as its fact
    submissions: list[Found] = field(default_factory=list)
    others: list[tuple[Forgettable, Sequence[Found]]] = field(default_factory=list)

    @property
    def found(self) -> list[Found]:
        said = sorted(self.messages.values(), key=lambda e: (e.at, e.session_id, e.position))
        return [
            *(Found("session", id_, title or "") for id_, title in self.sessions.items()),
            *(Found("message", entry.id, entry.content) for entry in said),
            *dict.fromkeys(fact for fact in self.statements.values() if fact.text),
            *(Found("title", id_, title) for id_, title in self.titles.items()),
            *(Found("session id", id_, id_) for id_ in self.renamed),
            *self.submissions,
            *dict.fromkeys(thing for _, things in self.others for thing in things),
        ]

    @property
    def refs(self) -> set[str]:
        """The ids of all that goes or loses a part, sessions aside."""
        things = [*self.statements.values(), *self.submissions]
        things += [thing for _, found in self.others for thing in found]
        return {*self.messages, *self.facts, *(thing.id for thing in things)}


def among(
    db: Connection, query: Select[*tuple[Any, ...]], column: Column[Any], values: Any
) -> Rows:
    for some in batches(values):
        yield from db.execute(query.where(column.in_(some))).all()


class Planner:
    def __init__(self, db: Connection, account: Account, parts: Sequence[Forgettable]) -> None:
        self._db = db
        self._account = account
        self._parts = parts
        self._plan = Plan()

    def forget(self, holds: Callable[..., bool] | None, ids: Collection[str]) -> Plan:
        plan = self._plan
        if holds:
            plan.holds = holds
            self._scan()
        self._add_sessions(ids)
        self._add_facts(ids)
        sources = self._mine(statements.c.message_id)
        said_in = [row[0] for row in among(self._db, sources, statements.c.fact_id, ids) if row[0]]
        self._add_messages(messages.c.id, [*ids, *said_in])
        self._add_replies()
        self._add_derived(ids)
        self._add_messages(messages.c.id, [row.reply_id for row in self._drawing()])
        self._add_derived(ids)
        return plan

    def sessions(self, ids: Collection[str]) -> Plan:
        """Nobody previews this, so a reply elsewhere goes only if it shows what it drew on."""
        self._add_sessions(ids)
        self._add_derived(())
        self._add_messages(messages.c.id, [r.reply_id for r in self._drawing() if self._shows(r)])
        self._add_derived(())
        return self._plan

    def facts(self, ids: Collection[str]) -> Plan:
        self._add_facts(ids)
        return self._plan

    def _mine(self, *columns: Column[Any]) -> Select[*tuple[Any, ...]]:
        return select(*columns).where(columns[0].table.c.account_id == self._account.id)

    def _holding(self, key: Column[Any], *columns: Column[Any]) -> list[Any]:
        rows = self._db.execute(self._mine(key, *columns), execution_options={"yield_per": 500})
        return [row[0] for row in rows if self._plan.holds(*row[1:])]

    def _scan(self) -> None:
        plan, m, f, s, u = self._plan, messages.c, facts.c, statements.c, submissions.c
        self._add_messages(m.id, self._holding(m.id, m.content, m.name))
        self._add_facts(self._holding(f.id, f.agent_id, f.run_id, f.speaker, f.details))
        scopes = self._db.execute(
            self._mine(f.id, f.user_id).where(f.user_id != self._account.name)
        )
        self._add_facts([id_ for id_, user_id in scopes.all() if plan.holds(user_id)])
        self._add_statements(s.id, self._holding(s.id, s.text, s.quote, s.actor))
        for id_, claim in self._db.execute(self._mine(s.id, s.claim)).all():
            if plan.holds(_named_in(claim)):
                self._add_statements(s.id, [id_])
        waiting = self._holding(u.id, u.text, u.user_id, u.agent_id, u.run_id, u.options)
        rows = among(self._db, self._mine(u.id, u.text), u.id, waiting)
        plan.submissions = [Found("submission", *row) for row in rows]
        for id_, title in self._db.execute(self._mine(sessions.c.id, sessions.c.title)).all():
            if plan.holds(title):
                plan.titles[id_] = title
            if not _is_made_up(id_) and plan.holds(id_):
                plan.renamed.append(id_)

    def _add_sessions(self, ids: Collection[str]) -> None:
        named = among(self._db, self._mine(sessions.c.id, sessions.c.title), sessions.c.id, ids)
        self._plan.sessions = {row.id: row.title for row in named}
        self._add_messages(messages.c.session_id, self._plan.sessions)

    def _add_messages(self, column: Column[Any], values: Collection[str], role: str = "") -> None:
        query = journal.entries_where(self._account, *([messages.c.role == role] if role else []))
        for row in among(self._db, query, column, values):
            self._plan.messages[row.id] = Entry(**row._asdict())

    def _add_replies(self) -> None:
        asked = [entry.id for entry in self._plan.messages.values() if entry.role == "user"]
        self._add_messages(messages.c.parent_id, asked, role="assistant")

    def _add_facts(self, ids: Collection[str]) -> None:
        self._plan.facts |= {r.id for r in among(self._db, self._mine(facts.c.id), facts.c.id, ids)}
        self._add_statements(statements.c.fact_id, self._plan.facts)

    def _add_statements(self, column: Column[Any], values: Collection[Any]) -> None:
        query = self._mine(statements.c.id, statements.c.fact_id, statements.c.text)
        for id_, fact_id, text in among(self._db, query, column, values):
            self._plan.statements[id_] = Found("fact", fact_id, text)

    def _add_derived(self, ids: Collection[str]) -> None:
        plan = self._plan
        self._add_statements(statements.c.message_id, plan.messages)
        target = Target(plan.holds, frozenset(ids), frozenset(plan.messages))
        plan.others = [(part, part.find(self._db, self._account, target)) for part in self._parts]

    def _drawing(self) -> list[Row[*tuple[Any, ...]]]:
        """The turns whose reply drew on something that goes."""
        used = self._mine(turns.c.reply_id, turns.c.message_id, turn_memories.c.ref)
        used = used.join_from(turns, turn_memories).where(turns.c.reply_id.is_not(None))
        rows = among(self._db, used, turn_memories.c.ref, self._plan.refs)
        return [row for row in rows if row.reply_id not in self._plan.messages]

    def _shows(self, turn: Row[*tuple[Any, ...]]) -> bool:
        def terms_of(message_id: str) -> set[str]:
            entry = journal.find(self._db, self._account, message_id)
            return set(terms(entry.content if entry else ""))

        drawn = self._db.scalars(select(items.c.terms).where(items.c.ref == turn.ref)).all()
        news = terms_of(turn.reply_id) - terms_of(turn.message_id)
        return not news.isdisjoint(" ".join(drawn).split())


def _named_in(claim: dict[str, Any]) -> list[Any]:
    """The ends of its links. Its other fields are code's own labels, or repeat its text."""
    return [(link.source, link.target) for link in Claim.load(claim).links]


def _is_made_up(session_id: str) -> bool:
    """A UUID has runs of letters and digits by chance."""
    return [*map(len, session_id.split("-"))] == [8, 4, 4, 4, 12]
