"""A prompt for any role, within the context of whichever backend gets it.

What changes least comes first, so that a backend can reuse its cache: anchor, profile, the
summary of older talk, history, then one message with the clock and recall, then the user's
message.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from lyra.hearing import Musing
from lyra.language import locales
from lyra.language.kinds.questions import asks_about_own_life
from lyra.language.text.clean import defused
from lyra.language.text.tokens import count_tokens, shorten
from lyra.llm.protocol import Limits, Message, Prompt
from lyra.memory.facts import Fact
from lyra.memory.recall import Memory
from lyra.turn.context import Composed, TurnContext
from lyra.turn.prompting.fitting import FRAME, cost, finished, room_in, squeezed
from lyra.turn.prompting.history import fit_history
from lyra.turn.prompting.quotes import day, fact_line, quote
from lyra.turn.prompts import render

MOST_HISTORY = 16_000  # tokens; beyond this a turn costs more than it gains, and recall serves
MOST_PROFILE = 500  # tokens
LEAST_MUSED, MOST_MUSED = 30, 300  # tokens for the narrative, and as many for threads
NOTE_WORDS = 130  # tokens for the clock and the words around the quotes
_LOOKS_BACK = re.compile(r"\b(?:did|was|were|used? to|before|previous\w*|former\w*|old)\b", re.I)


@dataclass(frozen=True)
class Brief:
    """What sets one role's prompt apart."""

    opening: Callable[[int], str]  # given the tokens that it may take
    options: Prompt
    speaks: bool = False  # only the mouth gets the wording that tells a small model how to begin
    manner: str = ""  # for this reply
    material: str = ""  # what other parts have worked out
    private: bool = False  # the material is local only
    rounds: Sequence[Message] = ()  # its own tool calls, and their results


