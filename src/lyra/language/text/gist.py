"""Summarising without a model, by choosing sentences. Nothing is reworded."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from lyra.language.kinds.traits import Trait, traits
from lyra.language.text.clean import one_line
from lyra.language.text.terms import terms
from lyra.language.text.tokens import count_tokens

READ_CHARS = 3000  # of a message
SENTENCE_CHARS = 240
PER_MESSAGE = 12  # sentences
MOST_WEIGHED = 1000  # sentences; the latest
PER_SENTENCE = 4  # tokens for the marks around it
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
# Not after an initial or a title, nor before a small letter.
_END = re.compile(
    r"(?<=[.!?…।؟])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.) (?![a-z])|(?<=[。！？])"
)
_WORTH = {
    Trait.FIRST_PERSON: 0.6,
    Trait.STANCE: 0.5,
    Trait.EVENT: 0.3,
    Trait.NAME: 0.5,
    Trait.NUMBER: 0.4,
    Trait.TIME: 0.3,
    Trait.CHANGE: 0.3,
    Trait.SECOND_PERSON: -0.4,
    Trait.ONLY_ASKS: -0.3,
}


def sentences(text: str) -> list[str]:
    """The first sentences of a message, each on one line and bounded. Code is left out."""
    lines = _CODE.sub("\n", text[:READ_CHARS]).splitlines()
    found = [part for line in lines for part in _split(line) if any(map(str.isalnum, part))]
    return [one_line(sentence, SENTENCE_CHARS) for sentence in found[:PER_MESSAGE]]


def salient(said: Sequence[str], tokens: int, most: int = 60) -> list[str]:
    """The sentences that tell most and repeat each other least, in their order."""
    said = list(dict.fromkeys(reversed(said)))[:MOST_WEIGHED][::-1]
    words = [set(terms(sentence)) for sentence in said]
    spread = Counter(term for own in words for term in own)
    rarity = {term: math.log(1 + len(said) / count) for term, count in spread.items()}
    worth = [_worth(s) * (1 + 0.2 * n / len(said)) for n, s in enumerate(said)]
    prices = [count_tokens(sentence) + PER_SENTENCE for sentence in said]
    news = [sum(rarity[term] for term in sorted(own)) for own in words]
    # Left with under a third of what it had to tell, a sentence is a repeat.
    floor = [total / 3 for total in news]
    left = list(range(len(said)))
    chosen: list[int] = []
    while len(chosen) < most:
        # "Thanks!" is worth a place only where nothing else was said.
        least = 2 if chosen else 0
        left = [n for n in left if prices[n] <= tokens and len(words[n]) >= least]
        if not left:
            break
        best = max(left, key=lambda n: worth[n] * news[n] / math.sqrt(prices[n]))
        chosen.append(best)
        tokens -= prices[best]
        told = {term: rarity.pop(term) for term in words[best] & rarity.keys()}
        for n in left:
            news[n] -= sum(told[term] for term in sorted(words[n] & told.keys()))
        left = [n for n in left if n != best and news[n] > floor[n]]
    return [said[n] for n in sorted(chosen)]


def opening(text: str, tokens: int) -> str:
    """As much of the text's start as fits, on one line, ending with a sentence if it can."""
    parts, kept = _split(text[: max(tokens, 0) * 8 + 8]), ""
    for part in parts:
        if count_tokens(longer := f"{kept} {part}".strip()) > tokens:
            break
        kept = longer
    if kept or not parts:
        return kept
    cuts = (one_line(parts[0], size) for size in range(len(parts[0]), 10, -10))
    return next((cut for cut in cuts if count_tokens(cut) <= tokens), "")


def _split(text: str) -> list[str]:
    return [part.strip() for part in _END.split(" ".join(text.split())) if part.strip()]


def _worth(sentence: str) -> float:
    found = traits(sentence)
    return 1 + sum(weight for trait, weight in _WORTH.items() if trait in found)
