"""Routes for Lyra's own page. They are private, and change with it."""

from collections.abc import AsyncIterator
from datetime import UTC
from functools import partial

from fastapi import APIRouter, Request

from lyra.errors import LyraError
from lyra.llm.protocol import Retract, Status, Text
from lyra.server.access import Lyra, Who
from lyra.server.live import PING, EventStream, Live, event
from lyra.server.routes.cortex import Chat
from lyra.server.shapes import ChatReply
from lyra.settings import Role
from lyra.turn.context import Quoting, Started, Thinking, TurnContext

router = APIRouter(prefix="/api/ui", include_in_schema=False)


@router.get("/status")
def status(lyra: Lyra) -> dict[str, Status]:
    return {"model": lyra.gateway.status(Role.SPEAK), "embedder": lyra.embedder.status()}


@router.post("/chat")
async def chat(body: Chat, http: Request, lyra: Lyra, account: Who) -> EventStream:
    live = Live(http, partial(lyra.turns.run, account, body.request()))
    return EventStream(live, _events(live, await live.started()))


async def _events(live: Live[TurnContext], started: Started) -> AsyncIterator[str]:
    yield event({"type": "started", **vars(started)})
    async for progress in live.progress():
        match progress:
            case None:
                yield PING
            case Quoting(memories):
                yield event({"type": "recalled", "memories": [m.shown(UTC) for m in memories]})
            case Thinking(part, doing):
                yield event({"type": "thinking", "part": part, "doing": doing})
            case Retract():
                yield event({"type": "retract"})
            case Text(text):
                yield event({"type": "text", "text": text})
    try:
        yield event({"type": "done", **ChatReply.of(await live.result()).model_dump()})
    except LyraError as error:
        yield event({"type": "error", "detail": str(error)})