def assemble(turn: TurnContext, limits: Limits, brief: Brief) -> Composed:
    room = room_in(limits, brief.options) - 2 * FRAME - NOTE_WORDS
    system = brief.opening(room * 2 // 5)
    profile = _profile(turn, limits, min(room // 6, MOST_PROFILE))
    if profile:
        lines = "\n".join(map(fact_line, profile))
        system = f"{system}\n\n{render('profile', facts=lines)}".strip()
    private_profile = any(fact.local_only for fact in profile)
    story = _mused(turn, limits, "narrative", min(room // 8, MOST_MUSED))
    system = "\n\n".join(filter(None, (system, *story.values())))
    private_profile |= any(musing.local_only for musing in story)
    threads = _mused(turn, limits, "thread", min(room // 10, MOST_MUSED))
    private_thread = any(musing.local_only for musing in threads)
    news = _news(turn, limits, room // 5, speaks=brief.speaks)
    private_news = bool(news) and turn.noticed.local_only
    material = shorten(brief.material, room // 2)
    news = "\n".join(filter(None, (news, *threads.values(), material)))
    room -= count_tokens(system) + count_tokens(news) + count_tokens(brief.manner)
    for_recall = min(room // 4, 300 if limits.small else 1500)
    room -= for_recall
    # Even a huge paste leaves some room for the talk that led up to it.
    ending = squeezed([*_ending(turn), *brief.rounds], room * 4 // 5 if turn.history else room)
    # A fixed allowance for ordinary messages keeps the start of history from moving about.
    for_history = min(room - max(cost(ending), room // 8), MOST_HISTORY)
    history = fit_history(turn, limits, for_history, longest=room // 3)

    whole = {entry.id for entry, shown in history.latest if shown[0].content == entry.content}
    allowed = [m for m in turn.recalled or () if limits.local or not m.item.local_only]
    fresh = [memory for memory in allowed if memory.item.ref not in whole]
    if limits.small and not _LOOKS_BACK.search(turn.message.content):
        # A small model repeats an outdated quote however it is marked.
        fresh = [memory for memory in fresh if not memory.outdated] or fresh
    if any(memory.citation for memory in fresh):
        for_recall -= count_tokens(render("cite", small=limits.small))
    used = _within(turn, fresh, for_recall, most=3 if limits.small else 12)
    note = _note(
        turn,
        used,
        answered_here=len(fresh) < len(allowed) or (limits.trained and bool(material)),
        small=limits.small and brief.speaks,
        manner=brief.manner,
    )
    private_note = any(m.item.local_only for m in used) or private_news or private_thread

    messages = [
        *([Message("system", system, local_only=private_profile)] if system else []),
        *history.messages,
        Message("system", f"{note}\n{news}".strip(), local_only=private_note or brief.private),
        *ending,
    ]
    safe = [replace(m, content=defused(m.content)) for m in messages]
    # What a local-only chat recalls of itself is covered by the chat's own mark.
    borrowed = any(
        m.item.local_only and not (turn.local_only and m.item.session_id == turn.message.session_id)
        for m in used
    )
    borrowed |= private_news or private_thread
    borrowed |= private_profile or brief.private or any(m.local_only for m in brief.rounds)
    tainted = borrowed or turn.message.local_only or history.tainted
    prompt = finished(safe, brief.options, limits)
    return Composed(prompt, used, tainted, history.summary, [*story, *threads])


def _mused(turn: TurnContext, limits: Limits, kind: str, tokens: int) -> dict[Musing, str]:
    """A small model would take her thoughts for the user's words, so it is shown none."""
    shown: dict[Musing, str] = {}
    for musing in () if limits.small else turn.musings:
        if musing.kind == kind and (limits.local or not musing.local_only):
            name = f"{kind}_edited" if musing.edited else kind
            room = tokens - count_tokens(render(name, text=""))
            if room >= LEAST_MUSED:
                shown[musing] = render(name, text=shorten(" ".join(musing.text.split()), room))
                tokens -= count_tokens(shown[musing])
    return shown


def _profile(turn: TurnContext, limits: Limits, tokens: int) -> list[Fact]:
    kept = []
    for fact in turn.profile:
        price = count_tokens(fact_line(fact)) + 1
        if price <= tokens and (limits.local or not fact.local_only):
            kept.append(fact)
            tokens -= price
    return sorted(kept, key=lambda fact: fact.id)  # a fixed order spares the backend's cache


def _news(turn: TurnContext, limits: Limits, tokens: int, *, speaks: bool) -> str:
    if turn.noticed.local_only and not limits.local:
        return ""
    parts = []
    if notes := "\n".join(o.background for o in turn.noticed.outcomes if o.background):
        parts.append(render("background", notes=shorten(notes, tokens // 2)))
    if lines := "\n".join(f"- {' '.join(news.split())}" for news in turn.noticed.news):
        parts.append(render("receipts", small=limits.small, receipts=shorten(lines, tokens // 2)))
    elif speaks and turn.gate.urgent and turn.gate.families and not limits.trained:
        parts.append(render("not_done", small=limits.small))
    outcomes = [] if limits.small else turn.noticed.outcomes
    if refused := "\n".join(f"- {o.refused}" for o in outcomes if o.refused):
        parts.append(render("refused", reasons=shorten(refused, tokens // 4)))
    if speaks and any(outcome.asks for outcome in outcomes):
        parts.append(render("asking"))
    if speaks and parts and turn.noticed.language != "en":  # or it answers these English lines
        parts.append(render("their_language", language=locales.name(turn.noticed.language)))
    return "\n".join(parts)


def _ending(turn: TurnContext) -> list[Message]:
    """The user's message, and what the client has added since."""
    said = turn.request.message
    local_only = turn.local_only or turn.message.local_only
    message = Message(
        "user", said.shown or turn.message.content, said.images, local_only=local_only
    )
    ending = [message, *said.tool_rounds]
    if turn.request.unfinished:
        ending += [Message("assistant", turn.request.unfinished), Message("user", render("go_on"))]
    return ending


def _within(turn: TurnContext, memories: Sequence[Memory], tokens: int, most: int) -> list[Memory]:
    used: list[Memory] = []
    for memory in memories:
        price = count_tokens(quote(memory, turn.now)) + 1
        if price <= tokens and len(used) < most:
            used.append(memory)
            tokens -= price
    return used


def _note(
    turn: TurnContext, used: Sequence[Memory], answered_here: bool, small: bool, manner: str
) -> str:
    lines = [render("clock", now=f"{day(turn.now)}, {turn.now:%H:%M}"), *filter(None, [manner])]
    asked = asks_about_own_life(turn.message.content)
    if used:
        quotes = "\n".join(quote(memory, turn.now) for memory in used)
        # A small model is otherwise told that each quote is a fact that the user gave.
        documents = any(memory.item.kind == "document" for memory in used)
        lines.append(render("sources" if documents else "memories", small=small, quotes=quotes))
        if any(memory.citation for memory in used):
            lines.append(render("cite", small=small))
        if asked and not (small and documents):
            lines.append(render("memories_asked", small=small))
    elif asked and turn.recalled is None and turn.services.settings.memory_enabled:
        lines.append(render("memory_down"))
    elif asked and not answered_here:
        lines.append(render("nothing", small=small))
    return "\n".join(lines)
