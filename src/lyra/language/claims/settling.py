"""What a new claim does to the facts already known. When unsure, both stay."""

import base64
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lyra.language.claims.shapes import Claim, Verdict
from lyra.language.cues import cue
from lyra.language.text.terms import fold, terms

# Words of changing and correcting say nothing of what is changed.
_EMPTY = frozenset(
    terms(
        "now new old actually really still sorry wrong mistake mistaken meant mean said told tell "
        "typed correction corrected forgive bad checked got get went go like time last ago thing "
        "turns longer anymore used quit stopped gave sold left dropped switched changed moved "
        "instead good full never always well way back one day days week weeks year years today "
        "yesterday earlier already finally recently currently btw lol yes right wait make made id"
    )
)
_NEGATED = cue(r"not|never|no|cannot|\w+n't|dont|cant|wont|doesnt|isnt|hate|dislike")
_WHEN = cue(r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tomorrow|tonight|\d\d?(?::\d\d)? ?[ap]m")
_HOW_LONG = cue(r"\w+ \w+ ago|(?:on|last|in) \w+day|last \w+")
_POINTS = cue(r"s?he(?:'?s| is)|it(?:'?s| is)|mine is|should (?:be|have)")
# A move to a shift, a team or a desk, or of a thing, is no change of home.
_MOVED_OTHERWISE = re.compile(
    r"\bmoved (?:\w+ ){0,2}(?:an?|the|my|our|his|her) (?!(?:\w+ ){0,2}(?:flat|apartment|house|place"
    r"|home|farm|village|town|city|country|countryside|coast|suburbs?)\b)"
    r"(?!.{0,400} (?:in|to) [A-Z])[a-z]"
)
_NUMBER = re.compile(r"\d+")
# One may have many of these, so a mere "now" takes none away.
_MANY = frozenset(f"topic:{t}" for t in ("allergy", "instrument", "name", "birth", "language"))
_OF_MANY = frozenset(terms("speak play like love enjoy hate own read watch"))
ENOUGH = 1.0


def gist(text: str) -> list[str]:
    return [
        term for term in terms(re.sub(r" \(said on .{0,200}\)$", "", text)) if term not in _EMPTY
    ]


def pack(vector: NDArray[np.float32]) -> str:
    return base64.b85encode(np.round(vector / abs(vector).max() * 127).astype(np.int8)).decode()


def settle(new: Claim, known: Sequence[Claim]) -> Verdict:
    """`known` has the newest first."""
    theirs = [(i, old) for i, old in enumerate(known) if _same_subject(new, old)]
    for index, old in theirs:
        if not new.ends and _repeats(new, old):
            return Verdict("same", index)
    for index, old in theirs:
        if not new.ends and _contradicts(new, old):
            return Verdict("replaces", index)
    if new.ends:
        scored = [(_ends(new, old), -index) for index, old in theirs]
    elif new.stance in ("updates", "changes", "corrects"):
        scored = [(_replaces(new, old, latest=index == 0), -index) for index, old in theirs]
    else:
        return Verdict("new")
    ranked = sorted(scored, reverse=True)
    if not ranked or ranked[0][0] < ENOUGH:
        return Verdict("new")
    if len(ranked) > 1 and ranked[0][0] - ranked[1][0] < 0.15:
        return Verdict("new")  # it could be either
    return Verdict("ends" if new.ends else "replaces", -ranked[0][1])


def _names(claim: Claim) -> set[str]:
    """Whom it is about, by name and by role."""
    roles = [link.relation for link in claim.links if link.target == claim.subject]
    return {fold(name) for name in (claim.subject, *roles)}


def _same_subject(new: Claim, old: Claim) -> bool:
    if new.subject and old.subject:
        named = new.subject[0].isupper() and old.subject[0].isupper()
        return fold(new.subject) == fold(old.subject) if named else bool(_names(new) & _names(old))
    if new.subject == old.subject:
        return True
    # A correction is loosely worded: "asked mum, and grandma's language is…", "it's spelled…".
    subject = new.subject or old.subject
    other = old if new.subject else new
    if not new.subject and re.search(r"\b(?:s?he'?s?|him)\b", new.text, re.I):
        return new.stance != "tells"
    if new.stance == "corrects":
        return not old.subject or not re.match(r"(?:i|im|i'm|we)\b", new.text, re.I)
    return bool({*terms(subject)} & {*other.keys})


def _repeats(new: Claim, old: Claim) -> bool:
    ours, theirs = set(gist(new.text)), set(gist(old.text))
    if bool(_NEGATED.search(new.text)) != bool(_NEGATED.search(old.text)):
        return False
    if new.slot and new.slot == old.slot and (values := _values(new)):
        return values == _values(old) and len(ours - theirs) < 2
    return bool(ours) and (ours == theirs or (ours < theirs and len(ours) > 1))


def _values(claim: Claim) -> set[str]:
    return {fold(link.target) for link in claim.links}


def _contradicts(new: Claim, old: Claim) -> bool:
    if new.stance == "adds":
        return False
    if new.slot and new.slot == old.slot:
        return True
    ours, theirs = (
        set(gist(_NEGATED.sub("", c.text))) - {*terms("love enjoy")} for c in (new, old)
    )
    turned = bool(_NEGATED.search(new.text)) != bool(_NEGATED.search(old.text))
    return turned and bool(ours) and ours == theirs


def _likeness(new: Claim, old: Claim) -> float:
    if not (new.sense and old.sense):
        return 0.25
    a, b = (np.frombuffer(base64.b85decode(c.sense), np.int8).astype(float) for c in (new, old))
    return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))


