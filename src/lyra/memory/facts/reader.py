"""Reading the user's messages for facts: by code at once, and by a capable model in a job."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import accumulate

from sqlalchemy import Connection, delete, select

from lyra.clock import Clock, localize
from lyra.language.claims import Claim, Embed, claim_of, claims, may_hold_facts
from lyra.language.text.clean import one_line
from lyra.language.text.terms import terms
from lyra.llm.gateway import Gateway, NoCapableModel
from lyra.memory import journal, privacy
from lyra.memory.facts import queries
from lyra.memory.facts.book import Facts
from lyra.memory.facts.extraction import Proposal, propose
from lyra.memory.facts.shapes import Change, Fact, Scope, Source
from lyra.memory.journal import Entry
from lyra.settings import Role, Settings
from lyra.store import Store, accounts, questions, receipts
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.store.schema import facts, jobs, statements, unread
from lyra.store.work.jobs import Job, Jobs

MODEL_JOB = "facts by model"
RECEIPT, LEFT = "fact", "facts left"
TURN = timedelta(minutes=1)  # that job waits so long for a message's turn
BATCH, BATCH_CHARS = 25, 10_000
GIVE_WAY = 0.02  # seconds between batches, so that a waiting writer gets its turn
COVERED = 0.7  # a proposal with this share of its words in a fact that code made is that fact
_WORDING = {"added": "Remembered", "updated": "Updated", "ended": "No longer true"}


class Reader:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        facts: Facts,
        gateway: Gateway,
        embed: Callable[[], Embed | None],
        settings: Settings,
        clock: Clock,
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._facts = facts
        self._gateway = gateway
        self._embed = embed
        self.settings = settings
        self._clock = clock

    def claims(self, text: str, today: date) -> list[Claim]:
        return claims(text, today, self._embed())

    def claim_of(self, text: str, today: date, quote: str | None = None) -> Claim:
        return claim_of(text, quote or text, today, self._embed())

    def is_unread(self, db: Connection, message_id: str) -> bool:
        return bool(db.scalar(select(unread.c.message_id).filter_by(message_id=message_id)))

    def keep(self, db: Connection, account: Account, entry: Entry, found: Sequence[Claim]) -> bool:
        """What code read in a message. A turn and the job may both come; the first does it."""
        self._facts.lock(db, account)
        if not db.execute(delete(unread).where(unread.c.message_id == entry.id)).rowcount:
            return False
        scope, source = Scope.of_chat(account, entry.name), Source("code", entry.at, entry.id)
        for claim in found:
            change = self._facts.learn(db, account, scope, claim, source)
            if change and entry.origin == "live":
                self.report(db, account, change, entry.id)
        return True

    def disregard(self, db: Connection, account: Account, message_id: str) -> None:
        """Code gave the whole reply. "Pause my greenhouse project" says nothing of the user."""
        self._facts.lock(db, account)
        if not db.execute(delete(unread).where(unread.c.message_id == message_id)).rowcount:
            # The job, which cannot know a command, came first.
            self._facts.withdraw(db, account, [message_id])
            receipts.drop_of_message(db, account, message_id, RECEIPT)
            self.leave(db, account, [message_id])

    async def catch_up(self, job: Job) -> timedelta | None:
        """One batch of what no turn has read: past talk, and what a crash left."""

        def batch() -> bool:
            with self._store.read() as db:
                account = accounts.get(db, job.account_id)
                # What a crash left of live talk does not wait behind an import.
                live = [e for e in _unread(db, account, newest=True) if e.origin == "live"]
                entries = live or _short_run(_unread(db, account))
            self._by_code(account, entries)
            return bool(entries)

        if not await asyncio.to_thread(batch):
            return None
        await asyncio.sleep(GIVE_WAY)
        return timedelta()

    async def by_model(self, job: Job) -> None:
        """For an imported message. The act step reads live ones."""

        def look() -> tuple[Account, Entry | None, bool]:
            with self._store.read() as db:
                account = accounts.get(db, job.account_id)
                waiting = _unread(db, account, job.key)
            self._by_code(account, waiting)  # an imported one may not have had its turn yet
            with self._store.read() as db:
                return account, journal.find(db, account, job.key), privacy.any_local(db, [job.key])

        account, entry, local_only = await asyncio.to_thread(look)
        if entry is None or not entry.active or not self.settings.memory_enabled:
            return

        def wanted(db: Connection) -> bool:
            # An undo, or deleting one of its facts, takes the job away while the model thinks.
            still = journal.find(db, account, entry.id)
            return bool(still and still.active and db.scalar(select(1).where(jobs.c.id == job.id)))

        source = Source("model", localize(entry.at, entry.tz), entry.id)
        scope = Scope.of_chat(account, entry.name)
        await self.ask_model(account, scope, entry.content, source, wanted, local_only=local_only)

    async def ask_model(
        self,
        account: Account,
        scope: Scope,
        text: str,
        source: Source,
        wanted: Callable[[Connection], bool],
        *,
        local_only: bool = False,
        guidance: str = "",
    ) -> list[Change]:
        """Add what a capable model finds in a text that code has read; nothing if there is none.

        `wanted` is asked in the transaction that stores it. An outage or bad JSON raises.
        """
        today = source.said_at.date()

        def known() -> list[Fact]:
            keys = self.claim_of(text[:2000], today).keys
            with self._store.read() as db:
                found = [f for f in queries.related(db, account, scope, keys) if not f.true_until]
            return sorted(found, key=lambda fact: -len({*keys} & {*fact.claim.keys}))

        def keep(proposals: Sequence[Proposal]) -> list[Change]:
            read = [(p, self.claim_of(p.text, today, p.quote)) for p in proposals]
            with self._store.write() as db:
                self._facts.lock(db, account)
                if not wanted(db):
                    return []
                made = [self._accept(db, account, scope, *pair, source) for pair in read]
            return [change for change in made if change]

        shown = await asyncio.to_thread(known)
        try:
            found = await propose(
                self._gateway, text, today, shown, local_only=local_only, guidance=guidance
            )
        except NoCapableModel:
            return []
        return await asyncio.to_thread(keep, found) if found else []

    def add(
        self, db: Connection, account: Account, entry: Entry, proposal: Proposal
    ) -> Change | None:
        """A fact that a model found in a live message."""
        source = Source("model", localize(entry.at, entry.tz), entry.id)
        claim = self.claim_of(proposal.text, source.said_at.date(), proposal.quote)
        return self._accept(
            db, account, Scope.of_chat(account, entry.name), proposal, claim, source
        )

    def undo(self, db: Connection, account: Account, receipt: Receipt) -> None:
        self._facts.unsay(db, account, [receipt.undo["statement"]])
        self.leave(db, account, [receipt.message_id or ""])

    def leave(self, db: Connection, account: Account, message_ids: Sequence[str]) -> None:
        """Keep the model from finding again in these what the user has removed."""
        db.execute(delete(jobs).where(jobs.c.kind == MODEL_JOB, jobs.c.key.in_(message_ids)))
        questions.mark(db, account, message_ids, LEFT)  # for a reply that is regenerated

    def _by_code(self, account: Account, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        enabled = self.settings.memory_enabled
        read = [
            (e, self.claims(e.content, localize(e.at, e.tz).date()) if enabled else [])
            for e in entries
        ]
        with self._store.write() as db:
            for entry, found in read:
                live = self.keep(db, account, entry, found) and entry.origin == "live"
                asks_model = live and enabled and self.settings.roles[Role.ACT]
                if asks_model and may_hold_facts(entry.content):  # unless its turn sees to that
                    self._jobs.add(db, account.id, MODEL_JOB, entry.id, self._clock() + TURN)

    def _accept(
        self,
        db: Connection,
        account: Account,
        scope: Scope,
        proposal: Proposal,
        claim: Claim,
        source: Source,
    ) -> Change | None:
        """The model spots a conflict; code decides what becomes of it."""
        old = queries.find(db, account, proposal.replaces or "")
        # A wrongly retired allergy could do harm, so that is never left to a model's word.
        if old and (old.critical or old.true_until or old.said_at >= source.said_at):
            old = None
        if not _made_already(db, account, scope, claim, source):
            if old and not claim.ends:
                change: Change | None = self._facts.restate(db, account, old, claim, source)
            else:
                change = self._facts.learn(db, account, scope, claim, source)
        else:
            change = self._facts.end(db, account, old, source, claim) if old else None
        entry = journal.find(db, account, source.message_id or "")
        if change and entry and entry.origin == "live":
            self.report(db, account, change, entry.id)
        return change

    def report(
        self, db: Connection, account: Account, change: Change, message_id: str | None
    ) -> None:
        if wording := _WORDING.get(change.event):
            receipts.issue(
                db,
                account,
                RECEIPT,
                f"{wording}: {one_line(change.fact.text, 200)}",
                ref=change.fact.id,
                undo={"statement": change.statement_id},
                message_id=message_id,
                at=self._clock(),
            )


def _unread(
    db: Connection, account: Account, message_id: str | None = None, *, newest: bool = False
) -> list[Entry]:
    waiting = select(unread.c.message_id).where(unread.c.account_id == account.id)
    if message_id:
        waiting = waiting.where(unread.c.message_id == message_id)
    order = [each.desc() if newest else each for each in (unread.c.at, unread.c.position)]
    ids = db.scalars(waiting.order_by(*order).limit(BATCH)).all()
    # One by one: given a list of ids, SQLite goes through all of the account's messages instead.
    return [entry for id_ in ids if (entry := journal.find(db, account, id_))]


def _short_run(entries: Sequence[Entry]) -> list[Entry]:
    """The first few, if they are long: the index shares this worker."""
    before = accumulate((len(entry.content) for entry in entries), initial=0)
    return [e for e, chars in zip(entries, before, strict=False) if chars < BATCH_CHARS]


def _made_already(
    db: Connection, account: Account, scope: Scope, claim: Claim, source: Source
) -> bool:
    same = statements.c.message_id == source.message_id
    if not source.message_id:
        same &= (statements.c.account_id == account.id) & (statements.c.said_at == source.said_at)
        same &= (statements.c.fact_id == facts.c.id) & queries.in_scope(scope)
    own = set(terms(claim.text)) & set(terms(claim.quote))
    return any(
        len(own & set(terms(text))) >= COVERED * len(own)
        for text in db.scalars(select(statements.c.text).where(same))
    )
