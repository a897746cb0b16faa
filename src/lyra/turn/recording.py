"""Talk that Lyra took no part in: an exchange from elsewhere, or a whole past conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from lyra.clock import Clock, localize
from lyra.errors import Conflict
from lyra.memory import forgotten, journal, privacy, sessions
from lyra.memory.forgotten import Line
from lyra.memory.journal import Journal, NewMessage
from lyra.memory.sessions import Session
from lyra.store import Store, new_id
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.turn import late
from lyra.turn.acting import EARLIER, Acting, heard_of
from lyra.turn.request import checked_message
from lyra.turn.runner import Runner
from lyra.turn.unrecorded import is_off

REPLAYED_AFTER = timedelta(minutes=5)


@dataclass(frozen=True)
class PastMessage:
    role: str
    content: str
    name: str | None = None
    at: datetime | None = None


class Saved(NamedTuple):
    id: str
    dropped: int  # copies of forgotten messages


class Recorder:
    def __init__(
        self, store: Store, journal: Journal, runner: Runner, acting: Acting, clock: Clock
    ) -> None:
        self._store = store
        self._journal = journal
        self._runner = runner
        self._acting = acting
        self._clock = clock

    def exchange(
        self,
        account: Account,
        session_id: str,
        user: str,
        assistant: str,
        *,
        at: datetime | None = None,
        tz: str | None = None,
        local_only: bool = False,
    ) -> Sequence[Receipt]:
        """Treated as if it had been a live turn. An old one that was forgotten is left out."""
        said = {"user": checked_message(user), "assistant": assistant}
        tz = self._runner.zone(account, tz)
        at = localize(at or self._clock(), tz)
        new = [
            NewMessage(role=role, content=text, at=at, tz=tz)
            for role, text in said.items()
            if text.strip()
        ]
        with self._store.write() as db:
            session_id = forgotten.session_for(db, account, session_id)
            if is_off(db, account, session_id):
                return ()
            if self._clock() - at > REPLAYED_AFTER:
                talk = [Line(m.role, m.content) for m in new]
                gone = forgotten.dropped(db, account, talk, live=False)
                if gone[0]:
                    return ()
                new = new[:1] if gone[-1] else new
            history = journal.branch(db, account, session_id, last=EARLIER)
            message = self._journal.append(db, account, session_id, new)[0]
            was_local = sessions.get(db, account, session_id).local_only
            if local_only and not was_local:
                privacy.set_local_only(db, account, session_id, True)
            local_only = local_only or was_local
        heard = replace(heard_of(account, message, history, local_only=local_only), answered=True)
        acting = self._acting
        noticed = acting.begin(heard, acting.gate(heard), may_wait=acting.model_works)
        if noticed.later:
            with self._store.write() as db:
                late.start(db, self._acting.jobs, account, message.id, self._clock())
        return noticed.receipts

    def session(
        self,
        account: Account,
        past: Sequence[PastMessage],
        *,
        session_id: str | None = None,
        title: str | None = None,
        local_only: bool = False,
        even_forgotten: bool = False,
    ) -> Saved:
        """Saved as given, less what was forgotten. A message with no time takes the one before."""
        session_id = session_id or new_id()
        tz = self._runner.zone(account, None)
        at = start = localize(next((m.at for m in past if m.at), self._clock()), tz)
        new = []
        for m in past:
            at = localize(m.at, tz) if m.at else at
            new.append(
                NewMessage(
                    role=m.role, content=m.content, name=m.name, at=at, tz=tz, origin="imported"
                )
            )
        with self._store.write() as db:
            self._journal.lock(db, account, session_id)
            if not even_forgotten:
                session_id = forgotten.session_for(db, account, session_id)
                talk = [Line(m.role, m.content, m.name) for m in new]
                gone = forgotten.dropped(db, account, talk, live=False)
                new = [m for m, copy in zip(new, gone, strict=True) if not copy]
                if title and forgotten.known(db, account, [forgotten.title_key(account, title)]):
                    title = None
            if sessions.find(db, account, session_id) or is_off(db, account, session_id):
                raise Conflict("A session with that id exists. Choose another, or leave it out.")
            sessions.create(db, account, Session(session_id, title, local_only, start, start))
            if new:
                self._journal.append(db, account, session_id, new)
        return Saved(session_id, len(past) - len(new))
