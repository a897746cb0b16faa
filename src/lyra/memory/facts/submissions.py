"""Messages that a client sends for their facts alone. They never enter the journal.

Code reads them at once. Their text is kept, with a job, only until a capable model has read it.
"""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select, update

from lyra.clock import Clock, localize
from lyra.errors import LyraError
from lyra.language.claims import may_hold_facts
from lyra.memory.facts.book import Facts
from lyra.memory.facts.reader import Reader
from lyra.memory.facts.scopes import IDS, within
from lyra.memory.facts.shapes import Change, Scope, Source
from lyra.settings import Role, Settings
from lyra.store import Store, accounts, new_id
from lyra.store.accounts import Account
from lyra.store.schema import facts, jobs, statements, submissions
from lyra.store.work.jobs import FIRST_RETRY, LEASE, Job, Jobs

JOB = "submitted facts"
WAIT_SECONDS = 20.0  # under the half minute after which many clients give up
JOINED = 4000  # messages share one call to the model up to this many characters
_s = submissions.c


class Said(NamedTuple):
    role: str
    text: str
    actor: str | None = None


@dataclass
class Outcome:
    changes: list[Change] = field(default_factory=list)
    left: str | None = None  # why the model's share was left to the job


class Submissions:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        facts: Facts,
        reader: Reader,
        settings: Settings,
        clock: Clock,
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._facts = facts
        self._reader = reader
        self.settings = settings
        self._clock = clock

    def verbatim(
        self, account: Account, scope: Scope, said: Sequence[Said], source: Source
    ) -> list[Change]:
        """Each message becomes a fact as it is, whatever else is known."""
        read = [(each, self._reader.claim_of(each.text, source.said_at.date())) for each in said]
        with self._store.write() as db:
            return [
                self._facts.add(
                    db,
                    account,
                    scope._replace(speaker=each.actor or ""),
                    replace(claim, text=each.text, quote=each.text, ends=False),
                    replace(source, role=each.role, actor=each.actor),
                )
                for each, claim in read
            ]

    async def infer(
        self, account: Account, scope: Scope, said: Sequence[Said], source: Source, guidance: str
    ) -> Outcome:
        """The facts in the user's messages, with those that the model finds in `WAIT_SECONDS`."""
        theirs = [each for each in said if each.role == "user"]
        changes, waiting = await asyncio.to_thread(
            self._by_code, account, scope, theirs, source, guidance
        )
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                while waiting:
                    changes += await self._by_model(waiting[0])
                    waiting.pop(0)
        except TimeoutError:
            await asyncio.to_thread(self._hand_over, waiting, None)
            return Outcome(changes, f"the model did not answer within {WAIT_SECONDS:g} seconds")
        except LyraError as error:
            await asyncio.to_thread(self._hand_over, waiting, str(error))
            return Outcome(changes, str(error))
        return Outcome(changes)

    async def run(self, job: Job) -> timedelta | None:
        if not self.settings.memory_enabled:
            return timedelta(days=1)
        await self._by_model(job.key)
        return None

    def drop(self, account: Account, scope: Scope) -> None:
        """Before a scope is emptied, or the model would fill it again."""
        self._drop(_s.account_id == account.id, *within(scope, submissions))

    def drop_sources(self, account: Account, fact_ids: Collection[str]) -> None:
        """Keep the model from finding again what is about to be deleted."""
        gave_one = exists().where(
            facts.c.id.in_(fact_ids),
            *(facts.c[name] == _s[name] for name in ("account_id", *IDS)),
            statements.c.fact_id == facts.c.id,
            statements.c.said_at == _s.at,
        )
        self._drop(_s.account_id == account.id, gave_one)

    def _by_code(
        self, account: Account, scope: Scope, said: Sequence[Said], source: Source, guidance: str
    ) -> tuple[list[Change], list[str]]:
        read = [(each, self._reader.claims(each.text, source.said_at.date())) for each in said]
        for_model = _joined(said) if self.settings.roles[Role.FACTS] else []
        changes: list[Change] = []
        waiting = [new_id() for _ in for_model]
        # Due only once this request can no longer be at work on it.
        due = self._clock() + timedelta(seconds=WAIT_SECONDS) + LEASE
        with self._store.write() as db:
            self._facts.lock(db, account)
            for each, found in read:
                own = scope._replace(speaker=each.actor or "")
                told, beside = replace(source, actor=each.actor), set[str]()
                for claim in found:
                    if change := self._facts.learn(db, account, own, claim, told, beside=beside):
                        changes.append(change)
                        beside.add(change.fact.id)
            for key, each in zip(waiting, for_model, strict=True):
                options = {
                    "actor": each.actor,
                    "details": source.details,
                    "expires": source.expires,
                    "guidance": guidance,
                }
                row = {name: getattr(scope, name) for name in IDS}
                row |= {"id": key, "account_id": account.id, "text": each.text}
                db.execute(insert(submissions).values(**row, options=options, at=source.said_at))
                self._jobs.add(db, account.id, JOB, key, due)
        return changes, waiting

    async def _by_model(self, key: str) -> list[Change]:
        def look() -> tuple[Account, Scope, str, Source, str] | None:
            with self._store.read() as db:
                row = db.execute(select(submissions).where(_s.id == key)).first()
                if row is None:
                    return None
                account, options = accounts.get(db, row.account_id), dict(row.options)
            tz = accounts.last_zone(self._store, account, None) or self.settings.tz
            guidance = options.pop("guidance")
            scope = Scope(row.user_id, row.agent_id, row.run_id, options["actor"] or "")
            source = Source("model", localize(row.at, tz), **options)
            return account, scope, row.text, source, guidance

        def wanted(db: Connection) -> bool:
            # Whoever takes the row stores the facts, so a second reading adds nothing.
            return bool(db.execute(delete(submissions).where(_s.id == key)).rowcount)

        changes = []
        if found := await asyncio.to_thread(look):
            account, scope, text, source, guidance = found
            changes = await self._reader.ask_model(
                account, scope, text, source, wanted, guidance=guidance
            )
        await asyncio.to_thread(self._finish, key)
        return changes

    def _finish(self, key: str) -> None:
        with self._store.write() as db:
            self._store.lock_writers(db)
            db.execute(delete(submissions).where(_s.id == key))
            db.execute(delete(jobs).where(jobs.c.kind == JOB, jobs.c.key == key))

    def _hand_over(self, keys: Sequence[str], error: str | None) -> None:
        at = self._clock() + (FIRST_RETRY if error else timedelta())
        these = update(jobs).where(jobs.c.kind == JOB, jobs.c.key.in_(keys))
        with self._store.write() as db:
            self._store.lock_writers(db)
            db.execute(these.where(jobs.c.state == "waiting").values(run_at=at, error=error))

    def _drop(self, *conditions: ColumnElement[bool]) -> None:
        with self._store.write() as db:
            self._store.lock_writers(db)
            keys = select(_s.id).where(*conditions)
            db.execute(delete(jobs).where(jobs.c.kind == JOB, jobs.c.key.in_(keys)))
            db.execute(delete(submissions).where(*conditions))


def _joined(said: Sequence[Said]) -> list[Said]:
    groups: list[Said] = []
    for each in (each for each in said if may_hold_facts(each.text)):
        last = groups[-1] if groups else None
        if last and last.actor == each.actor and len(last.text) + len(each.text) <= JOINED:
            groups[-1] = last._replace(text=f"{last.text}\n\n{each.text}")
        else:
            groups.append(each)
    return groups
