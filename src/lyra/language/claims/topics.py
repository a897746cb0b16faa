"""What a remark is about: whom, which part of their life, and which single thing in it."""

import re

from lyra.language.claims.roles import ONLY_ONE, ROLE, relation_named
from lyra.language.cues import MY, I, cue
from lyra.language.text.terms import STOP_WORDS, fold, terms

NAME = r"(?-i:[^\W\d_a-zß-ÿ][\w'-]*(?: [^\W\d_a-zß-ÿ][\w'-]+){0,2})"
_SOON = r"(?:(?:have|has|just|finally|recently|now|currently|still|actually|really|am|is|are) )*"
# By the endings that the WHO gives to families of drugs.
_DRUG = (
    r"\w{2,}(?:pril|olol|statin|sartan|azole|dipine|oxetine|pram|formin|cillin|mycin|azepam|aline"
    r"|faxine|triptan|tidine|thyroxine|xaban|glutide|apine)"
)
_TOPICS = {
    "home": r"liv(?:e|es|ing) (?:in|on|at|near)|moved|relocated|based in|flat|apartment|house|rent"
    r"|address|street|road|home(?! \w+(?:ed|ing))|keys|postcode",
    "work": r"work(?:s|ing|ed)? (?:at|for|as|in|nights|days)|shifts?|job|employer|employed|hired"
    r"|career|promoted|started at|start at|for a living|new (?:role|gig|position)|company|laid off"
    r"|resigned|(?:i'?m|i am) an? (?:\w+ )?(?:\w{3,}(?:er|[iy]st|ant|or|[ci]ian)|nurse|chef|clerk"
    r"|pilot)",
    "study": r"major\w*|degree|stud(?:y|ying|ies)|transferred|course|semester|universit\w+|college",
    "car": r"cars?|driv(?:e|es|ing|er)|vehicle|van|truck|suv|hatchback|traded",
    "bike": r"bike|bicycle|motorbike|motorcycle|ride",
    "phone": r"i?phones?|mobile|android|handset",
    "network": r"network|carrier|sim|ported|broadband|provider|isp",
    "computer": r"laptop|computer|desktop|pc|macbook|thinkpad",
    "system": r"os|distro|linux|windows|macos|ubuntu|debian|fedora",
    "bank": r"bank\w*|accounts?",
    "medicine": r"meds?|medic(?:ine|ation)s?|tablets?|pills?|prescri\w+|dose|\d+ ?mg|inhaler"
    r"|(?:take|takes|taking|on) \w+(?: \w+)? for (?!a\b|an\b|the\b|work|\d|years|good)\w+"
    rf"|{_DRUG}",
    "allergy": r"allerg\w+|intoleran\w+|anaphyla\w+",
    "diet": r"vegan|vegetarian|pescatarian|keto|paleo|diet|meat|carnivore|plant.based",
    "drink": r"drink\w*|coffee|tea|caffeine",
    "language": r"language|tongue|speak\w*|fluent",
    "learning": r"learning|lessons|classes|language",
    "exercise": r"gym|membership|workouts?|training|sport|exercise",
    "instrument": r"instrument|plays?|playing",
    "team": r"supports?|fan of|team",
    "partner": r"boyfriend|girlfriend|partner|dating|broke up|split up|single|ended things"
    r"|seeing someone|bf|gf",
    "name": r"(?:sur)?name|called|named|spell?(?:ed|t|ing)|call me|go by",
    "age": r"years? old|turned \d+|age",
    "energy": r"energy|power|electricity|supplier",
    "shopping": r"shop at|groceries|supermarket",
    "music": r"music|listen|streaming",
    "camera": r"camera|shoot|lens",
    "heating": r"boiler|heating|heat pump|furnace",
    "school": r"school|primary|nursery|kindergarten",
    "commute": r"commute|to work",
    "birth": r"born|birth\w*",
    "crop": r"grow|crops?|farm|plant(?:ed)?",
}
# One has one of each, so a later value takes the place of an earlier one.
_SLOTS = {
    "home": rf"^{_SOON}(?:(?:live|lives|living|based|settled) (?:in|on|at)(?! (?:fear|hope|the "
    r"moment|my|coffee)\b)|rent an? \w+ in|(?:moved|relocated)(?: house| back| over"
    r"| here)?(?: from \w+)? to(?! (?:the|a|an|my|our|\w+days?)\b))",
    "employer": rf"^{_SOON}(?:(?:work|works|working) (?:at|for)(?! (?:home|night|free|myself)\b)"
    r"|(?:got|started|took|accepted|landed) a (?:new )?job (?:at|with))",
    "job": rf"^{_SOON}(?:(?:work|works|working) as|(?:job|title|role) is)",
    "manager": rf"^{_SOON}report to",
    "name": r"^(?:call me|go by)",
    "age": rf"^{_SOON}(?:turned )?\d\d?(?: years? old| yo)?(?: now| today)?$",
    "birthplace": r"^(?:was|were) born in (?!\d)",
    "birth year": r"^(?:was|were) born in \d+",
    "origin": r"^(?:am |is |are )?(?:originally )?from \w+$",
    "major": rf"^{_SOON}(?:majoring in|major in|(?:switched|changed) my major)",
}
_SAME_THING = {"first language": "native language", "mother tongue": "native language"}
_TOPIC_CUES = {topic: cue(pattern) for topic, pattern in _TOPICS.items()}
_SLOT_CUES = {slot: re.compile(pattern, re.I) for slot, pattern in _SLOTS.items()}
_LEADING = r"(?:(?:these days|nowadays|now|currently|then|last \w+|yesterday) )?"
_SPEAKER = re.compile(rf"{_LEADING}{I}\b ?", re.I)
_BY_ROLE = re.compile(
    rf"(?:{MY} (?P<kind>(?:[\w-]+ ){{0,2}}?)|the )?(?P<role>{ROLE})(?P<s>'?s)?\b"
    rf"(?! tongue),? ?(?:(?P<name>(?!I\b){NAME}|(?!\w+(?:s|ed|ly|n't)\b)\w+(?= (?:is|has"
    r"|was)\b)),? ?)?",
    re.I,
)
_BY_NAME = re.compile(rf"(?P<name>{NAME}?)(?:'s)? (?=(?:is|has|was|got|and|\w+(?:s|ed))\b)")
_NAMING = r"(?:now |actually )*(?:called |named |dr\b|mrs?\b|ms\b|(?-i:[^\W\d_a-zß-ÿ]))"
_ATTRIBUTE = re.compile(
    rf"(?:{MY} |the )?(?P<what>(?:[\w-]+ ){{0,3}}?[\w-]+?)(?: (?:is|are)|'s"
    r"|s(?= an? )) (?P<value>.+)",
    re.I,
)
_ONE_VALUE = cue(
    r"favou?rite \w+|(?:sur)?name|number|size|birthday|anniversary|address|language|tongue|code"
    r"|pronouns|time ?zone|type|budget|salary|major|country|email|deadline|password|pin"
)
_GEAR = cue(r"phone|car|laptop|computer|camera|bike|bank|editor|browser|boiler|watch|printer")
_NOT_NAMES = STOP_WORDS | frozenset(
    "today tomorrow tonight yesterday everything nothing something everyone someone work life "
    "things"
    " new old big quit sold got been never always still really allergic good".split()
)
_CRITICAL = cue(
    r"allerg\w+|anaphyla\w+|epi-?pen|intoleran\w+|c[oe]+liac|diabet\w+|insulin|epilep\w+|seizures?"
    r"|pregnant|pacemaker|asthma\w*|warfarin|blood thinners?|anticoagulants?|ha?emophilia\w*"
    r"|heart (?:condition|disease|failure)|kidney (?:disease|failure)|dialysis|chemo\w*|transplant"
    r"|immuno\w+|sober|recovering (?:alcoholic|addict)|breastfeeding|lithium|g6pd"
)
_MEDICATED = cue(rf"(?:take|takes|taking|on) (?:\w+ ){{0,2}}(?:{_DRUG}|\d+ ?mg|meds|medication)")


