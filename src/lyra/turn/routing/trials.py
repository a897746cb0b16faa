"""A turn's part in an A/B test."""

import secrets
from collections.abc import Mapping
from typing import Any

from lyra.identity.learning import experiments
from lyra.identity.learning.experiments import USUAL, Experiment
from lyra.language.kinds.difficulty import needs_a_tool
from lyra.settings import Role
from lyra.store.traces import TurnRecord
from lyra.turn.context import TurnContext
from lyra.turn.thought import Trial

_SAME_IN_BOTH_ARMS = ("perceive", "recall", "sense")


def draw(turn: TurnContext) -> Trial | None:
    """By the toss of a coin, if both arms could take this turn."""
    with turn.services.store.read() as db:
        experiment = experiments.get(db, turn.account)
    if not experiment or not experiment.running or not _fair(turn, experiment):
        return None
    arm, usual = secrets.choice(experiment.arms), turn.mouths or ()
    if experiment.kind == "mouths":
        local = [name for name in usual if turn.services.gateway.backends[name].local]
        chain = [_backend(turn, name) for name in (arm, *experiment.backends, *local)]
    else:
        chain = [*(experiment.backends if arm == "single" else ()), *usual]
    return Trial(experiment.id, arm, tuple(dict.fromkeys(chain)), experiment.kind == "split")


def _backend(turn: TurnContext, name: str) -> str:
    usual = turn.services.settings.roles[Role.SPEAK]
    return usual[0] if name == USUAL and usual else name


def _fair(turn: TurnContext, experiment: Experiment) -> bool:
    request, settings = turn.request, turn.services.settings
    backends = turn.services.gateway.backends
    if request.off_the_record or turn.noticed.reply or turn.moment.distress:
        return False
    if request.options.tools or request.options.schema or request.unfinished:
        return False
    compared = {_backend(turn, name) for name in experiment.backends}
    if not backends.keys() >= compared:
        turn.trace.current.degraded = "a backend of the A/B test is no longer set up"
        return False
    private = turn.local_only or turn.message.local_only or turn.noticed.local_only
    if private and not all(backends[name].local for name in compared):
        return False
    if experiment.kind == "mouths":
        return True
    # A single model has none of her tools, and a path that was asked for is kept.
    bound = request.path or settings.path or needs_a_tool(turn.message.content)
    return turn.route.path != "fast" and not bound


def outcome(turn: TurnContext) -> dict[str, Any] | None:
    """It counts only if the arm that was drawn gave the reply."""
    if (trial := turn.trial) is None:
        return None
    spoke = turn.trace.current
    counts = (spoke.backend,) == trial.mouths[:1] and not spoke.degraded
    if trial.of_split and not trial.single:
        counts = counts and turn.draft is not None
    return {"experiment": trial.experiment, "arm": trial.arm, "counts": counts}


def shown(turn: TurnRecord, experiment: Experiment | None) -> Mapping[str, Any]:
    """Its trace, less what gives the arm away until the turn is rated or the test is over."""
    trial = turn.trace.get("trial")
    running = trial and experiment and experiment.running and experiment.id == trial["experiment"]
    if not running or turn.rating:
        return turn.trace
    steps = [step for step in turn.trace["steps"] if step["part"] in _SAME_IN_BOTH_ARMS]
    return {**turn.trace, "trial": {"blind": True}, "path": "(blind)", "steps": steps}
