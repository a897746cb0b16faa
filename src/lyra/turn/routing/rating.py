"""A turn's side of learning: hearing a reaction, and noting what a rating will be about."""

from typing import Any

from lyra.identity.learning import lessons
from lyra.identity.learning.weights import Weights
from lyra.language.kinds.reactions import reaction
from lyra.store import traces
from lyra.turn.context import TurnContext
from lyra.turn.routing import rules


def learn(turn: TurnContext) -> Weights:
    """With this message's reaction counted, so that "too long" shortens the very next reply."""
    store, account, said = turn.services.store, turn.account, turn.message
    last = turn.history[-1] if turn.history else None
    heeded = last and last.role == "assistant" and not turn.request.off_the_record
    if last and heeded and (verdict := reaction(said.content, last.content)):
        with store.write() as db:
            if not traces.was_taken(db, account.id, said.session_id, said.id):
                lessons.react(db, account, last.id, verdict, said.id, turn.now)
                turn.trace.current.details["reaction"] = verdict
    with store.read() as db:
        return lessons.current(db, account)


def manner_of(turn: TurnContext) -> dict[str, Any] | None:
    """None unless a model voiced the reply."""
    if turn.composed is None:
        return None
    route = turn.route
    return {
        "situation": rules.situation(turn.moment),
        "register": route.register,
        "length": rules.length(route.verbosity),
        "path": route.path,
    }
