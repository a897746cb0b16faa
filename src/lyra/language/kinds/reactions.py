"""Whether a message opens with a verdict on the reply before it. English only."""

import re
from typing import Literal

Reaction = Literal["up", "down", "wrong", "too_long", "too_short", "too_slow"]
READ = 300  # characters

_VERY = r"(?:(?:way|far|much|a bit|a little|still|just|really|very|so|totally|completely) ){0,2}"
_REPLY = r"(?:(?:your|that|this) (?:answer|reply|response)|your (?:answers|replies|responses))"
_IS = rf"(?:that's|thats|that (?:is|was)|{_REPLY} (?:is|was|are|were)) {_VERY}"
_YOU = rf"(?:you're|youre|you are) {_VERY}"
_CAN = r"(?:(?:can|could) you )?"
_LONG = r"too (?:long|wordy|verbose|long winded|detailed)"
_SHORT = r"too (?:short|brief|terse|vague)"
_WRONG = r"(?:wrong|incorrect|not (?:true|correct))"
_USELESS = r"(?:unhelpful|not (?:very )?helpful)"
# These are about her reply, whatever follows them.
_PLAIN: dict[Reaction, str] = {
    "too_long": rf"{_REPLY} (?:is|was|are|were) {_VERY}{_LONG}|tl ?dr|too long didn'?t read"
    rf"|{_IS}too (?:wordy|verbose)|you talk too much|get to the point|less detail"
    rf"|{_CAN}be (?:more )?(?:brief|briefer|concise)|shorter (?:answers|replies)",
    "too_short": rf"{_REPLY} (?:is|was|are|were) {_VERY}{_SHORT}|{_IS}too (?:brief|terse|vague)"
    rf"|{_CAN}(?:(?:give me|go into|i need|i want) )?more details?|{_CAN}elaborate"
    r"|longer (?:answers|replies)",
    "wrong": rf"(?:{_IS}|{_YOU}){_WRONG}|you got (?:that|it) wrong|wrong answer|you made that up"
    r"|that's not what i (?:said|asked|meant)|i never said that",
    "too_slow": rf"{_YOU}(?:too slow|overthinking(?: it| this)?)|you took {_VERY}too long"
    r"|(?:answer|reply) faster",
    "up": rf"(?:good|great|perfect) (?:answer|reply)|{_IS}helpful|that (?:really )?help(?:s|ed)",
    "down": rf"(?:bad|terrible|useless) (?:answer|reply)|{_IS}{_USELESS}"
    r"|that (?:didn't|doesn't) help",
}
# These may be about anything, so they count only as the whole message.
_BARE: dict[Reaction, str] = {
    "too_long": rf"(?:{_IS}|{_VERY}){_LONG}|shorter|keep it short(?:er)?|too much (?:text|detail)",
    "too_short": rf"(?:{_IS}|{_VERY}){_SHORT}",
    "wrong": rf"{_VERY}{_WRONG}|{_IS}not right",
    "too_slow": rf"{_VERY}too slow",
    "up": r"perfect|spot on|exactly what i needed|👍",
    "down": rf"{_USELESS}|👎",
}
_FILLER = re.compile(r"\b(?:please|pls|lyra|no|nope|ugh|hmm|ok|okay|sorry|thanks|thank you|um)\b")
_CLAUSE = re.compile(r"([^.,!?:\n—]+)(\??)")
_OPEN_QUESTION = re.compile(r"\b(?:how|what|why|was|were)\b[^.!?]{0,400}\?\W*$")


def reaction(text: str, reply: str) -> Reaction | None:
    """`reply` is what she said last: "too long" may be the answer to "How was the film?"."""
    said = text[:READ].lower().replace("’", "'").replace(";", " ").replace("-", " ")
    clauses = [
        (words, bool(mark))
        for clause, mark in _CLAUSE.findall(said)
        if (words := " ".join(_FILLER.sub(" ", clause).split()))
    ]
    if not clauses or (clauses[0][0] in ("tl dr", "tldr") and clauses[1:]):
        return None  # that heads a summary of their own
    (first, asks), *rest = clauses
    if plain := _matching(_PLAIN, first):
        return plain if not asks or plain in ("too_long", "too_short") else None
    if asks or _OPEN_QUESTION.search(reply[-READ:].lower()):
        return None
    alone = all(w == "didn't read" or _matching(_PLAIN, w) or _matching(_BARE, w) for w, _ in rest)
    return _matching(_BARE, first) if alone else None


def _matching(patterns: dict[Reaction, str], clause: str) -> Reaction | None:
    return next((kind for kind, said in patterns.items() if re.fullmatch(said, clause)), None)
