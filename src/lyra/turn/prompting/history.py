"""The talk so far, within a budget: the latest messages, and a summary of those before."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lyra.language.kinds.questions import asks_for_recap
from lyra.language.text.tokens import shorten
from lyra.llm.protocol import Limits, Message
from lyra.memory.journal import SPOKEN, Entry
from lyra.memory.summaries import Shown
from lyra.turn.context import TurnContext
from lyra.turn.opening import HISTORY
from lyra.turn.prompting.fitting import cost
from lyra.turn.prompts import render

BLOCK = 8  # history is dropped this many messages at a time
MOST_SUMMARY = 800  # tokens
LEAST_SUMMARY = 25
SUMMARY_WORDS = 55  # tokens for the words around it
Pair = tuple[Entry, list[Message]]


@dataclass(frozen=True)
class History:
    latest: Sequence[Pair]
    summary: Shown | None = None

    @property
    def messages(self) -> list[Message]:
        before = _told(self.summary) if self.summary else []
        return [*before, *(message for _, shown in self.latest for message in shown)]

    @property
    def tainted(self) -> bool:
        summarised = bool(self.summary and self.summary.tainted)
        return summarised or any(entry.local_only for entry, _ in self.latest)


def fit_history(turn: TurnContext, limits: Limits, tokens: int, longest: int) -> History:
    latest, overflows = _latest(turn, limits, tokens, longest)
    if not overflows or turn.earlier is None:
        return History(latest)
    asked = asks_for_recap(turn.message.content)
    share = min(tokens // 2, 2 * MOST_SUMMARY) if asked else min(tokens // 4, MOST_SUMMARY)
    if share < SUMMARY_WORDS + LEAST_SUMMARY:
        return History(latest)
    fewer, _ = _latest(turn, limits, tokens - share, longest)
    if latest and not fewer:  # the last message matters more
        return History(latest)
    start = (fewer[0][0] if fewer else turn.message).position
    summary = turn.earlier.to_show(start, share - SUMMARY_WORDS, asked=asked)
    if summary is None or (summary.local_only and not limits.local):
        return History(latest)
    return History(fewer, summary)


def _told(shown: Shown) -> list[Message]:
    """Each piece is one quoted line, so that it cannot pass for a new part of the prompt."""
    summary = shown.kept.summary
    lines = [f"Summary: {_quoted(summary.account)}"] if summary.account else []
    if summary.quotes:
        lines += [
            "Then the user said:" if lines else "The user said:",
            *map(_quoted, summary.quotes),
        ]
    notes = render("earlier", notes="\n".join(lines))
    return [Message("system", notes, local_only=shown.local_only)] if lines else []


def _quoted(text: str) -> str:
    return json.dumps(text.replace('"', "'"), ensure_ascii=False)


def _latest(
    turn: TurnContext, limits: Limits, tokens: int, longest: int
) -> tuple[list[Pair], bool]:
    """The latest messages that fit, each with what stands for it, and whether any did not."""
    spoken = [
        entry
        for entry in turn.history
        if entry.role in SPOKEN and entry.content.strip() and (limits.local or not entry.local_only)
    ]
    # Images and tool results are not stored, but a client sends them again.
    resent = list(turn.request.earlier or ())
    kept: list[Pair] = []
    for entry in reversed(spoken):
        role: Literal["user", "assistant"] = "user" if entry.role == "user" else "assistant"
        shown = [Message(role, shorten(entry.content, longest), local_only=entry.local_only)]
        if resent and resent[-1].content.strip() == entry.content.strip():
            said = resent.pop()
            full = [replace(shown[0], images=said.images), *said.tool_rounds]
            shown = full if cost(full) <= tokens * 3 // 4 else shown
        tokens -= cost(shown)
        if tokens < 0:
            break
        kept.append((entry, shown))
    kept.reverse()
    overflows = len(kept) < len(spoken) or len(turn.history) >= HISTORY
    if kept and overflows:
        start = -(-kept[0][0].position // BLOCK) * BLOCK
        from_block = [pair for pair in kept if pair[0].position >= start]
        kept = from_block if len(from_block) >= BLOCK // 2 else kept
    return kept, overflows
