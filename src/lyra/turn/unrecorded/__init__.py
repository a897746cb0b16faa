"""Off the record: turns that may recall, and whose history lives only in memory.

Keyed hashes tell another machine, or this one after a restart, that a chat is off the record
or local only. Without them it would be stored, or sent to a cloud.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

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
from lyra.turn.unrecorded.talks import Exchange, Held, Talks, exchanges

# An id of Lyra's making says what it is, so that nothing need be stored to know it again.
PREFIX = "off-the-record-"
# What the hash of an exchange says of it.
_SAID = "off the record: said"
_LOCAL = "off the record: local"
_REPLY_LOCAL = "off the record: reply"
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


def asks_for_it(message: str) -> bool:
    return bool(_ASKS.match(" ".join(message[:200].split())))


def _mark(account: Account, session_id: str) -> bytes:
    return forgotten.key(account, "off the record", session_id.encode())


def _local_mark(account: Account, session_id: str) -> bytes:
    return forgotten.key(account, "off the record: local session", session_id.encode())


def _exchange_mark(account: Account, kind: str, exchange: Exchange) -> bytes:
    return forgotten.key(account, kind, *(text.encode() for text in exchange))


def _marked(db: Connection, account: Account, kind: str, sent: set[Exchange]) -> set[Exchange]:
    by_mark = {_exchange_mark(account, kind, exchange): exchange for exchange in sent}
    return {by_mark[mark] for mark in forgotten.known(db, account, by_mark)}


def is_off(db: Connection, account: Account, session_id: str) -> bool:
    if session_id.startswith(PREFIX):
        return True
    return bool(forgotten.known(db, account, [_mark(account, session_id)]))


def holds_local(
    db: Connection, account: Account, session_id: str | None, talk: Sequence[Said]
) -> bool:
    """Whether this is, or quotes, a chat off the record with something local only in it."""
    sent = exchanges(talk)
    marks = [_exchange_mark(account, kind, e) for kind in (_LOCAL, _REPLY_LOCAL) for e in sent]
    if session_id:
        marks.append(_local_mark(account, session_id))
    return bool(forgotten.known(db, account, marks))


class Unrecorded:
    def __init__(self, store: Store, talks: Talks) -> None:
        self._store = store
        self._talks = talks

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
        return self._talks.get(account.id, session_id)

    def open(
        self, account: Account, session_id: str, request: TurnRequest, now: datetime, tz: str
    ) -> Opening:
        held = self.held(account, session_id)
        # Once something local only is in the talk, what follows may repeat it.
        was_local = any(entry.local_only for entry in held if entry.role == "user")
        if request.replaces:
            held = _before(held, request.replaces)
            self._talks.cut(account.id, session_id, len(held))
        talk = [*(request.earlier or ()), request.message]
        sent = exchanges(talk[-HISTORY:])
        with self._store.read() as db:
            session = sessions.find(db, account, session_id)
            was_local |= bool(forgotten.known(db, account, [_local_mark(account, session_id)]))
            was_local |= bool(_marked(db, account, _LOCAL, sent))
            private = {reply for _, reply in _marked(db, account, _REPLY_LOCAL, sent)}
            local_only = was_local or request.local_only or bool(session and session.local_only)
            copies = local_copies(db, account, [(said.role, said.content) for said in talk])
            stale = {e.content for e in held if any_gone(db, e.sources)}
            # What was said before it went off the record, or else the client's own history.
            before = (
                []
                if request.earlier
                else [*journal.branch(db, account, session_id, HISTORY), *held]
            )
        private |= {entry.content.strip() for entry in held if entry.local_only}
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
        history = [e for e in history if e.role != "assistant" or e.content not in stale]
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
        resends: bool,
    ) -> None:
        """`resends`: the client sends its own history, and may name no session."""
        new = [Held(**vars(message))]
        if reply.text:
            said = replace(new[0], id=new_id(), role="assistant", content=reply.text, name=None)
            said = replace(said, position=message.position + 1, cut=reply.cut)
            new.append(replace(said, local_only=local_only, cloud=cloud, sources=sources))
        marks = [_local_mark(account, message.session_id)] if message.local_only else []
        if resends:
            kinds = {_SAID: True, _LOCAL: message.local_only, _REPLY_LOCAL: local_only}
            marks += [
                _exchange_mark(account, kind, exchange)
                for exchange in exchanges(new)
                for kind, applies in kinds.items()
                if applies
            ]
        try:
            if marks:
                with self._store.write() as db:
                    forgotten.keep(self._store, db, account, marks)
        finally:
            self._talks.add(account.id, message.session_id, new)

    def _resent(self, account: Account, earlier: Sequence[Said]) -> str | None:
        """For a client that names no session: the one whose exchange its history holds."""
        if not (sent := exchanges(earlier[-HISTORY:])):
            return None
        with self._store.read() as db:
            elsewhere = (PREFIX + new_id(), _marked(db, account, _SAID, sent))
        for session_id, shared in [*self._talks.sharing(account.id, sent), elsewhere]:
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
        "and only while this server remembers it. Send it as a new message."
    )
