"""An A/B test: what is compared, and what the thumbs say so far."""

import math
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import Connection, select

from lyra.errors import InvalidInput
from lyra.store import new_id, preferences
from lyra.store.accounts import Account
from lyra.store.schema import turns

Kind = Literal["mouths", "split"]
FEWEST = 10  # ratings of each arm before a winner is named
Z = 1.96
TOO_EARLY = "too early to tell"
USUAL = "usual"  # an arm: whichever backend the settings make the mouth
_NAME = "experiment"


@dataclass(frozen=True)
class Experiment:
    id: str
    kind: Kind
    backends: Sequence[str]
    running: bool = True

    @property
    def arms(self) -> Sequence[str]:
        return self.backends if self.kind == "mouths" else ("split", "single")


@dataclass(frozen=True)
class Score:
    arm: str
    ratings: int
    wins: int
    win_rate: float | None
    interval: tuple[float, float]


def new(kind: Kind, backends: Sequence[str], known: Collection[str]) -> Experiment:
    if kind == "mouths" and (len(backends) != 2 or backends[0] == backends[1]):
        raise InvalidInput("Name two different backends to compare as mouths.")
    if kind == "split" and len(backends) != 1:
        raise InvalidInput("Name one backend: the single model to compare with the split.")
    for name in backends:
        if name not in known:
            raise InvalidInput(
                f"No backend is called {name!r}. Known: {', '.join(known) or 'none'}."
            )
    return Experiment(new_id(), kind, backends)


def get(db: Connection, account: Account) -> Experiment | None:
    stored = preferences.get(db, account, _NAME)
    return Experiment(**stored) if stored else None


def put(db: Connection, account: Account, experiment: Experiment) -> None:
    preferences.put(db, account, _NAME, asdict(experiment))


def scores(db: Connection, account: Account, experiment: Experiment) -> list[Score]:
    rated = select(turns.c.rating, turns.c.trace["trial"]).where(
        turns.c.account_id == account.id, turns.c.rating.is_not(None)
    )
    won: dict[str, list[bool]] = {arm: [] for arm in experiment.arms}
    for rating, trial in db.execute(rated):
        if trial and trial["experiment"] == experiment.id and trial["counts"]:
            won[trial["arm"]].append(rating > 0)
    return [score(arm, sum(results), len(results)) for arm, results in won.items()]


def score(arm: str, wins: int, ratings: int) -> Score:
    """With Wilson's 95% interval."""
    if not ratings:
        return Score(arm, 0, 0, None, (0.0, 1.0))
    middle = (wins + Z**2 / 2) / (ratings + Z**2)
    half = Z * math.sqrt(wins * (ratings - wins) / ratings + Z**2 / 4) / (ratings + Z**2)
    interval = (abs(round(middle - half, 3)), round(middle + half, 3))
    return Score(arm, ratings, wins, round(wins / ratings, 3), interval)


def verdict(both: Sequence[Score]) -> str:
    """The intervals must part. That is strict, since people look after every rating."""
    behind, ahead = sorted(both, key=lambda one: one.interval)
    if min(behind.ratings, ahead.ratings) < FEWEST or behind.interval[1] >= ahead.interval[0]:
        return TOO_EARLY
    return f"{ahead.arm} is better"
