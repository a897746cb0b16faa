"""Off the record: turns that may recall, and whose history lives only in this process."""

import re
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from sqlalchemy import Connection

from lyra.errors import Conflict
from lyra.memory import forgotten, journal, sessions
from lyra.memory.journal import Entry
from lyra.store import Store, new_id
from lyra.store.accounts import Account
from lyra.turn.answer import Answer
from lyra.turn.opening import HISTORY, Opening, local_copies
from lyra.turn.request import Said, TurnRequest
from lyra.turn.stale import Sources, any_gone

# An id of Lyra's making says what it is, so that nothing need be stored to know it again.
PREFIX = "off-the-record-"
MOST_SESSIONS = 100
MOST_CHARS = 200_000  # of one session's history
CONFIRMATION = (
    "This chat is now off the record: nothing more is stored. "
    "To go back on the record, start a new chat."
)
_ASKS = re.compile(
    r"(?:(?:hey|ok|okay|so|now|please|lyra|just|strictly)[ ,]+){0,3}"
    r"(?:(?:let['’]?s |(?:can|could) (?:we|you) )?(?:go|talk|speak|keep (?:this|it)) "
    r"|this (?:is|stays) )?off[ -]the[ -]record(?: please| now| from (?:now|here) on)?"
    r"(?:$|[,:;.!?]| [-–—])",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Held(Entry):
    cloud: bool = False  # a reply that used one


def asks_for_it(message: str) -> bool:
    return bool(_ASKS.match(" ".join(message[:200].split())))


def _mark(account: Account, session_id: str) -> bytes:
    return forgotten.key(account, "off the record", session_id.encode())


def is_off(db: Connection, account: Account, session_id: str) -> bool:
    if session_id.startswith(PREFIX):
        return True
    return bool(forgotten.known(db, account, [_mark(account, session_id)]))


class Unrecorded:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._talks: OrderedDict[tuple[int, str], list[Held]] = OrderedDict()
        # For each talk, by the id of a reply: queries that find what the reply drew on.
        self._sources: dict[tuple[int, str], dict[str, Sources]] = {}

    def session_for(self, account: Account, request: TurnRequest) -> str | None:
        """Blocking. The id of the request's session, if that is off the record."""
        talk = [*(request.earlier or ()), request.message]
        asked = request.off_the_record or any(
            asks_for_it(s.content) for s in talk if s.role == "user"
        )
        if not request.session_id:
            found = self._resent(account, request.earlier or ())
            return found or (PREFIX + new_id() if asked else None)
        with self._store.read() as db:
            if is_off(db, account, request.session_id):
                return request.session_id
        if not asked:
            return None
        with self._store.write() as db:
            forgotten.keep(self._store, db, account, [_mark(account, request.session_id)])
        return request.session_id

    def held(self, account: Account, session_id: str) -> list[Held]:
        with self._lock:
            return [*self._talks.get((account.id, session_id), [])]

    def open(
        self, account: Account, session_id: str, request: TurnRequest, now: datetime, tz: str
    ) -> Opening:
        with self._lock:
            held = self._talks.get((account.id, session_id), [])
            sources = self._sources.get((account.id, session_id), {})
            # Once something local only is in the talk, what follows may repeat it.
            was_local = any(entry.local_only for entry in held if entry.role == "user")
            if request.replaces:
                held = self._talks[account.id, session_id] = _before(held, request.replaces)
        talk = [*(request.earlier or ()), request.message]
        with self._store.read() as db:
            session = sessions.find(db, account, session_id)
            local_only = was_local or request.local_only or bool(session and session.local_only)
            copies = local_copies(db, account, [(said.role, said.content) for said in talk])
            stale = {e.id: e.content for e in held if any_gone(db, sources.get(e.id, ()))}
            # What was said before it went off the record, or else the client's own history.
            before = (
                []
                if request.earlier
                else [*journal.branch(db, account, session_id, HISTORY), *held]
            )
        private = {entry.content.strip() for entry in held if entry.local_only}
        start = before[-1].position + 1 if before else 0
        *history, message = before + [
            Entry(
                id=new_id(),
                session_id=session_id,
                parent_id=None,
                position=start + number,
                role=said.role,
                content=said.content,
                name=said.name,
                at=now,
                tz=tz,
                local_only=local_only or copy or said.content.strip() in private,
            )
            for number, (said, copy) in enumerate(zip(talk, copies, strict=True))
        ]
        history = [e for e in history if e.role != "assistant" or e.content not in stale.values()]
        return Opening(message, history[-HISTORY:], local_only, None)

    def keep(
        self,
        account: Account,
        message: Entry,
        reply: Answer,
        sources: Sources,
        *,
        local_only: bool,
        cloud: bool,
    ) -> None:
        new = [Held(**vars(message))]
        if reply.text:
            said = replace(new[0], id=new_id(), role="assistant", content=reply.text, name=None)
            said = replace(said, position=message.position + 1, cut=reply.cut)
            new.append(replace(said, local_only=local_only, cloud=cloud))
        with self._lock:
            talk = [*self._talks.pop((account.id, message.session_id), []), *new][-HISTORY:]
            while len(talk) > len(new) and sum(len(e.content) for e in talk) > MOST_CHARS:
                del talk[0]
            self._talks[account.id, message.session_id] = talk
            drawn = self._sources.get((account.id, message.session_id), {}) | {new[-1].id: sources}
            self._sources[account.id, message.session_id] = {
                e.id: drawn.get(e.id, ()) for e in talk
            }
            if len(self._talks) > MOST_SESSIONS:
                del self._sources[self._talks.popitem(last=False)[0]]

    def _resent(self, account: Account, earlier: Sequence[Said]) -> str | None:
        """For a client that names no session: the one whose exchange its history holds."""
        sent = _exchanges(earlier[-HISTORY:])
        with self._lock:
            talks = [*self._talks.items()] if sent else []
        for (account_id, session_id), talk in reversed(talks):
            shared = sent & _exchanges(talk) if account_id == account.id else set()
            if shared and not self._on_record(account, {asked for asked, _ in shared}):
                return session_id
        return None

    def _on_record(self, account: Account, asked: set[str]) -> bool:
        """Another chat may have opened with the same words and got the same reply."""
        digests = {journal.digest(account, "user", text) for text in asked}
        with self._store.read() as db:
            return digests == set(forgotten.stored_copies(db, account, digests))


def _before(held: Sequence[Held], message_id: str) -> list[Held]:
    for index, entry in enumerate(held):
        if entry.id == message_id and entry.role == "user":
            return [*held[:index]]
    raise Conflict(
        "Off the record, only what was said off the record can be changed, "
        "and only until Lyra restarts. Send it as a new message."
    )


def _exchanges(talk: Sequence[Said | Entry]) -> set[tuple[str, str]]:
    return {
        (asked.content.strip(), reply.content.strip())
        for asked, reply in pairwise(talk)
        if (asked.role, reply.role) == ("user", "assistant")
    }
