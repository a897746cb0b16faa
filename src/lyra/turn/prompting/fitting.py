"""Making messages fit a backend's context."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from lyra.language.text.tokens import count_tokens, shorten
from lyra.llm.protocol import Limits, Message, Prompt

FRAME = 8  # tokens that a chat template puts around each message
IMAGE = 800  # tokens, roughly; it varies with the model and the size


def cost(messages: Iterable[Message]) -> int:
    return sum(
        FRAME
        + count_tokens(m.content)
        + IMAGE * len(m.images)
        + sum(FRAME + count_tokens(call.name + call.arguments) for call in m.tool_calls)
        for m in messages
    )


def room_in(limits: Limits, options: Prompt) -> int:
    """Tokens for messages, once the reply and the tools have their share."""
    wanted = options.sampling.max_tokens
    reply = min(wanted, limits.context // 2) if wanted else min(limits.context // 4, 4096)
    # The estimate for JSON is far too high, and tools cannot be trimmed, so they get at most half.
    room = limits.context - reply
    return room - min(_tools_cost(limits, options), room // 2)


def squeezed(messages: Sequence[Message], tokens: int) -> list[Message]:
    """All of the messages, with the longest shortened until they fit."""
    spare = tokens - cost(replace(message, content="") for message in messages)
    result = list(messages)
    by_length = sorted(range(len(result)), key=lambda i: len(result[i].content))
    for done, index in enumerate(by_length):
        text = shorten(result[index].content, max(spare // (len(result) - done), 40))
        result[index] = replace(result[index], content=text)
        spare -= count_tokens(text)
    return result


def finished(messages: Sequence[Message], options: Prompt, limits: Limits) -> Prompt:
    """The prompt, with a reply length that the rest of the context can hold."""
    # A small model that is given no bound rambles until the context is full.
    bound = options.sampling.max_tokens or (400 if limits.small else None)
    left = max(limits.context - cost(messages) - _tools_cost(limits, options), limits.context // 8)
    sampling = replace(options.sampling, max_tokens=bound and min(bound, left))
    return replace(options, messages=tuple(messages), sampling=sampling)


def fit_plain(prompt: Prompt, limits: Limits) -> Prompt:
    """A client's own prompt. If it is too long, its oldest exchanges go first."""
    room = room_in(limits, prompt)
    last = max((i for i, m in enumerate(prompt.messages) if m.role == "user"), default=0)
    excess, kept, dropping = cost(prompt.messages) - room, [], False
    for index, message in enumerate(prompt.messages):
        if message.role == "user" or index == 0:  # whole exchanges, so no tool result is orphaned
            dropping = excess > 0 and index < last
        if dropping and message.role != "system":
            excess -= cost([message])
        else:
            kept.append(message)
    return finished(squeezed(kept, room) if excess > 0 else kept, prompt, limits)


def _tools_cost(limits: Limits, options: Prompt) -> int:
    if limits.small or not options.tools:
        return 0
    return count_tokens(json.dumps([asdict(tool) for tool in options.tools], ensure_ascii=False))
