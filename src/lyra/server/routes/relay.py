"""OpenAI's Chat Completions, so that any chat client can sit in front of Lyra."""

from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from starlette.datastructures import Headers

from lyra.app import App
from lyra.errors import LyraError
from lyra.llm.protocol import Finish, Text, ToolCall, Usage
from lyra.server.access import Lyra, Who
from lyra.server.completion import Completion
from lyra.server.conversation import is_aside, is_background_job, turn_request
from lyra.server.failures import error_response, openai_error, status_of
from lyra.server.live import PING, EventStream, Live, event
from lyra.settings import Role
from lyra.store import new_id
from lyra.store.accounts import Account
from lyra.turn.answer import Answer
from lyra.turn.context import Emit, Thinking
from lyra.turn.thought import Path

router = APIRouter(prefix="/v1", tags=["OpenAI"])
PLAIN = "lyra-plain"
PATHS: dict[str, Path] = {"lyra-fast": "fast", "lyra-deep": "deep"}
MODELS = ("lyra", *PATHS, PLAIN)
CHAT_ID_HEADERS = (
    "x-session-id",
    "x-openwebui-chat-id",
    "x-chat-id",
    "x-conversation-id",
    "x-librechat-conversation-id",
)
# What clients send for a chat that has no id yet. All such chats would become one.
_NO_ID = ("local", "new", "none", "null", "undefined", "00000000-0000-0000-0000-000000000000")


@router.get("/models")
def models() -> dict[str, Any]:
    data = [{"id": name, "object": "model", "created": 0, "owned_by": "lyra"} for name in MODELS]
    return {"object": "list", "data": data}


@router.post("/chat/completions")
async def chat_completions(body: Completion, http: Request, lyra: Lyra, account: Who) -> Any:
    """One turn. `session_id` continues a session; the response names the one it was stored in."""
    head: dict[str, Any] = {
        "id": f"chatcmpl-{new_id()}",
        "created": int(lyra.clock().timestamp()),
        "model": body.model if body.model in MODELS else MODELS[0],
    }
    session_id = body.session_id or _header(http.headers, *CHAT_ID_HEADERS)
    job = _header(http.headers, "x-openwebui-task") or is_background_job(body.messages)
    if job or body.model == PLAIN or is_aside(body.messages):
        messages = tuple(replace(m.message(), local_only=body.local_only) for m in body.messages)
        prompt = replace(body.options(), messages=messages)
        role = Role.TITLES if job else Role.RELAY
        live = Live(http, partial(lyra.plain.run, account, role, prompt, session_id))
    else:
        live = Live(http, partial(_turn, lyra, account, body, http.headers, session_id))
        started = await live.started()
        ids = {"session_id": started.session_id, "turn_id": started.turn_id}
        head |= {"id": f"chatcmpl-{started.turn_id}", **ids}

    if body.stream:
        usage = bool(body.stream_options and body.stream_options.include_usage)
        return EventStream(live, _chunks(live, head, usage))
    answer = await live.result()
    if answer.cut:
        return error_response("/v1/", 502, _cut(answer), {"x-should-retry": "false"})
    message: dict[str, Any] = {"role": "assistant", "content": answer.shown or None}
    if answer.tool_calls:
        message["tool_calls"] = [_call(call) for call in answer.tool_calls]
    choice = {"index": 0, "message": message, "finish_reason": (answer.finish or Finish()).reason}
    return head | {"object": "chat.completion", "choices": [choice], "usage": _usage(answer)}


async def _turn(
    lyra: App,
    account: Account,
    body: Completion,
    headers: Headers,
    session_id: str | None,
    emit: Emit,
) -> Answer:
    request = replace(
        turn_request(body.messages, session_id),
        tz=body.tz,
        mode=body.mode,
        path=PATHS.get(body.model or ""),
        local_only=body.local_only,
        off_the_record=body.off_the_record,
        options=body.options(),
        sends_all=bool(session_id and not body.session_id),
        retry=headers.get("x-stainless-retry-count", "0") != "0",
    )
    return (await lyra.turns.run(account, request, emit)).answer


def _header(headers: Headers, *names: str) -> str | None:
    values = (headers.get(name, "").strip() for name in names)
    # "{{…}}" is a placeholder that an older client did not fill in.
    return next((v for v in values if v and v.lower() not in _NO_ID and "{{" not in v), None)


async def _chunks(live: Live[Answer], head: dict[str, Any], usage: bool) -> AsyncIterator[str]:
    head = head | {"object": "chat.completion.chunk"}

    def chunk(delta: dict[str, Any], reason: str | None = None) -> str:
        return event(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})

    yield chunk({"role": "assistant", "content": ""})
    async for progress in live.progress():
        if progress is None:
            yield PING
        elif isinstance(progress, Thinking):
            yield chunk({"reasoning_content": f"{progress.doing}…\n"})
        elif isinstance(progress, Text):
            yield chunk({"content": progress.text})
    # A stream that just ends looks like success, so a break is sent as an error.
    try:
        answer = await live.result()
    except LyraError as error:
        yield event(openai_error(status_of(error), str(error)))
        return
    if answer.cut:
        yield event(openai_error(502, _cut(answer)))
        return
    for index, call in enumerate(answer.tool_calls):  # Home Assistant reads one a chunk
        yield chunk({"tool_calls": [{"index": index, **_call(call)}]})
    yield chunk({}, (answer.finish or Finish()).reason)
    if usage:
        yield event(head | {"choices": [], "usage": _usage(answer)})
    yield "data: [DONE]\n\n"


def _call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


def _cut(answer: Answer) -> str:
    return f"The reply was cut off: {(answer.failure or 'it was stopped').rstrip('.')}."


def _usage(answer: Answer) -> dict[str, Any]:
    usage = (answer.finish and answer.finish.usage) or Usage()
    return {
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.completion_tokens,
        "total_tokens": usage.prompt_tokens + usage.completion_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
    }
