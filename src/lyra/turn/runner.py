"""Runs a turn: store the message, run the parts, store the reply and the trace."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from weakref import WeakValueDictionary

from lyra.clock import Clock, localize
from lyra.llm.protocol import Finish, Text
from lyra.memory import journal, sessions
from lyra.memory.journal import Journal, NewMessage
from lyra.store import Store, accounts, new_id, traces
from lyra.store.accounts import Account
from lyra.store.jobs import Jobs
from lyra.turn.answer import Answer
from lyra.turn.context import Emit, Services, Started, TurnContext
from lyra.turn.opening import find_session, open_turn
from lyra.turn.parts.compose import compose
from lyra.turn.parts.perceive import perceive
from lyra.turn.parts.recall import recall
from lyra.turn.parts.speak import speak
from lyra.turn.request import TurnRequest, checked_message

PARTS: Sequence[Callable[[TurnContext], Awaitable[None]]] = (perceive, recall, compose, speak)
PRUNE_JOB = "prune"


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
        said = replace(request.message, content=checked_message(request.message.content))
        request = replace(request, message=said)
        session_id = await self._session_for(account, request)
        async with self._sessions.setdefault((account.id, session_id), asyncio.Lock()):
            turn = await asyncio.to_thread(self._begin, account, session_id, request, emit)
            emit(Started(session_id, turn.id))
            if turn.answer.finish:  # a retry of what was answered already
                given = self._services.listening.receipts_of
                turn.noticed.receipts = await asyncio.to_thread(given, account, turn.message)
                emit(Text(turn.answer.text))
                return turn
            try:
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

    async def _session_for(self, account: Account, request: TurnRequest) -> str:
        if request.session_id:
            return sessions.checked_id(request.session_id)

        def guess() -> str | None:
            with self._store.read() as db:
                meeting = find_session(db, account, request, self._clock())
            return meeting.entry.session_id if meeting else None

        found = await asyncio.to_thread(guess)
        # The same opening words, while that client still waits for its reply, are another chat.
        busy = self._sessions.get((account.id, found or ""))
        if busy and busy.locked() and not request.earlier and not request.retry:
            return new_id()
        return found or new_id()

    def _begin(
        self, account: Account, session_id: str, request: TurnRequest, emit: Emit
    ) -> TurnContext:
        tz = self.zone(account, request.tz)
        now = localize(self._clock(), tz)
        turn_id, answer = new_id(), Answer()
        with self._store.write() as db:
            opening = open_turn(db, self._journal, account, session_id, request, now, tz)
            if reply := opening.answered:
                turn_id = traces.turns_by_reply(db, account.id, session_id).get(reply.id, turn_id)
                answer = Answer(reply.content, finish=Finish())
        return TurnContext(
            id=turn_id,
            account=account,
            request=request,
            now=now,
            message=opening.message,
            history=opening.history,
            local_only=opening.local_only,
            services=self._services,
            emit=emit,
            answer=answer,
        )

    def _end(self, turn: TurnContext) -> None:
        account, answer, now = turn.account, turn.answer, self._clock()
        with self._store.write() as db:
            self._journal.lock(db, account, turn.message.session_id)
            if journal.find(db, account, turn.message.id) is None:
                return  # deleted while she spoke
            reply_id = None
            # Words before a tool call are not the reply; that comes once the client has run it.
            if answer.text and not answer.tool_calls:
                start = turn.request.unfinished
                reply = NewMessage(
                    role="assistant",
                    content=f"{start.rstrip()} {answer.text}" if start else answer.text,
                    at=now,
                    tz=turn.message.tz,
                    cut=answer.cut,
                    local_only=turn.noticed.local_only
                    or bool(turn.composed and turn.composed.from_local_only),
                )
                reply_id = self._journal.append(db, account, turn.message.session_id, [reply])[0].id
            record = traces.TurnRecord(
                id=turn.id,
                session_id=turn.message.session_id,
                message_id=turn.message.id,
                reply_id=reply_id,
                at=turn.now,
                trace=turn.trace.as_json(),
                prompt=_kept_prompt(turn),
                used=[traces.Used(m.item, m.score, m.why) for m in turn.used],
            )
            traces.save(db, account.id, record)
            self._jobs.add(db, account.id, PRUNE_JOB, at=now + timedelta(days=1))


def _kept_prompt(turn: TurnContext) -> list[dict[str, str]] | None:
    if turn.composed is None:
        return None
    return [{"role": m.role, "content": m.content} for m in turn.composed.prompt.messages]
