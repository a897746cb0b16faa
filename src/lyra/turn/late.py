"""What is left until after the reply: queueing the model's reading, and telling its receipts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, select

from lyra.actions import Caller, Run
from lyra.actions.executor import Executor
from lyra.agenda.saying import Saying
from lyra.hearing import Heard, Outcome
from lyra.memory import journal, privacy
from lyra.memory.facts.reader import MODEL_JOB, TURN
from lyra.store import preferences, questions, receipts
from lyra.store.accounts import Account
from lyra.store.schema import jobs as queue
from lyra.store.work.jobs import Jobs
from lyra.turn.noticed import Noticed

PLAN = "later"  # kept with the message: what the rules did with it, as offsets
_UNTOLD = "receipts untold"
MOST_TOLD, MOST_WAITING = 5, 100


def plan(run: Run, jobs: Jobs, noticed: Noticed, *, tell: bool) -> None:
    """Queue the job, but not for now: the end of the turn starts it. A crash only delays it."""
    heard, at = run.heard, run.services.clock() + TURN
    jobs.move(run.db, run.account.id, MODEL_JOB, heard.message_id, at if noticed.later else None)
    if noticed.later:
        taken = [[heard.text.find(quote), len(quote)] for quote in noticed.taken]
        about = {"taken": taken, "rules": bool(noticed.held or noticed.deferred), "tell": tell}
        questions.ask(run.db, run.account, heard.message_id, PLAN, about)


def settle(run: Run, jobs: Jobs, noticed: Noticed) -> bool:
    """The turn has asked the model itself. False if the message has gone meanwhile."""
    db, message_id = run.db, run.heard.message_id
    if not (journal.find(db, run.account, message_id)):
        return False
    about = questions.asked(db, message_id, PLAN)
    if about and noticed.later:  # the rules now act on all that they found
        held = [each.quote for each in (*(noticed.held or ()), *noticed.deferred) if each.quote]
        more = [[run.heard.text.find(quote), len(quote)] for quote in held]
        about |= {"rules": False, "taken": [*about["taken"], *more]}
        questions.ask(db, run.account, message_id, PLAN, about)
    else:
        jobs.move(db, run.account.id, MODEL_JOB, message_id, None)
        questions.drop(db, message_id, PLAN)
    return True


def start(db: Connection, jobs: Jobs, account: Account, message_id: str, now: datetime) -> None:
    if job_of(db, account, message_id):  # forgetting or an undo may have taken it away
        jobs.move(db, account.id, MODEL_JOB, message_id, now)


def to_tell(executor: Executor, heard: Heard, receipt_ids: Sequence[str]) -> None:
    with executor.writing(Caller(heard.account, heard.at)) as run:
        waiting = [*(preferences.get(run.db, run.account, _UNTOLD) or ()), *receipt_ids]
        preferences.put(run.db, run.account, _UNTOLD, waiting[-MOST_WAITING:])


def untold(executor: Executor, heard: Heard) -> list[Outcome]:
    """For a client that has no other way to learn of receipts that came after a reply."""
    account = heard.account
    with executor.reading(Caller(account, heard.at)) as run:
        if not (ids := preferences.get(run.db, account, _UNTOLD)):
            return []
        given = [receipt for receipt in receipts.among(run.db, account, ids) if not receipt.undone]
        lines = executor.told_again(run, given[:MOST_TOLD])
        sources = [receipt.message_id for receipt in given[:MOST_TOLD] if receipt.message_id]
        lines.append(Saying("", tuple(sources), privacy.any_local(run.db, sources)))
    said = Saying.joined(lines) or Saying("")
    left = {receipt.id for receipt in given[MOST_TOLD:]}

    def told(db: Connection) -> None:
        now = preferences.get(db, account, _UNTOLD) or ()
        preferences.put(db, account, _UNTOLD, [id_ for id_ in now if id_ in left or id_ not in ids])

    text = " ".join(f"[{line.text}]" for line in lines if line.text)
    return [replace(said.as_aside(), aside=text or None, given=told)]


def job_of(db: Connection, account: Account, message_id: str) -> int | None:
    """Unless it has failed before: then nobody should wait for it."""
    its = select(queue.c.id).filter_by(account_id=account.id, kind=MODEL_JOB, key=message_id)
    found: int | None = db.scalar(its.where(queue.c.error.is_(None)).limit(1))
    return found
