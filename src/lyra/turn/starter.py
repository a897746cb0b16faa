"""What code says in place of a small model, which invents things."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lyra.language.cues import cue, plain
from lyra.language.kinds import questions
from lyra.language.text import verbatim
from lyra.language.text.clean import one_line
from lyra.language.text.terms import STOP_WORDS, fold, terms
from lyra.llm.protocol import Limits, Prompt
from lyra.memory.recall import Memory
from lyra.turn.context import TurnContext
from lyra.turn.prompting.quotes import fact_line, quote
from lyra.turn.prompts import render

MOST_QUOTED = 3
MOST_FACTS = 10
_ABOUT_ME = cue(r"(?:know|remember) about me|who am i")
_WORD = re.compile(r"[^\W\d_]+")
_OPENS_SENTENCE = re.compile(r"(?:(?:\A|[.!?:…\n])[\W\d_]{0,20}|[\U0001f300-\U0001faff] ?)\Z")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|St)\. \Z")
# Any word has a capital at the start of a sentence, so there only what follows marks a name.
_AFTER_NAME = re.compile(
    r"(?:'s| (?:is|was) your| said| says| told| asked| called| lives| likes| loves| wants)\b"
)
_NOT_NAMES = STOP_WORDS | {"ok", "ai", "tv", "lyra", "today", "let", "life", "everyone", "someone"}


@dataclass(frozen=True)
class Reply:
    text: str
    used: Sequence[Memory] = ()
    local_only: bool = False


def is_guarded(turn: TurnContext, limits: Limits) -> bool:
    """A trained voice is the user's own choice of mouth, and JSON is for a program."""
    return limits.small and not limits.trained and turn.request.options.schema is None


def from_memory(turn: TurnContext, limits: Limits) -> Reply | None:
    """The answer to a question about the user's own life. None for any other message."""
    if not _is_for_memory(turn):
        return None
    if _ABOUT_ME.search(turn.message.content):
        facts = [fact for fact in turn.profile if limits.local or not fact.local_only][:MOST_FACTS]
        if facts:
            text = render("starter_quotes", quotes="\n".join(map(fact_line, facts)))
            return Reply(text, local_only=any(fact.local_only for fact in facts))
    return _quoted(turn, limits) or _said_here(turn, limits) or Reply(render("starter_nothing"))


def invented(reply: str, prompt: Prompt) -> str | None:
    """Which kind of thing the reply has that the prompt has not."""
    given = "\n".join(message.content for message in prompt.messages)
    # The prompt's code and list marks count as numbers that it gave.
    runs = " ".join(f"n {digits}" for digits in re.findall(r"\d+(?:\.\d+)?", given))
    if verbatim.numbers(reply) - verbatim.numbers(given) - verbatim.numbers(runs):
        return "a number"
    if verbatim.links(reply) - verbatim.links(given):
        return "a link"
    if _names(reply) - set(_WORD.findall(fold(given))) - _NOT_NAMES:
        return "a name"
    return None


def replacement(turn: TurnContext, limits: Limits) -> Reply:
    """For a reply that had something invented."""
    said = turn.message.content
    wants_answer = questions.asks(said) or questions.wants_advice(said)
    if turn.noticed.news or _is_hurting(turn) or not wants_answer:
        return Reply(render("starter_heard"))
    unsure = render("starter_unsure")
    if quoted := _quoted(turn, limits):
        return Reply(f"{unsure} {quoted.text}", quoted.used, quoted.local_only)
    return Reply(unsure)


def _is_for_memory(turn: TurnContext) -> bool:
    said, request = turn.message.content, turn.request
    # Then the answer may be in the prompt and not in memory.
    has_material = (
        turn.draft
        or turn.noticed.news
        or any(outcome.background for outcome in turn.noticed.outcomes)
        or request.message.shown
        or request.message.images
        or request.message.tool_rounds
        or request.unfinished
    )
    return (
        turn.recalled is not None
        and questions.asks_about_own_life(said)
        and not (has_material or _is_hurting(turn) or questions.asks_for_recap(said))
    )


def _is_hurting(turn: TurnContext) -> bool:
    return bool(turn.moment.distress) or turn.moment.kind == "emotional"


def _quoted(turn: TurnContext, limits: Limits) -> Reply | None:
    said = turn.message.content
    found = [
        memory
        for memory in turn.recalled or ()
        if (limits.local or not memory.item.local_only)
        # Her own words may be a small model's, or these quotes again.
        and (memory.item.role != "assistant" or questions.asks_for_her_words(said))
        and not (memory.item.role == "user" and _only_asks(memory.item.text))
    ]
    if not questions.about_the_past(said):
        found = [memory for memory in found if not memory.outdated] or found
    if not (used := found[:MOST_QUOTED]):
        return None
    quotes = "\n".join(quote(memory, turn.now, user="you", lyra="I") for memory in used)
    private = any(memory.item.local_only for memory in used)
    return Reply(render("starter_quotes", quotes=quotes), used, private)


def _said_here(turn: TurnContext, limits: Limits) -> Reply | None:
    """Recall may lack what was said a moment ago, or in a chat that is off the record."""
    asked = set(terms(turn.message.content))
    for entry in reversed(turn.history):
        shared = asked.intersection(terms(entry.content))
        told = entry.role == "user" and not _only_asks(entry.content)
        if told and len(shared) * 2 >= len(asked) > 0 and (limits.local or not entry.local_only):
            text = render("starter_here", said=one_line(entry.content, 300))
            return Reply(text, local_only=entry.local_only)
    return None


def _only_asks(text: str) -> bool:
    sentences = re.split(r"(?<=[.!?])\s+", text.strip())
    return all(map(questions.asks_about_own_life, sentences))


def _names(reply: str) -> set[str]:
    text = plain(verbatim.with_stand_ins(reply)).replace("[[CODE", "[[")
    names = set()
    for word in _WORD.finditer(text):
        if len(word[0]) > 1 and word[0][0].isupper():
            before = text[max(0, word.start() - 20) : word.start()].replace("*", "")
            opens = _OPENS_SENTENCE.search(before) and not _TITLE.search(before)
            if not opens or _AFTER_NAME.match(text, word.end()):
                names.add(fold(word[0]))
    return names