def topics(text: str) -> set[str]:
    found = {topic for topic, pattern in _TOPIC_CUES.items() if pattern.search(text)}
    roles = {relation_named(word) for word in re.findall(rf"\b{ROLE}\b", text, re.I)}
    return found | {role for role in roles if role in ONLY_ONE - {"mother", "father"}}


def critical(text: str) -> bool:
    """Whether advice that ignored it could do harm."""
    return bool(_CRITICAL.search(text) or _MEDICATED.search(text))


def about(text: str) -> tuple[str, str]:
    """Whom a remark is about (empty for the speaker), and the slot that it fills, if any."""
    if found := _BY_ROLE.match(text):
        role, rest = relation_named(found["role"]) or "", text[found.end() :]
        if re.match(rf"(?:name (?:is|was) |is {_NAMING})", rest, re.I) and not found["name"]:
            earlier = re.search(r"late|first|old|ex|former", found["kind"] or "", re.I)
            return ("", role) if role in ONLY_ONE and not earlier else (role, "")
        if re.match(r"(?:put|took|swapped|switched|moved|changed|started) (?:me|my)\b", rest, re.I):
            return "", ""  # "the doctor put me on…"
        name = found["name"] if found["name"] and fold(found["name"]) not in _NOT_NAMES else ""
        return name or role, _slot(rest, owned=bool(found["s"]))
    if found := _SPEAKER.match(text):
        return "", _slot(text[found.end() :], owned=False)
    found = _BY_NAME.match(text)
    if found and fold(found["name"]).split()[0] not in _NOT_NAMES:
        return found["name"], _slot(text[found.end() :], owned="'s " in found[0])
    return "", _slot(text, owned=bool(re.match(rf"{MY} ", text, re.I)))


def _slot(predicate: str, *, owned: bool) -> str:
    for slot, pattern in _SLOT_CUES.items():
        if pattern.match(predicate):
            return slot
    found = _ATTRIBUTE.match(predicate) if owned else None
    if not found:
        return ""
    what = re.sub(r"^(?:new|current|main|only) ", "", found["what"].lower()).replace(
        "favou", "favo"
    )
    a_kind = re.match(
        r"(?:now |actually )*an? (?!bit|little|lot|mess|pain|nightmare)", found["value"]
    )
    if _ONE_VALUE.search(what) or (_GEAR.fullmatch(what) and a_kind):
        return " ".join(terms(_SAME_THING.get(what, what)))
    return ""
