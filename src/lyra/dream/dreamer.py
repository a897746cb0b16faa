"""When she dreams, and in what order.

Code writes each thought from quotes, in one transaction. A model then only rewords a row that is
still as it was, so what is forgotten or edited meanwhile does not come back.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import Connection

from lyra.dream import diary, story, thoughts, threads, tidying, wording
from lyra.dream.thoughts import NARRATIVE, THREAD, Thought
from lyra.hearing import Heard
from lyra.identity import mood, selves
from lyra.llm.gateway import Gateway, NoCapableModel
from lyra.llm.protocol import BackendError, Limits, Prompt
from lyra.settings import EMBEDDED, Role, Settings
from lyra.store import Store, accounts
from lyra.store.accounts import Account
from lyra.store.work.jobs import Job, Jobs

JOB = "dream"
IDLE = timedelta(minutes=45)
SATISFIED = -0.1  # the push on a drive whose work got done
_WORDED_FOR = {"care": THREAD, "curiosity": NARRATIVE}
_STEP = {THREAD: "threads", NARRATIVE: "narrative"}


class _Gone(Exception):
    """The thought was forgotten, edited or muted while it waited for the model."""


class Dreamer:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        gateway: Gateway,
        settings: Settings,
        now: Callable[[Account], datetime],
        on_battery: Callable[[], bool],
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._gateway = gateway
        self.settings = settings
        self._now = now
        self._on_battery = on_battery

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Under the lock that forgetting takes."""
        with self._store.write() as db:
            self._jobs.lock(db)
            yield db

    def listen(self, heard: Heard) -> None:
        """Only live talk plans a dream, and each message puts it off. So silence costs nothing."""
        now = self._now(heard.account)
        if self.settings.memory_enabled and now - heard.at < IDLE:
            with self.writing() as db:
                if diary.choices(db, heard.account).enabled:
                    self._jobs.move(db, heard.account.id, JOB, "", now + IDLE)

    async def run(self, job: Job) -> None:
        account, unworded = await asyncio.to_thread(self._by_code, job)
        for thought in unworded:
            if not await self._by_model(account, thought):
                return

    def _by_code(self, job: Job) -> tuple[Account, list[Thought]]:
        """With the thoughts that a model may word, those of the strongest drive first."""
        with self._store.read() as db:
            account = accounts.get(db, job.account_id)
            if not (self.settings.memory_enabled and diary.choices(db, account).enabled):
                return account, []
        now = self._now(account)
        with self._store.read() as db:
            levels = selves.levels(db, account, now)
        drives = sorted(mood.DRIVES, key=levels.__getitem__, reverse=True)
        if done := [drive for drive in drives if self._satisfy(drive, account, now)]:
            selves.feel(self._store, account, dict.fromkeys(done, SATISFIED), now)
        if not self.settings.roles[Role.SUMMARIES]:
            return account, []
        with self._store.read() as db:
            waiting = [t for t in thoughts.read(db, account, settled=False) if not t.withheld]
        return account, [t for d in drives for t in waiting if t.kind == _WORDED_FOR.get(d)]

    def _satisfy(self, drive: str, account: Account, now: datetime) -> bool:
        with self.writing() as db:
            if drive == "care":
                return threads.keep(db, account, now)
            if drive == "curiosity":
                return story.update(db, account, now)
            merged = tidying.merge(db, self._jobs, account, now)
            return tidying.refresh_profile(db, account, now) or merged

    async def _by_model(self, account: Account, thought: Thought) -> bool:
        """False if no more calls may be made in this dream."""
        if not await asyncio.to_thread(self._may_call, account, thought):
            return False
        asked = False

        def build(limits: Limits) -> Prompt:
            nonlocal asked
            with self._store.read() as db:  # its turn may come long after the dream began
                fresh = _unchanged(db, account, thought)
            if not fresh or fresh.withheld:
                raise _Gone
            asked = True
            return wording.prompt(thought, limits, local_only=fresh.local_only)

        try:
            reply = await self._gateway.complete(
                Role.SUMMARIES, build, capable=True, local_only=thought.local_only
            )
        except (NoCapableModel, _Gone):
            return True
        except BackendError:
            failed = "The model did not answer. The quotes stand until it does."
            await asyncio.to_thread(self._record, account, thought, failed, asked=asked)
            raise
        if text := wording.believed(reply, thought):
            outcome, values = "A model worded it.", {"text": text, "made_by": "model"}
        else:
            outcome, values = "The quotes stand: they did not bear out the model's wording.", {}
        await asyncio.to_thread(
            self._record, account, thought, outcome, asked=True, settled=True, **values
        )
        return True

    def _may_call(self, account: Account, thought: Thought) -> bool:
        now = self._now(account)
        with self._store.read() as db:
            chosen, made = diary.choices(db, account), diary.calls(db, account, now.date())
        if not chosen.enabled:
            return False
        if made >= chosen.daily_calls:
            why = "today's calls are used up"
        elif EMBEDDED in self.settings.roles[Role.SUMMARIES] and self._on_battery():
            why = "the machine is on battery"
        else:
            return True
        self._record(account, thought, f"No model was asked: {why}.", asked=False)
        return False

    def _record(
        self, account: Account, thought: Thought, outcome: str, *, asked: bool, **values: object
    ) -> None:
        now = self._now(account)
        with self.writing() as db:
            if asked:
                diary.count_call(db, account, now.date())
            if _unchanged(db, account, thought):
                if values:
                    thoughts.change(db, thought.id, **values)
                diary.note(db, account, now, _STEP[thought.kind], outcome, thought.id)


def _unchanged(db: Connection, account: Account, thought: Thought) -> Thought | None:
    return next(iter(thoughts.read(db, account, id=thought.id, text=thought.text)), None)
