"""The mode of a turn, and the word of caution that cash mode may bring."""

from datetime import timedelta

from lyra.hearing import Outcome
from lyra.identity.modes import CASH, Mode, choices
from lyra.turn.context import TurnContext
from lyra.turn.prompts import render

BETWEEN_CAUTIONS = timedelta(minutes=45)


def take_mode(turn: TurnContext) -> Mode:
    """Blocking. It follows perceive, where the message itself may have switched it."""
    account, off = turn.account, turn.request.off_the_record
    with turn.services.store.read() as db:
        asked = turn.request.mode if off else None
        mode = choices.current(db, account, turn.message.session_id, asked)
        last = choices.cautioned_at(db, account, turn.message.session_id)
    # Off the record nothing could note that it was said, so it would be said every time.
    watching = mode.id == CASH and mode.watch_tilt and not (off or turn.moment.distress)
    due = last is None or turn.now - last >= BETWEEN_CAUTIONS
    if watching and due and (sign := _sign(turn)):
        caution = Outcome(
            aside=render("caution", sign=sign),
            given=lambda db: choices.note_caution(db, account, turn.message.session_id, turn.now),
        )
        turn.noticed.outcomes.append(caution)
    return mode


def _sign(turn: TurnContext) -> str | None:
    noticed = next((outcome.caution for outcome in turn.noticed.outcomes if outcome.caution), None)
    return noticed or ("That sounds like tilt." if turn.moment.tilted else None)
