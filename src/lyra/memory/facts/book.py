"""Changing facts. Each change adds or removes a statement; the fact follows from those left."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from lyra.clock import Clock
from lyra.language.claims import Claim, Verdict, settle
from lyra.memory.facts import deriving, queries
from lyra.memory.facts.shapes import Change, Fact, Scope, Source
from lyra.store import Store, new_id
from lyra.store.accounts import Account
from lyra.store.schema import facts, statements
from lyra.store.work.jobs import Jobs

# A fact is worked out anew from all of its statements, so boilerplate must not pile them up.
OFTEN, LATELY = 30, timedelta(days=30)


class Facts:
    """Writes join the caller's transaction."""

    def __init__(self, store: Store, jobs: Jobs, clock: Clock) -> None:
        self._store = store
        self._jobs = jobs
        self._clock = clock

    def learn(
        self,
        db: Connection,
        account: Account,
        scope: Scope,
        claim: Claim,
        source: Source,
        *,
        beside: Collection[str] = (),
    ) -> Change | None:
        """Fit a claim in with what is known, but for the facts `beside` it. None if no change."""
        self.lock(db, account)
        known = [f for f in queries.related(db, account, scope, claim.keys) if f.id not in beside]
        if source.message_id:  # two claims of one message stand side by side
            known = [fact for fact in known if fact.message_id != source.message_id]
        outcome, fact = _compare(claim, source, known)
        if fact is None:
            return self.add(db, account, scope, claim, source) if claim.stands else None
        worn = fact.strength >= OFTEN and source.said_at - fact.said_at < LATELY
        if outcome == "same" and worn and not fact.true_until:
            return None
        if outcome == "ends":
            return self.end(db, account, fact, source, claim)
        return self.restate(db, account, fact, claim, source, same=outcome == "same")

    def add(
        self, db: Connection, account: Account, scope: Scope, claim: Claim, source: Source
    ) -> Change:
        """A new fact, whatever else is known."""
        self.lock(db, account)
        fact_id = new_id()
        to_derive = dict.fromkeys(("text", "quote", "claim"), "") | {"version": 0, "strength": 0}
        db.execute(
            insert(facts).values(
                **scope._asdict(),
                **to_derive,
                **dict.fromkeys(("pinned", "critical", "local_only", "unconfirmed"), False),
                **dict.fromkeys(("said_at", "true_from"), source.said_at),
                id=fact_id,
                account_id=account.id,
                details=source.details,
                expires=source.expires,
                created_at=self._clock(),
            )
        )
        statement_id = self._state(db, account, fact_id, claim, source, version=1)
        return Change("added", queries.get(db, account, fact_id), statement_id)

    def restate(
        self,
        db: Connection,
        account: Account,
        fact: Fact,
        claim: Claim,
        source: Source,
        *,
        same: bool = False,
    ) -> Change:
        """Say it again, or say something else in its place. The id stays."""
        self.lock(db, account)
        highest = select(func.max(statements.c.version)).where(statements.c.fact_id == fact.id)
        version = fact.version if same else (db.scalar(highest) or 0) + 1
        statement_id = self._state(db, account, fact.id, claim, source, version=version)
        if source.said_at < fact.said_at:
            return Change("history", queries.get(db, account, fact.id), statement_id)
        news = not same or fact.true_until is not None
        values: dict[str, Any] = {"updated_at": self._clock()} if news else {}
        if source.details:
            values["details"] = {**(fact.details or {}), **source.details}
        if source.expires or (fact.expires and source.made_by != "user"):
            values["expires"] = source.expires
        now = self.amend(db, account, fact.id, values)
        if news:
            return Change("updated", now, statement_id, fact.text)
        return Change("repeated", now, statement_id)

    def edit(self, db: Connection, account: Account, fact_id: str, claim: Claim) -> Change:
        """The user's own wording, which wins over all that was said before."""
        self.lock(db, account)
        fact = queries.get(db, account, fact_id)
        source = Source("user", max(self._clock(), fact.said_at))
        return self.restate(db, account, fact, claim, source, same=claim.text == fact.text)

    def confirm(self, db: Connection, account: Account, fact_id: str) -> None:
        """The user says that an imported fact still holds. Any other is left as it is."""
        self.lock(db, account)
        fact = queries.get(db, account, fact_id)
        if fact.unconfirmed:
            # It repeats the import's words, and outlives the import.
            source = Source("user", max(self._clock(), fact.said_at), local_only=fact.local_only)
            self.restate(db, account, fact, fact.claim, source, same=True)

    def seal(self, db: Connection, account: Account, statement_id: int) -> None:
        """Make local only a statement that has no message."""
        this = update(statements).filter_by(account_id=account.id, id=statement_id)
        fact_id = db.execute(this.values(local_only=True).returning(statements.c.fact_id))
        deriving.derive(db, self._jobs, account, fact_id.scalar_one())

    def end(
        self,
        db: Connection,
        account: Account,
        fact: Fact,
        source: Source,
        claim: Claim | None = None,
    ) -> Change:
        """It is true no longer, and stays as history."""
        self.lock(db, account)
        ending = replace(claim or Claim("", ""), ends=True)
        statement_id = self._state(db, account, fact.id, ending, source, version=0)
        now = self.amend(db, account, fact.id, {"updated_at": self._clock()})
        return Change("ended" if now.true_until else "history", now, statement_id)

    def amend(
        self, db: Connection, account: Account, fact_id: str, values: Mapping[str, Any]
    ) -> Fact:
        """Set `pinned`, `details`, `expires` or `updated_at`."""
        if values:
            this = update(facts).where(facts.c.account_id == account.id, facts.c.id == fact_id)
            db.execute(this.values(**values))
        return queries.get(db, account, fact_id)

    def unsay(self, db: Connection, account: Account, statement_ids: Collection[int]) -> None:
        """As if these had never been said: a fact goes back to what it was, or goes."""
        self.lock(db, account)
        these = delete(statements).where(
            statements.c.account_id == account.id, statements.c.id.in_(statement_ids)
        )
        for fact_id in set(db.scalars(these.returning(statements.c.fact_id))):
            deriving.derive(db, self._jobs, account, fact_id)

    def withdraw(self, db: Connection, account: Account, message_ids: Collection[str]) -> None:
        """Unsay what these messages said. Call it before they are deleted."""
        theirs = select(statements.c.id).where(statements.c.message_id.in_(message_ids))
        if found := db.scalars(theirs).all():
            self.unsay(db, account, found)

    def remove(self, db: Connection, account: Account, fact_ids: Collection[str]) -> None:
        """With their history and relations. The journal keeps its messages."""
        self.lock(db, account)
        own = select(facts.c.id).where(facts.c.account_id == account.id, facts.c.id.in_(fact_ids))
        deriving.remove(db, account, db.scalars(own).all())

    def lock(self, db: Connection, account: Account) -> None:
        self._store.lock_writers(db)

    def _state(
        self,
        db: Connection,
        account: Account,
        fact_id: str,
        claim: Claim,
        source: Source,
        version: int,
    ) -> int:
        new = insert(statements).values(
            account_id=account.id,
            fact_id=fact_id,
            version=version,
            ends=claim.ends and not version,
            text=claim.text,
            quote=claim.quote,
            claim=claim.dump(),
            message_id=source.message_id,
            made_by=source.made_by,
            role=source.role,
            actor=source.actor,
            said_at=source.said_at,
            recorded_at=self._clock(),
            import_id=source.import_id,
            digest=source.digest,
            local_only=source.local_only,
        )
        statement_id: int = db.execute(new.returning(statements.c.id)).scalar_one()
        deriving.derive(db, self._jobs, account, fact_id)
        return statement_id


def _compare(claim: Claim, source: Source, known: Sequence[Fact]) -> tuple[str, Fact | None]:
    def against(group: Sequence[Fact]) -> tuple[str, Fact | None]:
        verdict = settle(claim, [fact.claim for fact in group]) if group else Verdict("new")
        return verdict.outcome, None if verdict.outcome == "new" else group[verdict.which]

    earlier = [fact for fact in known if fact.said_at <= source.said_at]
    outcome, fact = against([fact for fact in earlier if not fact.true_until])
    if fact:
        return outcome, fact
    if not claim.stands:
        return "new", None
    # An old remark that arrives late: it is the later ones that may have replaced it.
    for later in reversed([fact for fact in known if fact.said_at > source.said_at]):
        if (outcome := settle(later.claim, [claim]).outcome) != "new":
            return outcome if outcome == "same" else "replaces", later
    # What had ended may be true again, or have a successor.
    return against([fact for fact in earlier if fact.true_until])