def _shared(new: Claim, old: Claim) -> tuple[set[str], set[str]]:
    """The words and the topics that they have in common, but for whom they are about."""
    both = {*new.keys} & {*old.keys} - _EMPTY - {*terms(f"{new.subject} {old.subject}")}
    topics = {key for key in both if key.startswith("topic:")}
    return {key for key in both if ":" not in key}, topics


def _ends(new: Claim, old: Claim) -> float:
    words, topics = _shared(new, old)
    own = set(gist(_HOW_LONG.sub("", new.text))) - {*terms(new.subject)}
    # "I used to work at Ericsson" names a value, and ends only the fact that has it.
    named = {t for name in re.findall(r"(?<=[a-z] )(?!I\b)[A-Z]\w+", new.text) for t in terms(name)}
    if (named and not named & words) or not own:
        return 0
    share = len(words) / len(own)
    if old.critical:
        return 2 * (share > 0.6)
    by_topic = bool(topics - _MANY) and len(own) == 1
    return 1.4 * share + by_topic + _likeness(new, old) - 0.2 if words or by_topic else 0


def _replaces(new: Claim, old: Claim, *, latest: bool) -> float:
    words, topics = _shared(new, old)
    corrects, likeness = new.stance == "corrects", _likeness(new, old)
    if {*new.drops} & {*gist(old.text)} - {*terms(old.subject)}:
        return 2 + likeness
    if _WHEN.search(new.quote) and not _WHEN.search(old.quote) and (corrects or new.slight):
        return 0  # an appointment with the dentist is no news of who the dentist is
    if new.slot and old.slot:
        return 0 if not corrects else likeness + 0.3 * len(words)
    if old.slot == "home" and not corrects and _MOVED_OTHERWISE.search(new.text):
        return 0
    if not corrects:
        topics, words = topics - _MANY, words - _OF_MANY
        if old.slot and not (words or new.subject) and re.match(r"(?:my|our) ", new.text, re.I):
            return likeness + 0.6 * ("topic:work" in topics)  # "my office moved" moves no home
    if old.critical and not (topics or (corrects and words)):
        return 0
    numbers = bool(_NUMBER.search(new.quote) and _NUMBER.search(old.quote))
    evidence = 0.6 * bool(topics) + 0.35 * min(len(words), 2) + 0.2 * numbers
    if new.stance == "updates":
        return evidence + 1.3 * likeness
    if new.slight and likeness < 0.2:
        return 0
    if corrects and latest and _POINTS.search(new.quote):
        evidence += 0.15
    return evidence + 1.3 * likeness + 0.3 + (0.3 if corrects else 0.25) * latest
