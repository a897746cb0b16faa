"""What would lose something is only proposed. Code asks, and a plain yes carries it out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from lyra.agenda.saying import Saying
from lyra.errors import LyraError
from lyra.hearing import Heard, Outcome
from lyra.language.kinds import answers
from lyra.store import Store, questions
from lyra.store.receipts import of_message
from lyra.turn.tools import notes, reminders
from lyra.turn.tools.shapes import Books, Proposal, Use

QUESTION, ANSWER = "confirm", "confirmed"
UNCHANGED = "Nothing was changed."
_ACTS: Mapping[str, Callable[[Use, Mapping[str, Any]], Saying]] = {
    "note": notes.confirmed,
    "reminder": reminders.confirmed,
}


def asking(heard: Heard, proposal: Proposal) -> Outcome:
    def keep(db: Connection) -> None:  # only once it is shown, or a yes would be to something else
        acts = [*(questions.asked(db, heard.message_id, QUESTION) or {}).get("acts", ())]
        questions.ask(
            db, heard.account, heard.message_id, QUESTION, {"acts": [*acts, proposal.about]}
        )

    text = f'{proposal.question.text} Say "yes" to go ahead.'
    return replace(proposal.question.as_aside(), aside=text, given=keep)


class Confirming:
    def __init__(self, store: Store, books: Books) -> None:
        self._store = store
        self._books = books

    def __call__(self, heard: Heard) -> Outcome | None:
        before = heard.previous
        with self._store.read() as db:
            stale = questions.asked(db, heard.message_id, QUESTION)
            waiting = questions.asked(db, before.id if before else None, QUESTION)
        if stale:  # the reply that asked is being regenerated
            with self._store.write() as db:
                questions.ask(db, heard.account, heard.message_id, QUESTION, {})
        if not waiting or heard.answered:
            return None
        if answers.declines(heard.text):
            return Outcome(UNCHANGED)
        if not answers.agrees(heard.text):
            return Outcome(background='The change that waited for a plain "yes" was not made.')
        try:
            said = self._carry_out(heard, waiting["acts"])
        except LyraError as error:
            return Outcome(f"{UNCHANGED} {error}")
        return said.as_reply() if said else Outcome(UNCHANGED)

    def _carry_out(self, heard: Heard, acts: list[Mapping[str, Any]]) -> Saying | None:
        with self._store.write() as db:
            self._store.lock_writers(db)
            if earlier := questions.asked(db, heard.message_id, ANSWER):  # a regenerated reply
                given = of_message(db, heard.account, heard.message_id)
                text = "\n\n".join(("Undone: " * r.undone) + r.text for r in given)
                return Saying(text or UNCHANGED, local_only=earlier["local_only"])
            use = Use(db, heard, self._books, True, [])
            said = Saying.joined([_ACTS[act["kind"]](use, act) for act in acts])
            about = {"local_only": bool(said and said.local_only)}
            questions.ask(db, heard.account, heard.message_id, ANSWER, about)
        return said
