"""Runs a turn: store the message, run the parts, store the reply and the trace."""

import asyncio
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection

from lyra.clock import Clock, localize
from lyra.errors import StoreError
from lyra.identity.modes import catalog, choices
from lyra.llm.protocol import Finish, Text
from lyra.memory import branches, forgotten, journal, sessions
from lyra.memory.journal import Journal, NewMessage
from lyra.store import Store, accounts, new_id, traces
from lyra.store.accounts import Account
from lyra.store.index import items
from lyra.store.work.jobs import Jobs
from lyra.store.work.locks import Locks
from lyra.store.work.threads import to_the_end
from lyra.turn import late
from lyra.turn.answer import Answer
from lyra.turn.context import Emit, Services, Started, TurnContext
from lyra.turn.opening import find_session, open_turn
from lyra.turn.request import TurnRequest, checked_message
from lyra.turn.sequence import run_parts, trace_of
from lyra.turn.stale import (
    count_messages,
    drew_on_forgotten,
    made_local_since,
    sources_of,
    without_forgotten,
)
from lyra.turn.unrecorded import Unrecorded
from lyra.turn.unrecorded.talks import Held, Talks

PRUNE_JOB = "prune"


class Runner:
    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        journal: Journal,
        services: Services,
        talks: Talks,
        clock: Clock,
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._journal = journal
        self.services = services
        self._clock = clock
        self._unrecorded = Unrecorded(store, talks)
        self._locks = Locks(store)

    async def run(self, account: Account, request: TurnRequest, emit: Emit) -> TurnContext:
        """Cancelling stops the model; what she had said by then is kept, marked as cut."""
        said = replace(request.message, content=checked_message(request.message.content))
        request = await asyncio.to_thread(self._screened, account, replace(request, message=said))
        session_id = await self._session_for(account, request)
        async with self._locks.holding(_turn_in(account, session_id)):
            with self.services.gateway.held():
                # Even after a hang-up the lock outlasts each write, or the next turn could pass it.
                turn = await to_the_end(self._begin, account, session_id, request, emit)
                emit(Started(session_id, turn.id, turn.message, request.off_the_record))
                if turn.answer.finish:  # a retry of what was answered already
                    given = self.services.acting.receipts_of
                    turn.noticed.receipts = await asyncio.to_thread(given, turn.heard)
                    emit(Text(turn.answer.text))
                    return turn
                try:
                    await run_parts(turn)
                finally:
                    await to_the_end(self._end, turn)
        return turn

    async def reason(self, account: Account, request: TurnRequest, emit: Emit) -> TurnContext:
        """The deep path on top of a session's history. It stores nothing, even in memory."""
        said = replace(request.message, content=checked_message(request.message.content))
        request = replace(request, message=said, path="deep", off_the_record=True)
        session_id = sessions.checked_id(request.session_id or new_id())
        with self.services.gateway.held():
            turn = await asyncio.to_thread(self._begin, account, session_id, request, emit)
            await run_parts(turn)
        return turn

    async def switch(self, account: Account, session_id: str, message_id: str) -> None:
        """Go over to another version of a message, once no reply is under way."""

        def go() -> None:
            with self._store.write() as db:
                branches.switch(db, self._journal, account, session_id, message_id)

        async with self._locks.holding(_turn_in(account, session_id)):
            await to_the_end(go)

    def unrecorded(self, account: Account, session_id: str) -> list[Held]:
        """What was said off the record, as far as memory still holds it."""
        return self._unrecorded.held(account, session_id)

    def zone(self, account: Account, sent: str | None) -> str:
        if sent:
            localize(self._clock(), sent)
        return accounts.last_zone(self._store, account, sent) or self.services.settings.tz

    def _screened(self, account: Account, request: TurnRequest) -> TurnRequest:
        if request.session_id:
            sessions.checked_id(request.session_id)
        with self._store.read() as db:
            if request.mode:
                catalog.chosen(db, account, request.mode)
            request = without_forgotten(db, account, request)
        if session_id := self._unrecorded.session_for(account, request):
            return replace(request, session_id=session_id, off_the_record=True)
        return request

    async def _session_for(self, account: Account, request: TurnRequest) -> str:
        if request.session_id:
            return request.session_id

        def guess() -> str | None:
            with self._store.read() as db:
                meeting = find_session(db, account, request, self._clock())
            return meeting.entry.session_id if meeting else None

        found = await asyncio.to_thread(guess)
        # The same opening words, while that client still waits for its reply, are another chat.
        opens = not request.earlier and not request.retry
        if found and opens and await self._locks.is_held(_turn_in(account, found)):
            return new_id()
        return found or new_id()

    def _begin(
        self, account: Account, session_id: str, request: TurnRequest, emit: Emit
    ) -> TurnContext:
        off = request.off_the_record
        tz = request.tz if off and request.tz else self.zone(account, request.tz)
        now = localize(self._clock(), tz)
        turn_id, answer, stored = new_id(), Answer(), 0
        if off:
            opening = self._unrecorded.open(account, session_id, request, now, tz)
        else:
            with self._store.write() as db:
                self._journal.lock(db, account, session_id)
                # Again, since more may have been forgotten while it waited for its session.
                request = without_forgotten(db, account, request)
                opening = open_turn(db, self._journal, account, session_id, request, now, tz)
                if request.mode:
                    choices.switch(
                        db, account, session_id, catalog.chosen(db, account, request.mode)
                    )
                stored = count_messages(db, account, session_id, opening.message.position)
                if reply := opening.answered:
                    by_reply = traces.turns_by_reply(db, account.id, session_id)
                    turn_id = by_reply.get(reply.id, turn_id)
                    answer = Answer(reply.content, finish=Finish())
        return TurnContext(
            id=turn_id,
            account=account,
            request=request,
            now=now,
            message=opening.message,
            history=opening.history,
            local_only=opening.local_only,
            services=self.services,
            emit=emit,
            answer=answer,
            stored=stored,
        )

    def _end(self, turn: TurnContext) -> None:
        account, answer = turn.account, turn.answer
        made_from = (turn.noticed.local_only, turn.draft and turn.draft.local_only)
        local_only = any((*made_from, turn.composed and turn.composed.from_local_only))
        if turn.request.off_the_record:
            self._unrecorded.keep(
                account,
                turn.message,
                answer,
                sources_of(turn),
                local_only=local_only,
                cloud=turn.trace.cloud,
                resends=turn.request.earlier is not None,
            )
            return
        try:
            self._keep(turn, local_only=local_only)
        except StoreError as error:
            if not answer.text:
                raise
            raise type(error)(f"The reply was not saved. {error}") from error

    def _keep(self, turn: TurnContext, *, local_only: bool) -> None:
        account, answer, now = turn.account, turn.answer, self._clock()
        with self._store.write() as db:
            self._journal.lock(db, account, turn.message.session_id)
            if (message := journal.find(db, account, turn.message.id)) is None:
                return  # deleted while she spoke
            if turn.noticed.later:
                late.start(db, self._jobs, account, message.id, now)
            # Forgetting may have given the session another id.
            turn.message = replace(turn.message, session_id=message.session_id)
            if (turn.composed or turn.draft) and drew_on_forgotten(db, turn):
                # The client has her words, and may send them back.
                said = forgotten.reply_key(account, message.content, answer.text)
                forgotten.keep(self._store, db, account, [said])
                return
            for outcome in turn.asides_given:
                if outcome.given:
                    outcome.given(db)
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
                    local_only=local_only or made_local_since(db, turn),
                    by_code=len(answer.text) if turn.noticed.reply else answer.added,
                )
                [stored] = self._journal.append(db, account, message.session_id, [reply])
                reply_id = stored.id
            record = traces.TurnRecord(
                id=turn.id,
                session_id=turn.message.session_id,
                message_id=turn.message.id,
                reply_id=reply_id,
                at=turn.now,
                trace=trace_of(turn),
                prompt=_kept_prompt(turn),
                used=[traces.Used(m.item, m.score, m.why) for m in turn.used] + _cited(db, turn),
            )
            traces.save(db, account.id, record)
            if shown := turn.composed and turn.composed.summary:
                self.services.intake.note_shown(db, account, turn.message.session_id, shown)
            self._jobs.add(db, account.id, PRUNE_JOB, at=now + timedelta(days=1))


def _turn_in(account: Account, session_id: str) -> str:
    return f"turn {account.id} {session_id}"


def _cited(db: Connection, turn: TurnContext) -> list[traces.Used]:
    """The messages that code's own words came from, so that forgetting one finds this reply."""
    refs = {source for outcome in turn.noticed.outcomes for source in outcome.sources}
    mused = turn.composed.musings if turn.composed else ()
    lit = {source for musing in mused if musing.kind == "thread" for source in musing.sources}
    refs |= lit
    refs -= {turn.message.id, *(memory.item.ref for memory in turn.used)}
    return [
        traces.Used(item, 0.0, {"thread" if item.ref in lit else "agenda": 0.0})
        for item in items.first_slices(db, refs)
    ]


def _kept_prompt(turn: TurnContext) -> list[dict[str, str]] | None:
    if turn.composed is None:
        return None
    return [{"role": m.role, "content": m.content} for m in turn.composed.prompt.messages]
