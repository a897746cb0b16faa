"""Which trained voice speaks for an account. It is in the database, so every worker sees it."""

import re
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection

from lyra.identity.learning import experiments
from lyra.identity.learning.experiments import USUAL, Experiment
from lyra.store import new_id, preferences
from lyra.store.accounts import Account

_NAME = "voice"
_STEP = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Choice:
    name: str
    file: str  # the name of the GGUF file in its folder
    alone: bool  # otherwise it speaks only as an arm of its A/B test
    local_only: bool = False

    @property
    def backend(self) -> str:
        """No configured backend can have this name."""
        return f"voice:{self.name}"


def current(db: Connection, account: Account) -> Choice | None:
    stored = preferences.get(db, account, _NAME)
    try:
        choice = Choice(**stored)
        # It may have come in an imported export, and must not lead to another account's folder.
        if not (_STEP.fullmatch(choice.name) and _STEP.fullmatch(choice.file)):
            return None
    except TypeError:  # none is chosen
        return None
    return choice if choice.alone or _its_test(db, account, choice) else None


def put(db: Connection, account: Account, choice: Choice | None) -> None:
    """The test of the voice before it stops, and keeps its results."""
    before = current(db, account)
    if choice and before == choice:
        return
    if before and (test := _its_test(db, account, before)):
        experiments.put(db, account, replace(test, running=False))
    preferences.put(db, account, _NAME, asdict(choice) if choice else {})
    if choice and not choice.alone:
        experiments.put(db, account, Experiment(new_id(), "mouths", [choice.backend, USUAL]))


def _its_test(db: Connection, account: Account, choice: Choice) -> Experiment | None:
    test = experiments.get(db, account)
    return test if test and test.running and choice.backend in test.backends else None
