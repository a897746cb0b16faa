"""Runs actions. It alone owns their transactions, repeats, confirmation and undo."""

import asyncio
import hashlib
import inspect
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from sqlalchemy import Connection

from lyra.actions.definition import Action, Call, Effect
from lyra.actions.feature import Feature
from lyra.actions.run import Caller, Question, Refusal, Result, Run, Services
from lyra.agenda.saying import Saying
from lyra.errors import Conflict, LyraError, StoreError
from lyra.memory import privacy
from lyra.store import questions
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt, Undoing

T = TypeVar("T")
Step = Call[Any] | Question
DONE_BEFORE = "That was seen to already for this message. Nothing more was changed."
SAY_YES = 'Say "yes" to go ahead.'


@dataclass(frozen=True)
class Confirmed(Call[T]):
    """A call that the user said yes to. With a `preview`, it must still do what was shown."""

    preview: str = ""


@dataclass
class Report:
    """What came of the steps that were proposed for a message."""

    results: list[Result[Any]] = field(default_factory=list)
    remarks: list[Saying] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    refusals: list[Saying] = field(default_factory=list)

    @property
    def done(self) -> list[Saying]:
        return [result.said for result in self.results]


class Executor:
    """Blocking, but for `call`."""

    def __init__(self, services: Services, features: Sequence[Feature]) -> None:
        self.services = services
        self.features = features
        self.actions = {each.name: each for feature in features for each in feature.actions}
        self._undo = {a.undo.kind: a.undo for a in self.actions.values() if a.undo}
        self._undoing = Undoing(dict.fromkeys(self._undo, self._undo_one))
        services.add(self, self._undoing)

    def run(self, caller: Caller, call: Call[T]) -> Result[T]:
        with self._opened(caller, [call]) as run:
            return _handled(run, call)

    def run_all(self, caller: Caller, calls: Sequence[Call[T]]) -> list[Result[T]]:
        """All or none."""
        with self._opened(caller, calls) as run:
            return [_handled(run, call) for call in calls]

    async def call(self, caller: Caller, call: Call[Any]) -> Report:
        """From the event loop, where a handler may wait too."""

        def blocking() -> Report:
            with self._opened(caller, [call]) as run:
                return Report([_handled(run, call)], run.remarks)

        if inspect.iscoroutinefunction(handler := call.action.handler):
            return Report([await handler(Run(caller, self.services, None), **call.arguments)])
        return await asyncio.to_thread(blocking)

    def carry_out(
        self, caller: Caller, steps: Sequence[Step], begin: Callable[[Run], bool] | None = None
    ) -> Report:
        """An interpreter's steps, in one transaction. One that fails leaves the others standing.

        `begin` runs first in that transaction, and may call it all off.
        """
        report, later = Report(), list[Call[Any]]()
        with self.writing(caller) as run:
            if begin and not begin(run):
                return report
            self._seal(run)
            for step in steps:
                if isinstance(step, Question):
                    report.questions.append(step)
                elif isinstance(step, Confirmed) and step.action.standalone:
                    later.append(step)
                else:
                    own = replace(run, remarks=[], questions=[])
                    with _attempt(report, own), run.db.begin_nested():
                        _take(report, own, step)
        for call in later:
            with _attempt(report, own := Run(caller, self.services, None)):
                _take(report, own, call)
        return report

    def use_tool(self, caller: Caller, call: Call[Any], turn_id: str, *, asked: bool) -> Report:
        """A change by the mind. It may add what the user `asked` for; all else waits for a yes."""
        with self.writing(caller) as run:
            _claim(run, call.action, turn_id)
            self._seal(run)
            if call.action.ask:
                return Report(questions=[call.action.ask(run, **call.arguments)])
            if call.action.effect is Effect.ADD and asked and not call.arguments.get("replaces"):
                return Report([_handled(run, call)], run.remarks)
            with run.db.begin_nested() as trial:
                tried = _handled(run, call)
                trial.rollback()
        would = tried.said
        unmade = tried.receipt.ref if tried.receipt and call.action.effect is Effect.ADD else None
        sources = tuple(source for source in would.sources if source != unmade)
        said = replace(would, text=f"Shall I do this? {would.text}. {SAY_YES}", sources=sources)
        waiting = Confirmed(call.action, call.arguments, _digest(would))
        return Report(questions=[Question(said, [waiting])])

    def told_again(self, run: Run, given: Sequence[Receipt]) -> list[Saying]:
        """Receipts in words, for a regenerated reply, which changes nothing."""
        return [
            replace(self._undo[r.kind].origin(run, r), text="Undone: " * r.undone + r.text)
            for r in given
        ]

    def undo(self, account: Account, receipt_id: str) -> Receipt:
        with self.services.store.write() as db:
            return self._undoing.undo(db, account, receipt_id)

    def take_back(self, db: Connection, account: Account, message_ids: Collection[str]) -> None:
        self._undoing.take_back(db, account, message_ids)

    @contextmanager
    def reading(self, caller: Caller) -> Iterator[Run]:
        with self.services.store.read() as db:
            yield Run(caller, self.services, db)

    @contextmanager
    def writing(self, caller: Caller) -> Iterator[Run]:
        with self.services.store.write() as db:
            self.services.store.lock_writers(db)
            yield Run(caller, self.services, db)

    @contextmanager
    def _opened(self, caller: Caller, calls: Sequence[Call[Any]]) -> Iterator[Run]:
        if any(call.action.standalone for call in calls):
            yield Run(caller, self.services, None)
            return
        reads = all(call.action.effect is Effect.READ for call in calls)
        with self.reading(caller) if reads else self.writing(caller) as run:
            yield run

    def _seal(self, run: Run) -> None:
        """All that is made from a message follows its mark."""
        if run.caller.local_only and run.message_id:
            privacy.seal(run.db, run.account, [run.message_id])

    def _undo_one(self, db: Connection, account: Account, receipt: Receipt) -> None:
        run = Run(Caller(account, self.services.clock()), self.services, db)
        self._undo[receipt.kind].run(run, receipt)


