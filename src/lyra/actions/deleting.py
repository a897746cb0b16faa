"""The receipt for something that is gone for good."""

from lyra.actions.definition import Undo
from lyra.actions.run import Result, Run
from lyra.agenda.saying import Saying
from lyra.errors import Conflict
from lyra.store.receipts import Receipt


def _no_way_back(run: Run, receipt: Receipt) -> None:
    raise Conflict("What was deleted for good cannot be brought back.")


FINAL = Undo("deletion", _no_way_back)


def deleted(run: Run, what: str, ref: str) -> Result[str]:
    """`what` holds none of its words, which are to go too. Only a chat keeps the receipt."""
    text = f"{what} is deleted."
    return Result(ref, Saying(text), run.receipt(FINAL.kind, text, ref) if run.message_id else None)
