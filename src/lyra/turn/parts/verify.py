"""Verify: a claim or promise in her reply must have an action behind it, or be corrected."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta

from lyra.agenda.reminders import book, wording
from lyra.features.reminders.context import OFF_THE_RECORD
from lyra.language.closing import touches
from lyra.language.dates import When
from lyra.language.kinds.promises import Claim, claim_in, times_promised
from lyra.turn.asides import append, bracketed
from lyra.turn.context import TurnContext
from lyra.turn.parts.act import consult, note_outcome

NOT_SET = 'Correction: no reminder was set. To set one, say "remind me to …" and when.'
NOT_SAVED = "Correction: nothing was set or saved."
NOT_SENT = "Correction: I cannot send, call, book or buy anything, and have not."
SLACK = timedelta(minutes=1)  # "in ten minutes" may be rounded
_SHOWN_AS = {"reminder": "todo"}


def is_needed(turn: TurnContext) -> bool:
    return bool(claim_of(turn) or _times_given(turn))


def claim_of(turn: TurnContext) -> Claim | None:
    """One that no receipt of this message bears out."""
    answer, noticed = turn.answer, turn.noticed
    if noticed.reply or answer.notice or answer.cut or answer.tool_calls:
        return None
    claim = claim_in(answer.own, asked=turn.gate.urgent and bool(turn.gate.families))
    if not claim or (claim.kind == "outside" and turn.request.options.tools):
        return None
    return None if _has_receipt(turn, claim) else claim


async def verify(turn: TurnContext) -> None:
    claim, noticed = claim_of(turn), turn.noticed
    if not claim:
        corrections = await asyncio.to_thread(_right_times, turn)
        turn.trace.current.details["corrected"] = bool(corrections)
        append(turn, corrections)
        return
    if await asyncio.to_thread(_was_so_before, turn, claim):
        return
    told, said = set(noticed.news), len(noticed.outcomes)
    may_act = turn.services.acting.has_model and not turn.request.off_the_record
    if may_act and claim.kind != "outside" and not noticed.consulted:
        # Her words only prompt a second look. What is done must still rest on the user's.
        await consult(
            turn, replace(turn.gate, kind="tells") if turn.gate.kind == "none" else turn.gate
        )
        note_outcome(turn)
    news = (
        [] if turn.request.shows_receipts else [each for each in noticed.news if each not in told]
    )
    asides = noticed.outcomes[said:]
    correction = None if _has_receipt(turn, claim) else _correction(turn, claim)
    turn.trace.current.details["corrected"] = bool(correction)
    if append(turn, [correction, bracketed(news), *(outcome.aside for outcome in asides)]):
        turn.asides_given = [*turn.asides_given, *asides]


def _times_given(turn: TurnContext) -> list[When]:
    """By the model, for a reminder that this message did set."""
    answer, noticed = turn.answer, turn.noticed
    if noticed.reply or not any(receipt.kind == "reminder" for receipt in noticed.receipts):
        return []
    return times_promised(answer.own, turn.heard.at)


def _right_times(turn: TurnContext) -> list[str]:
    """Nothing, unless she gave a time at which none of them is due."""
    now = turn.heard.at
    with turn.services.store.read() as db:
        found = [book.find(db, turn.account, receipt.ref) for receipt in turn.noticed.receipts]
    made = [(each, each.due_in(now.tzinfo)) for each in found if each and each.status == "open"]

    def holds(when: When) -> bool:
        return any(
            due
            and (when.date == due.date() or not when.dated or when.rrule)
            and (not when.time or abs(datetime.combine(due, when.time, due.tzinfo) - due) <= SLACK)
            for _, due in made
        )

    if all(map(holds, _times_given(turn))):
        return []
    return [f"Correction: “{each.text}” ({wording.when(each, now)})." for each, _ in made]


def _has_receipt(turn: TurnContext, claim: Claim) -> bool:
    kinds = {receipt.kind for receipt in turn.noticed.receipts}
    if claim.kind == "any":
        return bool(turn.noticed.news)
    return claim.kind in kinds


def _was_so_before(turn: TurnContext, claim: Claim) -> bool:
    """She may truly speak of something that was made earlier."""
    if claim.kind == "outside" or (claim.kind == "any" and turn.gate.urgent):
        return False
    gate = replace(turn.gate, commands=False)
    things = turn.services.acting.look(replace(turn.heard, text=claim.words), gate).things
    things = [*things, *turn.services.acting.look(turn.heard, gate).things]
    kind = _SHOWN_AS.get(claim.kind, claim.kind)
    its = [t for t in things if t.kind == kind or (kind == "any" and "fact" not in t.kind)]
    if not turn.gate.urgent and any(thing.at_hand for thing in its):
        return True
    return bool(touches(f"{claim.words} {turn.message.content}", [t.text for t in its], None))


def _correction(turn: TurnContext, claim: Claim) -> str | None:
    if claim.kind == "outside":
        return NOT_SENT
    if claim.kind != "reminder":
        return NOT_SAVED if not turn.noticed.news else f"Correction: no {claim.kind} was changed."
    if not turn.request.off_the_record:
        return NOT_SET
    return None if OFF_THE_RECORD in turn.answer.text else OFF_THE_RECORD
