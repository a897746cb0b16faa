"""The durable job in which the model reads a message after the reply."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import delete, select

from lyra.actions import Run
from lyra.errors import LyraError
from lyra.llm.gateway import Gateway, NoCapableModel
from lyra.llm.protocol import BackendError, Limits, Message, Prompt, Sampling
from lyra.memory import journal, privacy
from lyra.memory.facts.reader import TURN, Reader
from lyra.settings import Role
from lyra.store import accounts, questions, schema
from lyra.store.accounts import Account
from lyra.store.schema import jobs as queue
from lyra.store.work.jobs import Job
from lyra.turn import late
from lyra.turn.acting import EARLIER, Acting, heard_of
from lyra.turn.noticed import Noticed
from lyra.understand import model

FRESH = timedelta(minutes=30)  # after this it may still add, but no longer change what is there
_ADDING = ("todo", "fact", "task", "decision")


class _Overtaken(Exception):
    """A turn is reading the message."""


@dataclass(frozen=True)
class Work:
    view: model.View
    noticed: Noticed
    only: tuple[str, ...]
    tell: bool
    job_id: int


def waiting(
    acting: Acting, account: Account, message_id: str, job_id: int | None = None
) -> Work | None:
    """Blocking."""
    with acting.executor.services.store.read() as db:
        job_id = job_id or late.job_of(db, account, message_id)
        entry = journal.find(db, account, message_id)
        if not (job_id and entry and entry.active):
            return None
        about, private = (
            questions.asked(db, message_id, late.PLAN),
            privacy.any_local(db, [message_id]),
        )
        m = schema.messages.c
        before = journal.entries_where(
            account, m.session_id == entry.session_id, m.active, m.position < entry.position
        )
        history = journal.read(db, before.order_by(m.position.desc()).limit(EARLIER))[::-1]
    heard = replace(heard_of(account, entry, history, local_only=private), answered=True)
    noticed = Noticed()
    if about:
        noticed.taken = [heard.text[start : start + size] for start, size in about["taken"]]
        found = acting.remarks(heard, noticed) if about["rules"] else []
        noticed.deferred = [
            each for each in found if not (each.sure or each.quote in noticed.taken)
        ]
    # With no plan its turn never acted, or it is a branch that was gone back to.
    old = acting.executor.services.clock() - heard.at > FRESH
    only = ("fact", "replace") if not about else _ADDING if old else ()
    view = acting.look(heard, acting.gate(heard))
    return Work(view, noticed, only, bool(about and about["tell"]), job_id)


def finish(acting: Acting, work: Work, answer: model.Answer | None, *, again: bool = False) -> None:
    """Blocking. With `again`, the rules answer now and the job stays for the model."""
    heard, noticed = work.view.heard, work.noticed
    noticed.later = again

    def wanted(run: Run) -> bool:
        # An undo, an edit or forgetting takes the job away while the model thinks.
        entry = journal.find(run.db, run.account, heard.message_id)
        this = queue.c.id == work.job_id
        if not (entry and entry.active and run.db.scalar(select(1).where(this))):
            return False
        if not again:
            run.db.execute(delete(queue).where(this))
        return late.settle(run, acting.jobs, noticed)

    acting.finish(noticed, work.view, answer, only=work.only, begin=wanted)
    if work.tell and noticed.by_model:
        late.to_tell(
            acting.executor, heard, [r.id for r in noticed.receipts if r.id in noticed.by_model]
        )
    if noticed.failures:
        raise LyraError("; ".join(noticed.failures))


async def run(acting: Acting, reader: Reader, gateway: Gateway, job: Job) -> timedelta | None:
    services = acting.executor.services

    def look() -> tuple[Account, bool]:
        with services.store.read() as db:
            account = accounts.get(db, job.account_id)
            entry = journal.find(db, account, job.key)
        return account, bool(entry and entry.origin == "live")

    account, live = await asyncio.to_thread(look)
    if not live:
        await reader.by_model(job)
        return None
    if not (work := await asyncio.to_thread(waiting, acting, account, job.key, job.id)):
        return None
    whole, shown, answer = work.view, [work.view], None

    def build(limits: Limits) -> Prompt:
        if job.key in acting.overtaken:
            raise _Overtaken
        shown.append(whole.for_backend(limits))
        return model.prompt(shown[-1], limits)

    try:
        private = whole.heard.local_only
        answer = model.parse(
            await gateway.complete(Role.ACT, build, capable=True, local_only=private)
        )
    except _Overtaken:
        return TURN  # the turn takes the job away, unless its own call fails
    except NoCapableModel:
        pass
    except BackendError:
        acting.model_works = False
        if work.noticed.deferred:
            await asyncio.to_thread(finish, acting, work, None, again=True)
        raise
    await asyncio.to_thread(finish, acting, replace(work, view=shown[-1]), answer)
    return None


async def warm(acting: Acting, gateway: Gateway) -> None:
    """Have a local model read the fixed start of the prompt before anyone waits for it."""

    def build(limits: Limits) -> Prompt:
        opening = model.opening(limits.context - model.ANSWER_TOKENS)
        return Prompt((*opening, Message("user", "User: hello")), Sampling(1, temperature=0))

    with suppress(BackendError):  # the first message will meet the same trouble, and report it
        await gateway.complete(Role.ACT, build, capable=True, local_only=True)
        acting.model_works = True
