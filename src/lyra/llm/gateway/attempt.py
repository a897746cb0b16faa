"""Asking one backend, and mending what can be mended before the next one is tried."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from lyra.llm.gateway.lane import Lane
from lyra.llm.protocol import (
    Backend,
    BackendError,
    ContextOverflow,
    Finish,
    Limits,
    Prompt,
    Refused,
    Retract,
    Text,
    ToolCall,
    Unsupported,
)

BRIEF_SECONDS = 5.0  # a longer Retry-After is a reason to move on
IMAGE_LEFT_OUT = "(An image was here, which you cannot see.)"
# Backends differ in what they can hold, so a prompt is built for the one that will get it.
Build = Callable[[Limits], Prompt]


@dataclass(frozen=True)
class Answering:
    """The first event: this backend has begun to answer the prompt that was built last."""

    backend: str
    local: bool
    setbacks: tuple[str, ...] = ()  # backends passed over, and what was left out


Said = Answering | Text | Retract | ToolCall | Finish


def admit(backend: Backend, *, local_only: bool) -> None:
    """The local-only rule. Every prompt and every text to embed passes here on its way out."""
    if local_only and not backend.local:
        raise Refused(f"this is local only, and {backend.name} is a cloud")


async def collected(lane: Lane, build: Build) -> str:
    text = ""
    async with aclosing(attempt(lane, build, ())) as events:
        async for event in events:
            if isinstance(event, Text | Retract):
                text = text + event.text if isinstance(event, Text) else ""
    return text


async def attempt(
    lane: Lane, build: Build, earlier: Sequence[BackendError]
) -> AsyncGenerator[Said, None]:
    """One backend's answer. Each kind of trouble that can be mended is mended once."""
    backend, setbacks = lane.backend, [str(failure) for failure in earlier]
    trimmed = waited = begun = no_old_images = False
    try:
        limits = await backend.limits()
        no_tools = f"{backend.name} is too small to be given tools" if limits.small else None
        while True:
            prompt = build(replace(limits, tools=not no_tools))
            if prompt.tools and no_tools:
                prompt = replace(prompt, tools=(), tool_choice=None)
                setbacks = list(dict.fromkeys([*setbacks, no_tools]))
            if no_old_images:
                prompt = _without_old_images(prompt)
            admit(backend, local_only=any(message.local_only for message in prompt.messages))
            try:
                async with aclosing(lane.stream(prompt, limits)) as events:
                    async for event in events:
                        if not begun:
                            _check_not_empty(backend, event)
                            begun = True
                            lane.answered()
                            yield Answering(backend.name, backend.local, tuple(setbacks))
                        yield event
                return
            except BackendError as error:
                wait = error.retry_after
                if begun:
                    raise
                if isinstance(error, ContextOverflow) and not trimmed:
                    limits, trimmed = _smaller(limits, error), True
                elif isinstance(error, Unsupported) and error.feature == "tools" and prompt.tools:
                    no_tools = str(error)
                elif isinstance(error, Refused) and _without_old_images(prompt) != prompt:
                    # A client sends an image again with every turn, so it would block them all.
                    no_old_images = True
                    setbacks.append(f"earlier images were left out for {backend.name}")
                elif wait is not None and wait <= BRIEF_SECONDS and not waited:
                    waited = True
                    await asyncio.sleep(wait)
                else:
                    raise
    except Refused:
        raise
    except BackendError as error:
        lane.failed(error)
        raise


def _without_old_images(prompt: Prompt) -> Prompt:
    """Those that came before the user's last message."""
    last = max((i for i, m in enumerate(prompt.messages) if m.role == "user"), default=0)
    earlier = [
        replace(m, content=f"{m.content}\n{IMAGE_LEFT_OUT}".strip(), images=()) if m.images else m
        for m in prompt.messages[:last]
    ]
    return replace(prompt, messages=(*earlier, *prompt.messages[last:]))


def _check_not_empty(backend: Backend, first: Said) -> None:
    # With `length` the caller's own max_tokens may be the cause, so the backend is not blamed.
    if isinstance(first, Finish):
        causes = {
            "length": "ran out of tokens before it had said anything",
            "content_filter": "declined to answer",
        }
        raise Refused(f"{backend.name} {causes.get(first.reason, 'sent an empty reply')}")


def _smaller(limits: Limits, overflow: ContextOverflow) -> Limits:
    """Well below what failed, since there is only one more try."""
    real = overflow.context or limits.context
    if overflow.prompt_tokens:  # the estimate was off by at least this ratio
        real = min(real, limits.context * real // overflow.prompt_tokens)
    return replace(limits, context=min(real, limits.context) // 2)
