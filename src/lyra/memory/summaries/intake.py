"""When summaries are made: the job that calls a model, and what sets it off."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import Connection, select

from lyra.errors import NotFound
from lyra.llm.gateway import Gateway, NoCapableModel
from lyra.memory.journal import Journal, find
from lyra.memory.summaries import cache, talk, writing
from lyra.memory.summaries.cache import LEVELS, ROLLING, SHOWN, Kept
from lyra.memory.summaries.earlier import Earlier, Shown
from lyra.memory.summaries.summary import Summary
from lyra.memory.summaries.talk import Line, Talk
from lyra.settings import Role, Settings
from lyra.store import Store, accounts
from lyra.store.accounts import Account
from lyra.store.schema import jobs
from lyra.store.work.jobs import Job, Jobs

JOB = "summaries"
ROLLING_TOKENS = 400
BLOCK = 200  # messages folded in one step, at most
MOST_BY_MODEL = 400  # messages; code folds a longer backlog, such as an import's
POLL_SECONDS = 0.1
_FOR_PROMPT, _ASKED = "prompt", "asked"


@dataclass(frozen=True)
class Overview:
    summaries: Mapping[str, Summary]  # each level, and the rolling one
    complete: bool  # a model has nothing to add
    pending: bool  # its job is running, or about to
    trouble: str | None


class Intake:
    def __init__(
        self, store: Store, jobs: Jobs, journal: Journal, gateway: Gateway, settings: Settings
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._journal = journal
        self._gateway = gateway
        self.settings = settings

    def earlier(self, account: Account, session_id: str, message_id: str) -> Earlier | None:
        """For the turn that answers this message. None if the journal does not hold it."""
        with self._store.read() as db:
            now = talk.read(db, account, session_id)
            stored = now and any(line.id == message_id for line in reversed(now.lines))
            return Earlier.read(db, now) if now and stored else None

    def note_shown(self, db: Connection, account: Account, session_id: str, shown: Shown) -> None:
        """A prompt has needed a summary. Joins the transaction that stores the reply."""
        if shown.new and not self._save(db, account, session_id, SHOWN, shown.kept):
            return
        if shown.fold:
            self._jobs.add(db, account.id, JOB, _key(_FOR_PROMPT, shown.kept.covers))

    async def overview(
        self, account: Account, session_id: str, wait: float, *, may_ask: bool = True
    ) -> Overview:
        """Every level. What a model has not written within `wait` seconds is extractive."""

        def ask(key: str) -> None:
            with self._store.write() as db:
                self._jobs.add(db, account.id, JOB, key)

        found, key = await asyncio.to_thread(self._overview, account, session_id)
        if found.complete or not (may_ask and self.settings.roles[Role.SUMMARIES]):
            return found
        await asyncio.to_thread(ask, key)
        with suppress(TimeoutError):
            async with asyncio.timeout(wait):
                while await asyncio.to_thread(self._pending, account, key):
                    await asyncio.sleep(POLL_SECONDS)
        return (await asyncio.to_thread(self._overview, account, session_id))[0]

    async def run(self, job: Job) -> None:
        """Works on the talk as it was at the start, or a lively chat would keep it going.

        Each step is saved, so a retry repeats none. If the talk changes under it, it stops:
        whoever still needs a summary will ask again.
        """
        cause, _, message_id = job.key.partition(" ")
        now, kept = await asyncio.to_thread(self._state, job.account_id, message_id)
        if now is None or not now.lines:
            return
        start = (kept[SHOWN].history_start or 0) if SHOWN in kept else 0
        if cause == _ASKED:
            start = _start_of_levels(now)
            with suppress(NoCapableModel):
                if not await self._write_levels(now, [name for name in LEVELS if name not in kept]):
                    return
        rolling = kept.get(ROLLING, Kept(Summary(), ()))
        while behind := now.before(start)[len(rolling.covers) :]:
            rolling = await self._folded(now, rolling, behind)
            if not await asyncio.to_thread(self._keep, now, [ROLLING], rolling):
                return

    async def _write_levels(self, now: Talk, names: Sequence[str]) -> bool:
        # In a short session, the higher levels cover no more than a lower one.
        for lines, group in groupby(names, lambda n: now.last_exchanges(LEVELS[n].exchanges)):
            same = list(group)
            written = await self._written(now, Kept(Summary(), ()), lines, same[0])
            if not await asyncio.to_thread(self._keep, now, same, written):
                return False
        return True

    async def _folded(self, now: Talk, rolling: Kept, behind: Sequence[Line]) -> Kept:
        backlog = behind[:-MOST_BY_MODEL]
        block = (backlog or behind)[:BLOCK]
        if not backlog:
            with suppress(NoCapableModel):
                return await self._written(now, rolling, block, ROLLING)
        said = await asyncio.to_thread(self._words, block)
        summary = await asyncio.to_thread(rolling.summary.extended, said, 2 * ROLLING_TOKENS)
        return Kept(summary, [*rolling.covers, *block])

    async def _written(self, now: Talk, base: Kept, lines: Sequence[Line], level: str) -> Kept:
        covers = [*base.covers, *lines]

        def still_shareable() -> bool:
            with self._store.read() as db:
                fresh = talk.read(db, now.account, now.session_id)
            return bool(fresh and not fresh.local_only and set(covers) <= set(fresh.lines))

        summary, taken = await writing.write(
            self._gateway,
            base.summary,
            await asyncio.to_thread(self._words, lines),
            LEVELS[level].tokens if level in LEVELS else ROLLING_TOKENS,
            whole=level in LEVELS,
            local_only=now.private(covers),
            still_shareable=still_shareable,
        )
        return Kept(summary, covers[: len(base.covers) + taken])

    def _overview(self, account: Account, session_id: str) -> tuple[Overview, str]:
        """With the key of the job that would complete it."""
        with self._store.read() as db:
            now = talk.read(db, account, session_id)
            if now is None:
                raise NotFound("No session has that id.")
            key = _key(_ASKED, now.lines)
            pending, trouble = _progress(db, account, key)
            kept, earlier = cache.load(db, now), Earlier.read(db, now)
            start = _start_of_levels(now)
            said = talk.words(db, [line for line in now.lines if line.position >= start])
        found = {name: kept[name].summary for name in LEVELS if name in kept}
        older = len(now.before(start))
        complete = len(found) == len(LEVELS) and len(earlier.rolling.covers) >= older
        for name in [name for name in LEVELS if name not in found]:
            level = LEVELS[name]
            its = {line: said[line] for line in now.last_exchanges(level.exchanges)}
            found[name] = Summary().extended(its, level.tokens, most=2 * level.exchanges - 1)
        found[ROLLING] = earlier.before(start, 2 * ROLLING_TOKENS).summary
        return Overview(found, complete or not now.lines, pending, trouble), key

    def _pending(self, account: Account, key: str) -> bool:
        with self._store.read() as db:
            return _progress(db, account, key)[0]

    def _state(self, account_id: int, message_id: str) -> tuple[Talk | None, dict[str, Kept]]:
        with self._store.read() as db:
            account = accounts.get(db, account_id)
            message = find(db, account, message_id)
            now = talk.read(db, account, message.session_id) if message else None
            return now, cache.load(db, now) if now else {}

    def _words(self, lines: Sequence[Line]) -> dict[Line, str]:
        with self._store.read() as db:
            return talk.words(db, lines)

    def _keep(self, then: Talk, levels: Sequence[str], kept: Kept) -> bool:
        with self._store.write() as db:
            return all(self._save(db, then.account, then.session_id, name, kept) for name in levels)

    def _save(
        self, db: Connection, account: Account, session_id: str, level: str, kept: Kept
    ) -> bool:
        self._journal.lock(db, account, session_id)
        now = talk.read(db, account, session_id)
        return now is not None and cache.save(db, now, level, kept)


def _key(cause: str, lines: Sequence[Line]) -> str:
    """Names a session by its first message, since its id may hold words to be forgotten."""
    return f"{cause} {lines[0].id if lines else ''}"


def _progress(db: Connection, account: Account, key: str) -> tuple[bool, str | None]:
    """Whether the job is worth waiting for, and why it last failed."""
    this = (jobs.c.account_id == account.id, jobs.c.kind == JOB, jobs.c.key == key)
    rows = db.execute(select(jobs.c.state, jobs.c.error).where(*this)).all()
    pending = any(row.state == "running" or not row.error for row in rows)
    return pending, next((row.error for row in rows if row.error), None)


def _start_of_levels(now: Talk) -> int:
    lines = now.last_exchanges(LEVELS["L30"].exchanges)
    return lines[0].position if lines else 0
