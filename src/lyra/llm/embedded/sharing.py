"""One model for several workers: their parent runs it, and they borrow it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from lyra.errors import LyraError
from lyra.llm.embedded.supervisor import State, Supervisor
from lyra.llm.protocol import Status

Choice = tuple[str | None, Path]  # a model, and the cache
Loan = tuple[int, str]  # a worker's process id, and one of its backends


class Lender:
    """A model runs while anyone has it, so a change of settings cuts off no worker's reply."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._models: dict[Choice, Supervisor] = {}
        self._loans: dict[Loan, Choice] = {}

    def state(self, loan: Loan, choice: Choice) -> State:
        return self._lend(loan, choice).state()

    def start(self, loan: Loan, choice: Choice) -> None:
        self._lend(loan, choice).start()

    def give_back(self, loan: Loan) -> None:
        self._end(lambda other: other == loan)

    def worker_ended(self, worker: int) -> None:
        self._end(lambda loan: loan[0] == worker)

    def close(self) -> None:
        self._end(lambda loan: True)

    def _lend(self, loan: Loan, choice: Choice) -> Supervisor:
        with self._lock:
            self._loans[loan] = choice
            if choice not in self._models:
                self._models[choice] = Supervisor(*choice)
            return self._models[choice]

    def _end(self, over: Callable[[Loan], bool]) -> None:
        with self._lock:
            self._loans = {loan: choice for loan, choice in self._loans.items() if not over(loan)}
            for choice in self._models.keys() - self._loans.values():
                self._models.pop(choice).close()


class Borrowed:
    """Stands in for a `Supervisor`. `lender` stands in for the parent's `Lender`."""

    def __init__(self, lender: Lender, worker: int, model: str | None, cache: Path) -> None:
        self._lender = lender
        self._loan = (worker, uuid4().hex)
        self._choice = (model, cache)
        self._closed = False

    def state(self) -> State:
        if not self._closed:
            with suppress(LyraError):  # the parent has gone, and the model with it
                return self._lender.state(self._loan, self._choice)
        return State("closed", Status("unavailable", "", "The model was shut down."))

    def start(self) -> None:
        if not self._closed:
            with suppress(LyraError):
                self._lender.start(self._loan, self._choice)

    def close(self) -> None:
        self._closed = True
        with suppress(LyraError):
            self._lender.give_back(self._loan)
