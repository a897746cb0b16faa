"""A turn as the page's stream of events."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import Field

from lyra.app import App
from lyra.errors import InvalidInput, LyraError
from lyra.llm.protocol import Retract, Text
from lyra.memory import branches
from lyra.server.access import Lyra, Who
from lyra.server.live import PING, EventStream, Live, event
from lyra.server.routes.cortex.talk import Chat
from lyra.server.routes.page.transcript import Shown, shown
from lyra.server.shapes import ChatReply, Name
from lyra.store.accounts import Account
from lyra.turn.context import Quoting, Started, Thinking, TurnContext
from lyra.turn.request import TurnRequest

router = APIRouter(prefix="/api/ui", include_in_schema=False)
MAX_IMAGES = 4
Image = Annotated[str, Field(pattern=r"^data:image/(png|jpeg|webp|gif);base64,")]


class PageChat(Chat):
    replaces: Name | None = None
    images: list[Image] = Field([], max_length=MAX_IMAGES)

    def request(self) -> TurnRequest:
        if self.replaces and not (self.session_id and self.message is not None):
            raise InvalidInput("`replaces` needs `session_id` and `message`.")
        request = super().request()
        said = replace(request.message, images=(*request.message.images, *self.images))
        return replace(request, message=said, replaces=self.replaces, follows_receipts=True)


@router.post("/chat")
async def chat(body: PageChat, http: Request, lyra: Lyra, account: Who) -> EventStream:
    live = Live(http, partial(lyra.turns.run, account, body.request()))
    return EventStream(live, _events(lyra, account, live, await live.started()))


async def _events(
    lyra: App, account: Account, live: Live[TurnContext], started: Started
) -> AsyncIterator[str]:
    off = started.off_the_record
    yield event(
        {
            "type": "started",
            "session_id": started.session_id,
            "turn_id": started.turn_id,
            "message": Shown(**vars(started.message), unrecorded=off),
        }
    )
    async for progress in live.progress():
        match progress:
            case None:
                yield PING
            case Quoting(memories, cloud):
                quotes = [memory.shown(UTC) for memory in memories]
                yield event({"type": "recalled", "memories": quotes, "cloud": cloud})
            case Thinking(part, doing):
                yield event({"type": "thinking", "part": part, "doing": doing})
            case Retract():
                yield event({"type": "retract"})
            case Text(text):
                yield event({"type": "text", "text": text})
    try:
        yield event(await asyncio.to_thread(_done, lyra, account, await live.result()))
    except LyraError as error:
        yield event({"type": "error", "detail": str(error)})


def _done(lyra: App, account: Account, turn: TurnContext) -> dict[str, Any]:
    said, stored = turn.message, list[Shown]()
    if not turn.request.off_the_record:
        with lyra.store.read() as db:
            entries = branches.window(db, account, said.session_id, said.position, 0, 1).entries
            stored = shown(db, account, entries)
    return ChatReply.of(turn).model_dump() | {
        "type": "done",
        "cloud": turn.trace.cloud,
        "mode": turn.mode.id,
        "stored": stored,
    }
