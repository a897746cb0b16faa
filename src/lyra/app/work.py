"""Which worker runs which job, and what is taken up again at a start."""

import asyncio
from collections.abc import Mapping
from datetime import timedelta
from functools import partial

from lyra.agenda.delivery import courier
from lyra.app.parts import Parts
from lyra.custody import nightly
from lyra.custody.forgetting import PURGE_JOB
from lyra.dream import dreamer
from lyra.library import extracting, library
from lyra.memory import summaries
from lyra.memory.facts import reader, submissions
from lyra.memory.journal import READ_JOB
from lyra.memory.mirror import keeping
from lyra.store import accounts, traces
from lyra.store.index.items import INDEX_JOB
from lyra.store.work.jobs import Job
from lyra.store.work.worker import Handler, Worker
from lyra.turn import act_job
from lyra.turn.runner import PRUNE_JOB


class Work:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        quick: dict[str, Handler] = {
            INDEX_JOB: parts.indexer.run,
            READ_JOB: parts.reader.catch_up,
            PRUNE_JOB: self._prune,
            library.SWEEP_JOB: parts.library.sweep,
            PURGE_JOB: parts.forgetting.purge_later,
        }
        self.with_model: dict[str, Handler] = {
            submissions.JOB: parts.submissions.run,
            reader.MODEL_JOB: partial(act_job.run, parts.acting, parts.reader, parts.gateway),
            extracting.JOB: parts.library.extracting.run,
            summaries.JOB: parts.intake.run,
        }
        # A worker each, so that slow work of one kind delays no other.
        lanes: list[Mapping[str, Handler]] = [
            quick,
            self.with_model,
            {dreamer.JOB: parts.dreamer.run},
            parts.agenda.on_time,
            {keeping.JOB: parts.mirror.run},
            parts.agenda.fetching,
            {library.JOB: parts.library.run_upload},
            {nightly.JOB: parts.nightly.run},
            *[{courier.JOB: parts.agenda.outbox.run}] * courier.WORKERS,
        ]
        self._kinds = {kind for lane in lanes for kind in lane}
        self.workers = [Worker(parts.jobs, lane) for lane in lanes]

    def resume(self) -> None:
        """The embedder or a model may have changed, or come back, since the last start."""
        parts = self._parts
        everyone = accounts.everyone(parts.store)
        with parts.store.write() as db:
            for account in everyone:
                parts.jobs.add(db, account.id, INDEX_JOB)
                parts.jobs.add(db, account.id, READ_JOB)
            if parts.library.has_uploads():
                parts.jobs.add(db, parts.owner.id, library.SWEEP_JOB)
        owed = [INDEX_JOB, READ_JOB, PURGE_JOB, courier.JOB, library.JOB]
        parts.jobs.hasten([*owed, *self.with_model])
        parts.nightly.resume()
        parts.jobs.revive(self._kinds)

    async def _prune(self, job: Job) -> timedelta | None:
        parts = self._parts
        left = await asyncio.to_thread(traces.prune, parts.store, job.account_id, parts.clock())
        return timedelta(days=1) if left else None
