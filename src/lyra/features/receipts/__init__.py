"""Taking back, in words, what the message before changed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lyra.actions import (
    Effect,
    Feature,
    Proposal,
    Question,
    Reading,
    Result,
    Run,
    Suggestion,
    action,
)
from lyra.actions.executor import Executor
from lyra.agenda.saying import Saying
from lyra.language.talk.politeness import bare
from lyra.store.receipts import Undoing

_UNDO = re.compile(r"undo(?: (?:that|it|this))?|take (?:that|it) back", re.IGNORECASE)


@action(Effect.CHANGE)
def undo_message(run: Run, id: str) -> Result[None]:
    given = run.receipts(id)
    said = run.use(Executor).told_again(run, [replace(r, undone=True) for r in given])
    for receipt in reversed(given):
        run.use(Undoing).undo(run.db, run.account, receipt.id)
    return Result(None, Saying.joined(said) or Saying(""))


def _changed_last(run: Run) -> str | None:
    before = run.heard.previous
    return before.id if before and run.receipts(before.id) else None


def _commands(run: Run, about: Mapping[str, Any]) -> Reading | None:
    last = _UNDO.fullmatch(bare(run.heard.text)) and _changed_last(run)
    return Reading([undo_message(last)]) if last else None


def _check(run: Run, given: Suggestion) -> Proposal | None:
    """Undoing has no receipt of its own to take it back, so on a model's word she asks."""
    if not (given.asked and (last := _changed_last(run))):
        return None
    said = Saying.joined(run.use(Executor).told_again(run, run.receipts(last))) or Saying("")
    asked = replace(said, text=f"Shall I undo this? {' '.join(said.text.split())}")
    return Proposal(Question(asked, [undo_message(last)]))


FEATURE = Feature("receipts", [undo_message], _commands, checks={("undo", None): _check})
