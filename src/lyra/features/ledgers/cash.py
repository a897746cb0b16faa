"""English rules for buy-ins and cash-outs. They read only chats in cash mode."""

from dataclasses import replace
from functools import partial

from lyra.actions import Reading, Run
from lyra.agenda.cash import sitting
from lyra.agenda.cash.sitting import Sitting
from lyra.agenda.ledgers import book, queries
from lyra.agenda.saying import Saying
from lyra.features.ledgers import actions
from lyra.features.ledgers.actions import POKER, UNCHANGED
from lyra.hearing import Outcome
from lyra.identity.modes import CASH, choices
from lyra.language.talk import cash as cash_talk
from lyra.language.talk.cash import Told

NO_SITTING = 'No buy-in yet in this chat. "Bought in for 200" starts a sitting.'
TOO_MANY = 2  # quick rebuys


def command(run: Run) -> Reading | None:
    if not (told := _told(run)) or not (told.moves or told.asks):
        return None
    steps = [actions.log_at_table(moves=told.moves)] if told.moves else []
    return Reading(steps, more=told.more, failure=UNCHANGED, after=partial(_standing, told=told))


def context(run: Run) -> list[Outcome]:
    told = _told(run)
    return [_standing(run, told)] if told and not (told.moves or told.asks) else []


def _told(run: Run) -> Told | None:
    heard = run.heard
    mode = choices.current(run.db, run.account, heard.session_id, heard.mode)
    return cash_talk.read(heard.text) if mode.id == CASH else None


def _standing(run: Run, told: Told) -> Outcome:
    ledger = queries.find(run.db, run.account, POKER)
    now = sitting.latest(run.db, ledger, run.heard.session_id) if ledger else Sitting()
    # With more in the message she replies herself, and the receipts tell of the rows.
    given = [] if told.more else [r for r in run.receipts() if r.kind == book.RECEIPT]
    logged = [f"{'Undone: ' * receipt.undone}{receipt.text}." for receipt in given]
    if not (ledger and now.entries):
        return _worded(told, "\n".join([*logged, NO_SITTING]))
    said = Saying.of(_in_words(now), ledger, *(entry.row for entry in now.entries))
    rebuys = now.quick_rebuys(run.now) if told.moves and not now.over else 0
    return replace(
        _worded(told, "\n".join([*logged, said.text])),
        background=f"- Poker. {said.text}",
        local_only=said.local_only,
        sources=said.sources,
        caution=f"That's {rebuys} rebuys in half an hour." if rebuys >= TOO_MANY else None,
    )


def _worded(told: Told, text: str) -> Outcome:
    if not (told.asks or told.moves):
        return Outcome()
    return Outcome(aside=text) if told.more else Outcome(text)


def _in_words(now: Sitting) -> str:
    net = f"{now.net:+f}" if now.net else "0"
    if not now.over:
        return f"This sitting: in for {now.put_in:f}. Net {net}, not counting your stack."
    if not now.put_in:
        return f"This sitting: out with {now.taken_out:f}, and no buy-in in this chat. Net {net}."
    return f"This sitting: in for {now.put_in:f}, out with {now.taken_out:f}. Net {net}."
