"""From a message to its claims."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np
from numpy.typing import NDArray

from lyra.language.claims import changes, durability, occasions, topics
from lyra.language.claims.links import links
from lyra.language.claims.remarks import Remark, remarks
from lyra.language.claims.roles import ROLE
from lyra.language.claims.settling import gist, pack
from lyra.language.claims.shapes import Claim, Embed, Stance
from lyra.language.cues import MY, I, cue, plain
from lyra.language.frames import sincere
from lyra.language.periods import periods
from lyra.language.text.terms import terms

LONGEST_MESSAGE = 6_000  # characters read; longer ones are mostly pasted
LONGEST_REMARK = 400
MOST_REMARKS = 24
BRIEF = 160
UNLIKELY = -2.0  # the logarithm of the odds that a remark lasts
_ROLE = cue(rf"{ROLE}(?:'?s)?")
_TO_KEEP = re.compile(r"\W*(?:please |pls )?(?:remember|keep in mind)(?: that|:|,| my| i\b)", re.I)
_PERSONAL = cue(rf"{I}|{MY}|me|mine")
_LEANS = re.compile(r"(?:it'?s?|s?he'?s?|they|this one'?s?|that'?s|mine)\b", re.I)
_NAMES_IT = re.compile(
    r"(?:it|s?he|they|this one|(?:his|her|its) name)(?:'?s| is| are) (?:called|named|(?-i:[A-Z]))",
    re.I,
)
_A_FRAGMENT = re.compile(r"(?:in|at|by|for|to|from|without|when)(?: \S+){1,4}", re.I)
_VAGUE = cue(r"old|previous|other|last|it|that|the \w+")
_AHEAD = re.compile(r"(?:'ll| will)\b|(?:'s|'m|'re| is| am| are) \w+ing\b", re.I)
_AGED = cue(r"yesterday|today|last (?:week|month|year|night)|(?:\w+ ){1,3}ago")


def claims(text: str, today: date, embed: Embed | None) -> list[Claim]:
    meant = sincere(text[:LONGEST_MESSAGE])
    said = [r for r in remarks(meant) if len(r.words) <= LONGEST_REMARK][:MOST_REMARKS]
    over = [remark for remark in said if remark.over]
    stance = changes.stance(meant)
    if over and stance in ("tells", "updates"):
        stance = "changes"
    told = [remark for remark in said if not remark.over]
    kept = [remark for remark in told if _lasts(remark, meant, embed)]
    if told and _TO_KEEP.match(meant) and "?" not in meant:
        kept = told
    slight = False
    if stance == "corrects" or (stance in ("updates", "changes") and len(said) < 5):
        # The new value tends to come last, after the apology or the story.
        valued = [remark for remark in told if gist(remark.words)]
        if valued and stance == "corrects":
            kept = [r for r in kept if not _apology(r) or r is valued[-1]]
            if valued[-1] not in kept and all(r.end < valued[-1].start for r in kept):
                kept = [r for r in kept if _odds(r, embed) > 2]
        if valued and not kept and len(meant) <= BRIEF:
            kept, slight = valued[-1:], True

    found: list[Claim] = []
    for remark in kept:
        before = [other for other in said if other.end <= remark.start and other not in kept]
        whole = _with_sequel(_with_antecedent(remark, before), [r for r in told if r not in kept])
        claim = _claim(text, whole, stance, today, embed)
        if stance in ("updates", "changes", "corrects") and remark is kept[-1]:
            claim = _in_context(claim, [other for other in said if other not in kept], embed)
        found.append(replace(claim, slight=slight))
    for remark in over:
        ending = _claim(text, remark, stance, today, embed)
        found.append(replace(ending, ends=True, links=(), critical=False))
    return list({(claim.text.casefold(), claim.ends): claim for claim in found}.values())


def claim_of(text: str, quote: str, today: date, embed: Embed | None) -> Claim:
    """For a text that is known to be a fact."""
    words = plain(text).strip().rstrip(".")
    subject, slot = topics.about(words)
    stated = links(words, subject)
    keys = [*terms(words)[:40], *(f"topic:{topic}" for topic in sorted(topics.topics(words)))]
    return Claim(
        text,
        quote,
        subject,
        critical=topics.critical(words),
        since=_since(plain(quote), today),
        links=stated,
        keys=tuple(dict.fromkeys([*keys, *([f"slot:{slot}"] if slot else [])])),
        slot=slot,
        stance=changes.stance(plain(quote)),
        sense=pack(embed([words])[0]) if embed else "",
    )


def may_hold_facts(text: str) -> bool:
    """Whether a model should look. It errs towards yes, since code knows only English."""
    said = remarks(sincere(text[:LONGEST_MESSAGE]))
    return any(len(r.words.split()) > 2 or not r.words.isascii() for r in said) or any(
        _PERSONAL.search(r.words) for r in said
    )


def may_last(text: str, embed: Embed | None) -> bool:
    """Whether what a model takes for a fact is not plainly a mood, an errand or a one-off event."""
    said = remarks(text)
    if said and all(occasions.passes(r.head, r.words) and not _tells_more(r.words) for r in said):
        return False
    return max((_odds(remark, embed) for remark in said), default=0.0) > UNLIKELY


def in_earnest(text: str, quote: str) -> bool:
    """Whether the quote lies in something that the speaker tells as true."""
    start = text.find(quote)
    told = remarks(sincere(text))
    shared = sum(max(0, min(r.end, start + len(quote)) - max(r.start, start)) for r in told)
    return start >= 0 and shared * 2 >= len(quote)


def _apology(remark: Remark) -> bool:
    """As in "I had the name wrong", which gives no value."""
    return changes.stance(remark.head) == "corrects" and remark.head == remark.words


def _lasts(remark: Remark, message: str, embed: Embed | None) -> bool:
    """A remark that names nobody is the speaker's own only in a brief or a personal message."""
    needed = 0.0
    if _A_FRAGMENT.fullmatch(remark.words):
        return False
    if occasions.passes(remark.head, remark.words) and not _tells_more(remark.words):
        return False
    if not (_PERSONAL.search(remark.words) or _ROLE.search(remark.words)):
        near = message[max(0, remark.start - 80) : remark.end + 80]
        if len(message) > BRIEF and not _PERSONAL.search(near):
            return False
        needed = 0.0 if len(message) <= BRIEF else 1.0
        if not (_PERSONAL.search(near) or durability.hinted(remark.words)):
            # Typed shorthand drops the "I"; a full sentence without one is about the world.
            needed += 1.0 if len(remark.words.split()) in range(3, 9) else 3.0
    return _odds(remark, embed) > needed


