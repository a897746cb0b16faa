"""Which tools a turn may use, and calling them."""

import asyncio
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lyra.clock import localize
from lyra.errors import Conflict, InvalidInput, LyraError
from lyra.hearing import Heard, Outcome
from lyra.language.text.clean import clean, one_line
from lyra.llm.protocol import Tool
from lyra.memory import privacy
from lyra.store import questions, receipts
from lyra.turn.tools import (
    arithmetic,
    calendar,
    confirming,
    ledgers,
    memory,
    notes,
    projects,
    reminders,
)
from lyra.turn.tools.shapes import Arguments, Books, Proposal, Refusal, Result, Spec, Use

if TYPE_CHECKING:
    from lyra.turn.context import TurnContext

log = logging.getLogger(__name__)
LONGEST = 20_000  # characters of arguments
FAMILIES: Mapping[str, Sequence[Spec]] = {
    "memory": memory.TOOLS,
    "reminders": reminders.TOOLS,
    "notes": notes.TOOLS,
    "projects": projects.TOOLS,
    "ledgers": ledgers.TOOLS,
    "calendar": calendar.TOOLS,
    "arithmetic": arithmetic.TOOLS,
}
DONE_BEFORE = "That was seen to already for this message. Nothing more was changed."
WAITING = "Not done yet. The user will be asked to confirm it below your reply; do not ask too."


class Toolbox:
    def __init__(self, books: Books) -> None:
        self._books = books

    def offered(self, turn: "TurnContext") -> Sequence[Tool]:
        return [spec.tool for spec in _allowed(turn).values()]

    async def call(self, turn: "TurnContext", name: str, arguments: str, *, local: bool) -> Result:
        """`arguments` is JSON as the model wrote it; `local` says where the result will go."""
        allowed = _allowed(turn)
        if not (spec := allowed.get(name)):
            return _failure(f"There is no such tool here. There are: {', '.join(allowed)}.")
        try:
            given = _validated(spec, arguments)
            if spec.search:
                return await spec.search(turn, given, local)
            return await asyncio.to_thread(self._run, turn, spec, given, local)
        except Refusal as refusal:
            return replace(_failure(str(refusal)), local_only=refusal.local_only)
        except LyraError as error:
            return _failure(str(error))
        except Exception as error:
            log.exception("The tool %s failed", name)
            return _failure(f"The tool broke ({type(error).__name__}).")

    def _run(self, turn: "TurnContext", spec: Spec, given: Arguments, local: bool) -> Result:
        assert spec.run
        store, message, adds = turn.services.store, turn.message, spec.effect == "adds"
        at = localize(message.at, message.tz)
        heard = Heard(
            turn.account, message.session_id, message.id, message.content, at, (), turn.local_only
        )
        this = f"{spec.name} {given!r}"
        if this in turn.changes:
            raise Conflict(DONE_BEFORE)
        with store.write() if adds else store.read() as db:
            use = Use(db, heard, self._books, local, [])
            if adds:
                store.lock_writers(db)
                _claim(use, spec, turn.id)
                if turn.mind_is_private:  # all that is made from a message follows its mark
                    privacy.seal(db, turn.account, [message.id])
            said = spec.run(use, given)
        if spec.effect != "reads":
            turn.changes.add(this)
        noticed = turn.noticed
        noticed.outcomes += [remark.as_aside() for remark in use.remarks]
        if isinstance(said, Proposal):
            noticed.outcomes.append(confirming.asking(heard, said))
            return Result(WAITING, local_only=said.question.local_only)
        private = said.local_only or (adds and turn.mind_is_private)
        if adds:
            noticed.receipts = turn.services.listening.receipts_of(turn.account, message)
            if turn.mind_is_private:
                turn.message = replace(message, local_only=True)
        noticed.outcomes.append(Outcome(local_only=private, sources=said.sources))
        return Result(said.text, local_only=private)


def _allowed(turn: "TurnContext") -> dict[str, Spec]:
    return {
        spec.name: spec
        for family, specs in FAMILIES.items()
        if family in turn.mode.tools
        if family != "memory" or turn.services.settings.memory_enabled
        for spec in specs
        if spec.effect == "reads" or not turn.request.off_the_record
    }


def _validated(spec: Spec, arguments: str) -> Arguments:
    if len(arguments) > LONGEST:
        raise InvalidInput(f"The arguments are over {LONGEST:,} characters.")
    try:
        given = json.loads(arguments.strip() or "{}", parse_float=str)  # so that 0.1 stays exact
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InvalidInput("The arguments must be one JSON object.")
    return spec.arguments.checked(given)


def _claim(use: Use, spec: Spec, turn_id: str) -> None:
    """Only one reply to a message may make changes of a kind, and none after an undo."""
    account, message_id, mark = use.heard.account, use.heard.message_id, f"{spec.receipt} tool"
    given = receipts.of_message(use.db, account, message_id)
    undone = any(receipt.undone and receipt.kind == spec.receipt for receipt in given)
    if undone or questions.asked(use.db, message_id, mark) not in (None, {"turn": turn_id}):
        raise Conflict(DONE_BEFORE)
    questions.ask(use.db, account, message_id, mark, {"turn": turn_id})


def _failure(text: str) -> Result:
    return Result(f"Error: {one_line(clean(text), 600)}", failed=True)
