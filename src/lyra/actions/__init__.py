"""What Lyra can do, each thing defined once, and the executor that runs it for every door."""

from lyra.actions.definition import Action, Call, Effect, Undo, action
from lyra.actions.feature import Feature, Proposal, Reading, Suggestion, Thing
from lyra.actions.run import Caller, Question, Refusal, Result, Run

__all__ = [
    "Action",
    "Call",
    "Caller",
    "Effect",
    "Feature",
    "Proposal",
    "Question",
    "Reading",
    "Refusal",
    "Result",
    "Run",
    "Suggestion",
    "Thing",
    "Undo",
    "action",
]