def _handled(run: Run, call: Call[T]) -> Result[T]:
    result = call.action.handler(run, **call.arguments)
    assert isinstance(result, Result), "an action that waits is run by `call`"
    return result


def _take(report: Report, run: Run, call: Call[Any]) -> None:
    if call.action.ask and not isinstance(call, Confirmed):
        run.questions.append(call.action.ask(run, **call.arguments))
        return
    result = _handled(run, call)
    if isinstance(call, Confirmed) and call.preview not in ("", _digest(result.said)):
        raise Conflict("That has changed since I asked.")
    report.results.append(result)


@contextmanager
def _attempt(report: Report, run: Run) -> Iterator[None]:
    try:
        yield
    except StoreError:
        raise
    except LyraError as error:
        private = isinstance(error, Refusal) and error.local_only
        report.refusals.append(Saying(str(error), local_only=private))
    else:
        report.remarks += run.remarks
        report.questions += run.questions


def _claim(run: Run, action: Action[..., Any], turn_id: str) -> None:
    """Only one reply to a message may make changes of a kind, and none after an undo."""
    kind = action.undo.kind if action.undo else action.name
    message_id, mark = run.heard.message_id, f"{kind} tool"
    undone = any(receipt.undone and receipt.kind == kind for receipt in run.receipts())
    if undone or questions.asked(run.db, message_id, mark) not in (None, {"turn": turn_id}):
        raise Conflict(DONE_BEFORE)
    if action.effect is Effect.ADD:
        questions.ask(run.db, run.account, message_id, mark, {"turn": turn_id})


def _digest(said: Saying) -> str:
    return hashlib.sha256(said.text.encode()).hexdigest()
