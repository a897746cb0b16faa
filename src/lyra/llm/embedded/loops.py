"""Ends a reply that repeats itself. Unlike a sampling penalty, this changes no word of it."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing

from lyra.llm.protocol import Event, Finish, Prompt, Text

COPIES = 3
SHORTEST, LONGEST = 50, 600  # characters in one copy; a shorter loop is found as a multiple
_PAUSE = re.compile(r"[\n。]|(?<!\d)[.!?](?!\w)")


async def until_loop(
    events: AsyncGenerator[Event, None], prompt: Prompt
) -> AsyncGenerator[Event, None]:
    """JSON is left alone, since a part of it is of no use."""
    said, given = "", "\n".join(message.content for message in prompt.messages)
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Text) and prompt.schema is None:
                in_word = said[-1:].isalnum() and event.text[:1].isalnum()
                if not in_word and _ends_in_loop(said, given):
                    yield Finish("length")
                    return
                said += event.text
            yield event


def _ends_in_loop(said: str, given: str) -> bool:
    """At the end of a sentence, if the loop has any. What the prompt repeats too is a copy."""
    for size in range(SHORTEST, min(LONGEST, len(said) // COPIES) + 1):
        part = said[-size:]
        if said.endswith(part * COPIES) and part * COPIES not in given:
            return not _PAUSE.search(part) or bool(_PAUSE.match(part, size - 1))
    return False
