"""Compose: the mouth's prompt, within the context of whichever backend gets it.

What changes least comes first, so that a backend can reuse its cache: anchor, history, then one
message with the clock and recall, then the user's message.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lyra.identity import anchor
from lyra.language.questions import asks_about_own_life
from lyra.language.tokens import count_tokens, shorten
from lyra.llm.protocol import Limits, Message, Prompt
from lyra.memory.journal import SPOKEN, Entry
from lyra.memory.recall import Memory
from lyra.turn.context import Composed, TurnContext
from lyra.turn.prompts import render
from lyra.turn.quotes import day, quote

FRAME = 8  # tokens that a chat template puts around each message
BLOCK = 8  # history is dropped this many messages at a time
MOST_HISTORY = 16_000  # tokens; beyond this a turn costs more than it gains, and recall serves
NOTE_WORDS = 130  # tokens for the clock and the words around the quotes
# Servers read these as the end of one speaker's turn, so quoted text could forge the next.
_TURN_MARKS = re.compile(r"<(?=\|\w{1,30}\|>|(?:start|end)_of_turn>)|\[(?=/?INST\])")


async def compose(turn: TurnContext) -> None:
    turn.compose_for = partial(_fit, turn)


def _fit(turn: TurnContext, limits: Limits) -> Composed:
    wanted = turn.request.sampling.max_tokens
    reserved = min(wanted, limits.context // 2) if wanted else min(limits.context // 4, 4096)
    room = limits.context - reserved - 3 * FRAME - NOTE_WORDS

    system = _system(turn, limits, room * 2 // 5)
    room -= count_tokens(system)
    for_recall = min(room // 4, 300 if limits.small else 1500)
    room -= for_recall
    # Even a huge paste leaves some room for the talk that led up to it.
    message = shorten(turn.message.content, room * 4 // 5 if turn.history else room)
    # A fixed allowance for ordinary messages keeps the start of history from moving about.
    for_history = room - max(count_tokens(message), room // 8)
    history = _history(turn.history, min(for_history, MOST_HISTORY), longest=room // 3)

    shown = {entry.id for entry, text in history if text == entry.content}
    fresh = [memory for memory in turn.recalled or () if memory.item.ref not in shown]
    used = _within(turn, fresh, for_recall, most=3 if limits.small else 12)
    answered_here = len(fresh) < len(turn.recalled or ())

    messages = [
        Message("system", system),
        *(Message("user" if e.role == "user" else "assistant", text) for e, text in history),
        Message("system", _note(turn, used, answered_here, limits.small)),
        Message("user", message),
    ]
    safe = tuple(replace(m, content=_TURN_MARKS.sub(r"\g<0> ", m.content)) for m in messages)
    spent = sum(count_tokens(m.content) + FRAME for m in safe)
    # A small model that is given no bound rambles until the context is full.
    bound = wanted or (min(reserved, 400) if limits.small else None)
    sampling = replace(
        turn.request.sampling, max_tokens=bound and max(1, min(bound, limits.context - spent))
    )
    return Composed(Prompt(tuple(m for m in safe if m.content), sampling), used)


def _system(turn: TurnContext, limits: Limits, tokens: int) -> str:
    persona = ""
    if turn.services.settings.persona_enabled:
        persona = anchor(small=limits.small or count_tokens(anchor(small=False)) > tokens // 2)
    instructions = shorten(turn.request.instructions, tokens - count_tokens(persona) - 2)
    return f"{persona}\n\n{instructions}".strip()


def _history(entries: Sequence[Entry], tokens: int, longest: int) -> list[tuple[Entry, str]]:
    """The latest messages that fit, each with the text to show for it."""
    spoken = [entry for entry in entries if entry.role in SPOKEN and entry.content.strip()]
    kept: list[tuple[Entry, str]] = []
    for entry in reversed(spoken):
        text = shorten(entry.content, longest)
        tokens -= count_tokens(text) + FRAME
        if tokens < 0:
            break
        kept.append((entry, text))
    kept.reverse()
    if kept and (len(kept) < len(spoken) or entries[0].position > 0):
        start = -(-kept[0][0].position // BLOCK) * BLOCK
        from_block = [pair for pair in kept if pair[0].position >= start]
        kept = from_block if len(from_block) >= BLOCK // 2 else kept
    return kept


def _within(turn: TurnContext, memories: Sequence[Memory], tokens: int, most: int) -> list[Memory]:
    used: list[Memory] = []
    for memory in memories:
        cost = count_tokens(quote(memory, turn.now)) + 1
        if cost <= tokens and len(used) < most:
            used.append(memory)
            tokens -= cost
    return used


def _note(turn: TurnContext, used: Sequence[Memory], answered_here: bool, small: bool) -> str:
    lines = [render("clock", now=f"{day(turn.now)}, {turn.now:%H:%M}")]
    asked = asks_about_own_life(turn.message.content)
    if used:
        quotes = "\n".join(quote(memory, turn.now) for memory in used)
        lines.append(render("memories", small=small, quotes=quotes))
        if asked:
            lines.append(render("memories_asked", small=small))
    elif asked and turn.recalled is None and turn.services.settings.memory_enabled:
        lines.append(render("memory_down"))
    elif asked and not answered_here:
        lines.append(render("nothing", small=small))
    return "\n".join(lines)
