"""OpenAI's Chat Completions, so that any chat client can sit in front of Lyra."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from lyra.errors import LyraError
from lyra.llm.protocol import Finish, Sampling, Text, Usage
from lyra.server.access import Lyra, Who
from lyra.server.conversation import ClientMessage, turn_request
from lyra.server.failures import error_response, openai_error, status_of
from lyra.server.live import PING, EventStream, LiveTurn, event
from lyra.server.shapes import MAX_MESSAGES, SessionId, Zone
from lyra.turn.context import TurnContext

router = APIRouter(prefix="/v1", tags=["OpenAI"])
MODELS = ("lyra",)
Tokens = Annotated[int, Field(ge=1, le=10_000_000)]


class StreamOptions(BaseModel):
    include_usage: bool = False


class Completion(BaseModel):
    messages: list[ClientMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    model: str | None = None
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    max_tokens: Tokens | None = None
    max_completion_tokens: Tokens | None = None
    temperature: float | None = Field(None, ge=0, le=5)
    top_p: float | None = Field(None, ge=0, le=1)
    stop: str | list[str] | None = None
    session_id: SessionId | None = None
    tz: Zone | None = None

    def sampling(self) -> Sampling:
        stop = [self.stop] if isinstance(self.stop, str) else self.stop or []
        limit = self.max_completion_tokens or self.max_tokens
        return Sampling(limit, self.temperature, self.top_p, tuple(stop))


@router.get("/models")
def models() -> dict[str, Any]:
    data = [{"id": name, "object": "model", "created": 0, "owned_by": "lyra"} for name in MODELS]
    return {"object": "list", "data": data}


@router.post("/chat/completions")
async def chat_completions(body: Completion, http: Request, lyra: Lyra, account: Who) -> Any:
    """One turn. `session_id` continues a session; the response names the one it was stored in."""
    request = replace(
        turn_request(body.messages, body.session_id), tz=body.tz, sampling=body.sampling()
    )
    live = LiveTurn(http, lyra, account, request)
    started = await live.started()
    head = {
        "id": f"chatcmpl-{started.turn_id}",
        "created": int(lyra.clock().timestamp()),
        "model": MODELS[0],
        "session_id": started.session_id,
        "turn_id": started.turn_id,
    }
    if body.stream:
        usage = bool(body.stream_options and body.stream_options.include_usage)
        return EventStream(live, _chunks(live, head, usage))
    turn = await live.result()
    if turn.cut:
        return error_response("/v1/", 502, _cut(turn), {"x-should-retry": "false"})
    message = {"role": "assistant", "content": turn.notice or turn.reply}
    choice = {"index": 0, "message": message, "finish_reason": (turn.finish or Finish()).reason}
    return head | {"object": "chat.completion", "choices": [choice], "usage": _usage(turn)}


async def _chunks(live: LiveTurn, head: dict[str, Any], usage: bool) -> AsyncIterator[str]:
    head = head | {"object": "chat.completion.chunk"}

    def chunk(delta: dict[str, Any], reason: str | None = None) -> str:
        return event(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})

    yield chunk({"role": "assistant", "content": ""})
    async for progress in live.progress():
        if progress is None:
            yield PING
        elif isinstance(progress, Text):
            yield chunk({"content": progress.text})
    # A stream that just ends looks like success, so a break is sent as an error.
    try:
        turn = await live.result()
    except LyraError as error:
        yield event(openai_error(status_of(error), str(error)))
        return
    if turn.cut:
        yield event(openai_error(502, _cut(turn)))
        return
    yield chunk({}, (turn.finish or Finish()).reason)
    if usage:
        yield event(head | {"choices": [], "usage": _usage(turn)})
    yield "data: [DONE]\n\n"


def _cut(turn: TurnContext) -> str:
    return f"The reply was cut off: {turn.failure}."


def _usage(turn: TurnContext) -> dict[str, int]:
    usage = (turn.finish and turn.finish.usage) or Usage()
    return {
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.completion_tokens,
        "total_tokens": usage.prompt_tokens + usage.completion_tokens,
    }
