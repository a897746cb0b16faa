"""The relations that a remark states, for the graph."""

import re

from lyra.language.claims.roles import ANIMALS, ROLE, relation_named
from lyra.language.claims.shapes import EntityKind, Link
from lyra.language.claims.topics import NAME
from lyra.language.cues import MY
from lyra.language.text.terms import STOP_WORDS

_TITLED = rf"(?:(?:dr|mrs?|ms|prof)\.? )?(?!I\b){NAME}"
_ROLE = rf"(?P<role>{ROLE})"
_NAMED = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b{_ROLE}(?:'?s name (?:is|was)|(?: is|'s)? (?:called|named)) (?P<name>{_TITLED}|\w+)",
        rf"\b{MY} (?:[\w-]+ ){{0,2}}?{_ROLE}(?:,| is(?: now)?)? (?P<name>{_TITLED})",
        rf"\b{MY} (?:[\w-]+ ){{0,2}}?{_ROLE} (?P<name>(?!\w+(?:s|ed|ly)\b)\w+) (?:is|has|was)\b",
        rf"^(?P<name>{NAME}) is {MY} (?:[\w-]+ ){{0,2}}?{_ROLE}\b",
    )
]
# What a speaker says of themselves is often typed without capitals.
_PLACE = rf"(?P<name>{NAME}|(?!(?:an?|the|my|our)\b)\w+(?=$|,| now))"
_RELATIONS: list[tuple[str, str, EntityKind]] = [
    (r"(?:lives?|living|based) in|(?:moved|relocated)(?: back)? to", "lives_in", "place"),
    (r"born in|grew up in|(?:'m|am|is|originally) from", "comes_from", "place"),
    (r"work(?:s|ing)? (?:at|for)|job (?:at|with)|started at", "works_at", "organisation"),
    (r"stud(?:y|ies|ying) at", "studies_at", "organisation"),
    (
        r"project(?: is)?(?: called| named)?|working on|codename,?(?: is)?",
        "works_on",
        "project",
    ),
    (r"(?:drives?|owns?|bought|(?:car|phone|laptop|bike|camera) is) an?", "owns", "thing"),
    (r"allergic to", "allergic_to", "thing"),
]
_STATED = [(re.compile(rf"\b(?:{p}) {_PLACE}", re.I), r, kind) for p, r, kind in _RELATIONS]
_ALIAS = re.compile(
    rf"\b(?:calls? (?:him|her|them)|goes by|known as|nicknamed?(?: is)?|aka) (?P<name>{NAME})", re.I
)


def links(text: str, subject: str) -> tuple[Link, ...]:
    found: list[Link] = []
    for pattern in _NAMED:
        for said in pattern.finditer(text):
            role, name = relation_named(said["role"]) or "", _bare(said["name"])
            if not name or any(link.target == name for link in found):
                continue
            # "Ida has a dog called Rex": the dog is hers.
            theirs = subject not in (name, role) and not re.search(rf"\b{MY} ", said[0], re.I)
            kind: EntityKind = "animal" if role in ANIMALS else "person"
            found.append(Link(subject if theirs else "", role, name, kind))
    for pattern, relation, kind in _STATED:
        if (stated := pattern.search(text)) and (name := _bare(stated["name"])):
            found.append(Link(subject, relation, name, kind))
    bearer = found[0].target if found else subject
    if bearer and (alias := _ALIAS.search(text)) and (name := _bare(alias["name"])):
        found.append(Link(bearer, "alias", name, "person"))
    return tuple(found)


def _bare(name: str) -> str:
    name = name.removesuffix("'s")
    return "" if name.lower() in STOP_WORDS or name.isdigit() else name
