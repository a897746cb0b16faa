"""How an errand stands, by the wording of a mention."""

import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from lyra.language.closing import signs
from lyra.language.closing.mentions import Mention
from lyra.language.linear import Linear

MODEL = Linear(Path(__file__).with_name("weights.json"))
_GROUPS = {"cancels": signs.CANCELS, "ends": signs.DONE, "holds": signs.HOLDS, "bars": signs.BARS}
_MARK = re.compile(r"<[^<>]+>")
_OTHER_DID = re.compile(
    r"(?!(?:i|we|ive|i've|we've|and|just|finally|already|thing|thing's|so|but|ok|have|also)\b)"
    r"\w+ (?:(?:has|just|finally|already) )*did\b|thing did (?:me|us|again)\b"
)
_THING_ACTS = re.compile(r"^(?:(?:the|my) )?thing (?:\w+ed|did|gave|went) (?:me|us|the|a|an|to)\b")
_FINISHED = re.compile(
    r"(?:(?:i|we|i've|we've|have|just|finally) )*(?:finished|completed) (?:the |my |our )?thing"
)
_DESCRIBES = re.compile(r"thing (?:is|has|are|have) (?:an? |\d)")


def _shown(group: Mapping[str, re.Pattern[str]], *texts: str) -> list[str]:
    return [name for name, sign in group.items() if any(map(sign.search, texts))]


def called_off(mention: Mention) -> bool:
    if _shown(signs.CANCELS, mention.said):
        return not signs.DONE["done"].search(mention.said)
    reported = mention.fit.act == "same" and signs.DONE["past"].search(mention.said)
    return not reported and bool(_shown(signs.CANCELS, *mention.around))


def barred(mention: Mention) -> bool:
    """Whether the wording rules out closing, whatever the model makes of it."""
    said = mention.said
    if mention.asks or _shown(signs.BARS, said) or _someone_elses(said):
        return True
    if any(map(signs.UNDONE.search, mention.around)):
        return True
    if any(signs.BARS["keep"].search(t) and signs.POINTS_BACK.search(t) for t in mention.around):
        return True
    if signs.HOLDS["plan"].search(said) and not _shown(signs.CANCELS, said):
        return True
    return bool(_shown(signs.HOLDS, said)) and not called_off(mention)


def plainly_over(mention: Mention) -> bool:
    """Whether it has the errand's own act in the past, or a word for being done or called off."""
    another = signs.SOMEONE.search(mention.said) or re.search(r"\bs?he did\b", mention.said)
    if another and not signs.FOR_ME.search(mention.said):
        return called_off(mention)
    own_act = re.search(r"\bdid\b", mention.said) and not _OTHER_DID.match(mention.said)
    done = signs.DONE["done"].search(mention.said) or signs.DONE["back"].search(mention.said)
    return bool(own_act or done or called_off(mention))


def finished(mention: Mention) -> bool:
    """ "I finished the report" needs no verb of the errand's own."""
    whole = mention.fit.share == 1 and not mention.fit.extra
    return whole and not mention.around and bool(_FINISHED.fullmatch(mention.said))


def tells_of_an_end(mention: Mention) -> bool:
    """Not so "the flat has a balcony", which only describes the thing."""
    signed = _shown({**signs.DONE, **signs.CANCELS}, mention.said, *mention.around)
    return bool(signed or mention.fit.act == "same" or not _DESCRIBES.search(mention.said))


def _someone_elses(said: str) -> bool:
    owned = re.search(r"\b(?:his|her|their) (?:own )?thing", said)
    theirs = owned or (signs.SOMEONE.search(said) and signs.THEIRS.search(said))
    return bool(theirs) and not re.match(r"(?:i |just )?did\b", said)


def described(mention: Mention) -> str:
    """The masked wording, followed by what the fit shows, as marks."""
    said, fit = mention.said, mention.fit
    marks = [f"act {fit.act}"]
    for group, members in _GROUPS.items():
        here, near = _shown(members, said), _shown(members, *mention.around)
        marks += [*here, *(f"near {name}" for name in near)]
        marks += [group] * bool(here) + [f"near {group}"] * bool(near)
    off = called_off(mention)
    facts = {
        "part": fit.share < 1,
        "extra": fit.extra,
        "barred": barred(mention),
        "called off": off,
        "did it": re.search(r"\bdid\b", said),
        "plainly": plainly_over(mention) and not barred(mention),
        "another act": fit.act == "other" and not off,
        "for it": re.search(r"\b(?:for|about|at|on) (?:the |my |a )?thing", said) and not off,
        "it acts": _THING_ACTS.search(said),
        "someone": signs.SOMEONE.search(said) and not signs.FOR_ME.search(said),
    }
    marks += [name for name, holds in facts.items() if holds]
    return ", ".join([said, *mention.around]) + "".join(f"<{mark}>" for mark in marks)


def wording(description: str) -> str:
    return description.partition("<")[0]


def features(description: str) -> list[str]:
    said, _, around = wording(description).replace("'", "").partition(",")
    pairs = [" ".join(pair) for pair in pairwise(["^", *said.split(), "$"])]
    near = [f"~{word}" for word in around.replace(",", "").split()]
    return [*_MARK.findall(description), *said.split(), *pairs, *near]
