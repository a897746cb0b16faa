"""Forgetting in chat: a request gets a preview, and a yes in the next message carries it out."""

from collections.abc import Sequence

from sqlalchemy import select

from lyra.custody import asking
from lyra.custody.forgetting import Forgetting
from lyra.custody.matching import Words
from lyra.custody.wording import listing, tally
from lyra.errors import LyraError
from lyra.hearing import Heard, Outcome
from lyra.language.kinds import answers
from lyra.language.text.clean import one_line
from lyra.memory import forgotten, journal
from lyra.memory.sessions import TITLE_CHARS
from lyra.store import Store
from lyra.store.forgettable import Found
from lyra.store.schema import marks

PREVIEWED = "previewed"  # a mark on the request, which holds the words itself
SHOWN = 12
CANCELLED = "Nothing was forgotten."


class ForgetListener:
    def __init__(self, store: Store, forgetting: Forgetting) -> None:
        self._store = store
        self._forgetting = forgetting

    def __call__(self, heard: Heard) -> Outcome | None:
        if heard.answered:
            return None
        waiting = self._waiting(heard)
        try:
            if waiting and answers.agrees(heard.text):
                return self._forget(heard, waiting)
            outright = asking.topic(heard.text)
            if words := outright or asking.thing(heard.text):
                found = self._forgetting.preview(heard.account, words, [heard.message_id])
                if outright or _is_knowledge(found):
                    return self._preview(heard, words, found)
        except LyraError as error:  # left to the model, she would say that it is done
            return Outcome(f"{CANCELLED} {error}")
        if not waiting:
            return None
        return Outcome(CANCELLED) if answers.declines(heard.text) else Outcome(aside=CANCELLED)

    def off_the_record(self, heard: Heard) -> Outcome | None:
        """A preview needs a stored request. Left to the model, she would say that it is done."""
        if not asking.topic(heard.text):
            thing = asking.thing(heard.text)
            if not (thing and self._forgetting.preview(heard.account, thing)):
                return None
        return Outcome(
            f"{CANCELLED} This chat is off the record, so it stores nothing and changes nothing. "
            "To remove what I kept earlier, ask in another chat."
        )

    def _waiting(self, heard: Heard) -> str | None:
        """The words that were previewed for the message just before."""
        last = heard.earlier[-1] if heard.earlier else None
        if last is None or last.role != "user":
            return None
        if not (words := asking.topic(last.text) or asking.thing(last.text)):
            return None
        with self._store.read() as db:
            shown = select(marks.c.ref).where(marks.c.ref == last.id, marks.c.mark == PREVIEWED)
            return words if db.scalar(shown) else None

    def _preview(self, heard: Heard, words: str, found: Sequence[Found]) -> Outcome:
        account = heard.account
        own = {("message", heard.message_id, heard.text)}
        own.add(("title", heard.session_id, one_line(heard.text, TITLE_CHARS)))
        if others := [thing for thing in found if thing not in own]:
            note = self._forgetting.report(account, others).note
            text = (
                f"This would go for good ({tally(others)}), and your request with it:\n\n"
                f"{listing(others, SHOWN)}\n\n{_narrowing(words)}{note} "
                'Say "yes" to forget it. Anything else keeps it.'
            )
        else:
            text = (
                f'Nothing that I keep holds the words "{words}", apart from your request. '
                'Try other words, or say "yes" to forget the request.'
            )
        with self._store.write() as db:
            mark = {"ref": heard.message_id, "mark": PREVIEWED, "account_id": account.id}
            db.execute(self._store.engine.insert_if_new(marks), mark)
            # It quotes what is to go, and a client will send it back as her words.
            forgotten.keep(self._store, db, account, [journal.digest(account, "assistant", text)])
        return Outcome(text, kept=False)

    def _forget(self, heard: Heard, words: str) -> Outcome:
        request = heard.earlier[-1].id
        report = self._forgetting.forget(
            heard.account, words, [request], confirmed_in=heard.message_id
        )
        return Outcome(f"Forgotten: {tally(report.found)}. {report.note}")


def _is_knowledge(found: Sequence[Found]) -> bool:
    """ "Forget the dentist" drops an errand, and "forget the allotment" what she knows."""
    kinds = {thing.kind for thing in found}
    return "fact" in kinds and not kinds & {"reminder", "task"}


def _narrowing(words: str) -> str:
    if len(given := Words(words).given) < 2:
        return ""
    each = " and ".join(f'"{word}"' for word in given)
    return f"I looked for {each} together; fewer words would reach more. "
