"""Runs a turn: store the message, run the parts, store the reply and the trace."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from datetime import timedelta
from weakref import WeakValueDictionary

from lyra.clock import Clock, localize
from lyra.errors import InvalidInput
from lyra.language.clean import clean
from lyra.memory import journal, sessions
from lyra.memory.journal import MAX_MESSAGE_CHARS, Journal, NewMessage
from lyra.store import Store, accounts, new_id, traces
from lyra.store.accounts import Account
from lyra.store.jobs import Jobs
from lyra.turn.context import Emit, Services, Started, TurnContext, TurnRequest
from lyra.turn.parts.compose import compose
from lyra.turn.parts.recall import recall
from lyra.turn.parts.speak import speak

PARTS: Sequence[Callable[[TurnContext], Awaitable[None]]] = (recall, compose, speak)
HISTORY = 400  # messages
PRUNE_JOB = "prune"


def checked_message(text: str) -> str:
    text = clean(text)
    if not text.strip():
        raise InvalidInput("The message is empty.")
    if len(text) > MAX_MESSAGE_CHARS:
        raise InvalidInput(
            f"The message has {len(text):,} characters; the limit is {MAX_MESSAGE_CHARS:,}."
        )
    return text


class Runner:
    def __init__(
        self, store: Store, jobs: Jobs, journal: Journal, services: Services, clock: Clock
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._journal = journal
        self._services = services
        self._clock = clock
        self._sessions: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()

    async def run(self, account: Account, request: TurnRequest, emit: Emit) -> TurnContext:
        """Cancelling stops the model; what she had said by then is kept, marked as cut."""
        session_id = sessions.checked_id(request.session_id or new_id())
        async with self._sessions.setdefault((account.id, session_id), asyncio.Lock()):
            turn = await asyncio.to_thread(self._begin, account, session_id, request, emit)
            try:
                emit(Started(session_id, turn.id))
                for part in PARTS:
                    with turn.trace.step(part.__name__):
                        await part(turn)
            finally:
                await asyncio.shield(asyncio.to_thread(self._end, turn))
        return turn

    def zone(self, account: Account, sent: str | None) -> str:
        if sent:
            localize(self._clock(), sent)
        return accounts.last_zone(self._store, account, sent) or self._services.settings.tz

    def _begin(
        self, account: Account, session_id: str, request: TurnRequest, emit: Emit
    ) -> TurnContext:
        text = checked_message(request.message)
        tz = self.zone(account, request.tz)
        now = localize(self._clock(), tz)
        with self._store.write() as db:
            history = journal.branch(db, account, session_id, last=HISTORY)
            new = [
                NewMessage(role=said.role, content=said.content, name=said.name, at=now, tz=tz)
                for said in ([] if history else request.earlier)
            ]
            new.append(NewMessage(role="user", content=text, at=now, tz=tz))
            *earlier, message = self._journal.append(db, account, session_id, new)
        return TurnContext(
            id=new_id(),
            account=account,
            request=request,
            now=now,
            message=message,
            history=history or earlier,
            services=self._services,
            emit=emit,
        )

    def _end(self, turn: TurnContext) -> None:
        account, session_id, now = turn.account, turn.message.session_id, self._clock()
        with self._store.write() as db:
            if sessions.find(db, account, session_id) is None:
                return  # deleted while she spoke
            reply_id = None
            if turn.reply:
                reply = NewMessage(
                    role="assistant", content=turn.reply, at=now, tz=turn.message.tz, cut=turn.cut
                )
                reply_id = self._journal.append(db, account, session_id, [reply])[0].id
            record = traces.TurnRecord(
                id=turn.id,
                session_id=session_id,
                message_id=turn.message.id,
                reply_id=reply_id,
                at=turn.now,
                trace=turn.trace.as_json(),
                prompt=[asdict(m) for m in turn.prompt.messages] if turn.prompt else None,
                used=[traces.Used(m.item, m.score, m.why) for m in turn.used],
            )
            traces.save(db, account.id, record)
            self._jobs.add(db, account.id, PRUNE_JOB, at=now + timedelta(days=1))
