"""Thumbs, what she has learned from them, and A/B tests."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from lyra.identity.learning import experiments, lessons
from lyra.identity.learning.experiments import Kind, Score
from lyra.server.access import Lyra, Who
from lyra.turn.runner import PRUNE_JOB

router = APIRouter(prefix="/api", tags=["learning"])


class Rating(BaseModel):
    value: StrictInt = Field(description="1 or -1")


class Rated(BaseModel):
    id: str
    rating: int | None


class Learned(BaseModel):
    lessons: int = Field(description="How many verdicts shape her manner")
    registers: dict[str, dict[str, float]] = Field(description="By kind of moment; -1 to 1")
    verbosity: float = Field(description="-1 to 1")
    path: float = Field(description="Above 0 she thinks more readily; -0.3 to 0.3")
    memories: dict[str, float] = Field(description="By id, what is added to the recall score")


class Comparison(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Kind
    backends: list[Annotated[str, Field(max_length=200)]] = Field(
        max_length=2, description="Two mouths, or the single model"
    )


class Results(BaseModel):
    running: bool = False
    kind: Kind | None = None
    backends: list[str] = []
    arms: list[Score] = []
    verdict: str | None = None


@router.post("/turns/{turn_id}/rating")
def rate(turn_id: str, body: Rating, lyra: Lyra, account: Who) -> Rated:
    """It replaces an earlier one."""
    with lyra.store.write() as db:
        lessons.rate(db, account, turn_id, body.value, lyra.clock())
    return Rated(id=turn_id, rating=body.value)


@router.delete("/turns/{turn_id}/rating")
def take_back_rating(turn_id: str, lyra: Lyra, account: Who) -> Rated:
    with lyra.store.write() as db:
        lessons.rate(db, account, turn_id, None, lyra.clock())
        lyra.jobs.add(db, account.id, PRUNE_JOB)  # its prompt is no longer kept for good
    return Rated(id=turn_id, rating=None)


@router.get("/learning")
def get_learned(lyra: Lyra, account: Who) -> Learned:
    with lyra.store.read() as db:
        weights, worth = lessons.current(db, account), lessons.worth(db, account)
    return Learned(
        lessons=weights.lessons,
        registers={kind: _rounded(known) for kind, known in weights.registers.items()},
        verbosity=weights.verbosity,
        path=weights.depth,
        memories=_rounded(worth),
    )


@router.delete("/learning")
def reset_learned(lyra: Lyra, account: Who) -> Learned:
    """Puts every weight back to zero. Turns go on showing their ratings."""
    with lyra.store.write() as db:
        lessons.reset(db, account)
    return get_learned(lyra, account)


@router.get("/learning/experiment")
def get_experiment(lyra: Lyra, account: Who) -> Results:
    """The latest A/B test, with each arm's share of thumbs up and its 95% interval."""
    with lyra.store.read() as db:
        if (experiment := experiments.get(db, account)) is None:
            return Results()
        arms = experiments.scores(db, account, experiment)
    return Results(
        running=experiment.running,
        kind=experiment.kind,
        backends=[*experiment.backends],
        arms=arms,
        verdict=experiments.verdict(arms),
    )


@router.put("/learning/experiment")
def start_experiment(body: Comparison, lyra: Lyra, account: Who) -> Results:
    """Counts from zero, unless this very test is running."""
    wanted = experiments.new(body.kind, body.backends, lyra.gateway.backends)
    with lyra.store.write() as db:
        known = experiments.get(db, account)
        if known is None or replace(known, id=wanted.id) != wanted:
            experiments.put(db, account, wanted)
    return get_experiment(lyra, account)


@router.delete("/learning/experiment")
def stop_experiment(lyra: Lyra, account: Who) -> Results:
    """Its results stay until the next one starts."""
    with lyra.store.write() as db:
        if experiment := experiments.get(db, account):
            experiments.put(db, account, replace(experiment, running=False))
    return get_experiment(lyra, account)


def _rounded(weights: dict[str, float]) -> dict[str, float]:
    return {name: round(weight, 4) for name, weight in weights.items()}
