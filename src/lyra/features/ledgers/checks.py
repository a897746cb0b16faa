"""What the model is shown of ledgers, and the checks on what it suggests for them."""

from lyra.actions import Proposal, Question, Run, Suggestion, Thing
from lyra.actions.feature import Check
from lyra.agenda.ledgers import book, queries
from lyra.agenda.saying import Saying
from lyra.features.ledgers import actions
from lyra.language.talk.ledgers import amount_in, is_name


def things(run: Run) -> list[Thing]:
    every = queries.every(run.db, run.account)
    given = run.receipts(run.heard.previous.id) if every and run.heard.previous else []
    lately = {receipt.undo.get("ledger") for receipt in given}
    return [Thing("ledger", x.id, x.name, "", x.local_only, x.id in lately) for x in every]


def _start(run: Run, given: Suggestion) -> Proposal | None:
    if not (name := given.talk.title(given.what)) or not (given.asked and is_name(name.text)):
        return None
    return Proposal(actions.start_ledger(name.text), name.quote)


def _log(run: Run, given: Suggestion) -> Proposal | None:
    if not given.asked or given.talk.declines:
        return None
    ledger = queries.get(run.db, run.account, given.id)
    said = given.talk.figure(given.amount)
    if not said or (amount := amount_in(said)) is None:
        asked = Question(Saying.of(f"How much should I log to {ledger.name}?", ledger))
        return Proposal(asked)
    number, text = book.usual_in(ledger)
    values, fields = {number.name: str(amount)}, [number]
    if note := given.talk.title(given.what):
        values, fields = values | {text.name: note.text}, [number, text]
    return Proposal(
        actions.log_to_ledger(ledger.id, values, given.talk.day(run.now), fields=fields), said
    )


def _rename(run: Run, given: Suggestion) -> Proposal | None:
    if not (name := given.talk.title(given.what)) or not given.asked:
        return None
    return Proposal(actions.change_ledger(given.id, name.text), name.quote)


def _delete(run: Run, given: Suggestion) -> Proposal | None:
    return Proposal(actions.delete_ledger(given.id)) if given.asked else None


CHECKS: dict[tuple[str, str | None], Check] = {
    ("ledger", None): _start,
    ("log", "ledger"): _log,
    ("rename", "ledger"): _rename,
    ("delete", "ledger"): _delete,
}