def _tells_more(words: str) -> bool:
    """ "My sister Ida is coming on Friday" also says who Ida is."""
    return topics.critical(words) or any(
        link.kind in ("person", "animal") for link in links(words, "")
    )


def _odds(remark: Remark, embed: Embed | None) -> float:
    readings = list({remark.words, remark.head})
    vectors: Sequence[NDArray[np.float32] | None] = list(embed(readings)) if embed else [None] * 2
    return max(
        durability.MODEL.odds(durability.features(words), vector)
        for words, vector in zip(readings, vectors, strict=False)
    )


def _with_antecedent(remark: Remark, before: Sequence[Remark]) -> Remark:
    """ "It's Halvorsen" cannot stand alone, so it takes in the remark before it."""
    if not before or "\n" in remark.text[before[-1].end : remark.start]:
        return remark
    last = before[-1]
    if last.over and not _VAGUE.search(last.words):
        return remark  # that one names what is over
    bare = last.over and not _PERSONAL.search(remark.words)
    near = remark.start - last.end < 8
    return (
        replace(remark, start=last.start)
        if near and (bare or _LEANS.match(remark.words))
        else remark
    )


def _with_sequel(remark: Remark, others: Sequence[Remark]) -> Remark:
    """ "We got a cat! She's Paprika" is one fact, and so is a correction that ends in its value."""
    for other in others:
        if 0 < other.start - remark.end < 4 and _NAMES_IT.match(other.words):
            return replace(remark, end=other.end)
    return remark


def _claim(text: str, remark: Remark, stance: Stance, today: date, embed: Embed | None) -> Claim:
    quote = text[remark.start : remark.end]
    words, dropped = changes.without_old_value(remark.words, stance)
    claim = claim_of(_dated(words if dropped else quote, today), quote, today, embed)
    return replace(claim, stance=stance, drops=tuple(dropped), keys=(*claim.keys, *dropped))


def _in_context(claim: Claim, around: Sequence[Remark], embed: Embed | None) -> Claim:
    """What is said around a change tells what it is a change of."""
    keys, drops = list(claim.keys), list(claim.drops)
    for remark in around:
        keys += [*gist(remark.words), *(f"topic:{t}" for t in sorted(topics.topics(remark.words)))]
        drops += changes.without_old_value(remark.words, claim.stance)[1]
        drops += gist(remark.words) if remark.over else ()
    if embed and (ended := [remark.words for remark in around if remark.over]):
        claim = replace(claim, sense=pack(embed([", ".join([*ended, claim.text])])[0]))
    return replace(claim, keys=tuple(dict.fromkeys(keys)), drops=tuple(drops))


def _since(quote: str, today: date) -> date | None:
    if re.search(r"\bborn\b|birthday|anniversary", quote, re.I):
        return None
    if _AHEAD.search(quote) and not re.search(r"\bsince\b", quote, re.I):
        return None  # "she's coming on Saturday" does not mean the last one
    return next((p.first for p in periods(quote, today) if p.last < today), None)


def _dated(text: str, today: date) -> str:
    """A fact outlives the day, so "last week" gets the date that it counts from."""
    aged = _AGED.search(text) or re.search(r"\b(?:tomorrow|next (?:week|month|year))\b", text, re.I)
    return f"{text} (said on {today.isoformat()})" if aged else text
