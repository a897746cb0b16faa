"""Merging facts that say the same, and choosing those that join the profile."""

from datetime import date, datetime

from sqlalchemy import Connection, exists, update

from lyra.dream import diary
from lyra.memory.facts import Fact, Scope, deriving, queries
from lyra.store import preferences
from lyra.store.accounts import Account
from lyra.store.schema import facts, marks, receipts, statements, turn_memories
from lyra.store.work.jobs import Jobs

OFTEN, MOST_OFTEN_SAID, MOST_MERGED = 3, 5, 100
_PROFILE = "dream profile"
_SPELT_OUT = {"i'm": "i am", "i've": "i have", "don't": "do not", "can't": "cannot"}
_FILLERS = frozenset(("really", "also", "actually"))
# A client holds on to the ids of its facts.
_A_CLIENTS = exists().where(statements.c.fact_id == facts.c.id, statements.c.made_by == "client")


def merge(db: Connection, jobs: Jobs, account: Account, now: datetime) -> bool:
    """Only the same words count. Likeness would join "I take 5 mg" to "I take 50 mg"."""
    marked = exists().where(marks.c.ref == facts.c.id)
    own = queries.in_scope(Scope.of_chat(account))
    found = queries.facts_where(account, own, queries.HOLDS, ~marked, ~_A_CLIENTS)
    first: dict[object, Fact] = {}
    merged = 0
    for fact in queries.read(db, found.order_by(facts.c.true_from, facts.c.id)):
        keeper = first.setdefault(_sameness(fact), fact)
        if keeper is not fact and merged < MOST_MERGED and _fits_into(db, fact, keeper):
            _move(db, jobs, account, fact, keeper)
            merged += 1
    if merged:
        diary.note(db, account, now, "merge", f"Duplicate facts merged: {merged}.")
    return bool(merged)


def refresh_profile(db: Connection, account: Account, now: datetime) -> bool:
    often = _standing(account, now.date()).where(facts.c.strength >= OFTEN, ~facts.c.local_only)
    order = (facts.c.strength.desc(), facts.c.said_at.desc(), facts.c.id)
    ids = sorted(f.id for f in queries.read(db, often.order_by(*order).limit(MOST_OFTEN_SAID)))
    if ids == (preferences.get(db, account, _PROFILE) or []):
        return False
    preferences.put(db, account, _PROFILE, ids)
    diary.note(db, account, now, "profile", f"Often-said facts in the profile: {len(ids)}.")
    return True


def often_said(db: Connection, account: Account, today: date) -> list[Fact]:
    """Those of the last choice that still stand."""
    ids = preferences.get(db, account, _PROFILE)
    return queries.read(db, _standing(account, today).where(facts.c.id.in_(ids))) if ids else []


def _standing(account: Account, today: date) -> queries.Query:
    """Critical and pinned facts are in the profile anyway."""
    plain = (~facts.c.critical, ~facts.c.pinned, ~facts.c.unconfirmed, ~queries.MUTED)
    own = queries.in_scope(Scope.of_chat(account))
    return queries.facts_where(account, own, queries.HOLDS, queries.unexpired(today), *plain)


def _sameness(fact: Fact) -> object:
    words = fact.text.casefold().replace("’", "'").rstrip(".! ").split()
    said = " ".join(_SPELT_OUT.get(w, w) for w in words if fact.critical or w not in _FILLERS)
    how = (fact.critical, fact.local_only, fact.expires, repr(fact.details))
    return said, fact.claim.subject, how


def _fits_into(db: Connection, fact: Fact, keeper: Fact) -> bool:
    """Whether its statements can join the keeper's last version and leave all history as it is."""
    said, kept = queries.statements_of(db, fact.id), queries.statements_of(db, keeper.id)
    past = [s for s in kept if s.version != keeper.version]
    plain = all(s.version == fact.version for s in said)
    return plain and all(s.said_at < said[0].said_at for s in past)


def _move(db: Connection, jobs: Jobs, account: Account, fact: Fact, keeper: Fact) -> None:
    its = update(statements).filter_by(fact_id=fact.id)
    db.execute(its.values(fact_id=keeper.id, version=keeper.version))
    for table in (receipts, turn_memories):
        db.execute(update(table).filter_by(ref=fact.id).values(ref=keeper.id))
    if fact.pinned:
        db.execute(update(facts).filter_by(id=keeper.id).values(pinned=True))
    deriving.remove(db, account, [fact.id])
    deriving.derive(db, jobs, account, keeper.id)
