"""What a message says or asks about a project."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from lyra.language.cues import cue
from lyra.language.frames import sincere
from lyra.language.talk.politeness import bare
from lyra.language.text.terms import terms

Act = Literal["start", "task", "resume", "list", "status", "alias", "rename", "adopt", "seal"]
_P = r"(?P<project>.{1,80}?)"
_TASK = r"(?:(?:a |new )?(?:task|to.?do)(?: to|:)? )?"
_FORMS: list[tuple[Act, str]] = [
    (
        "start",
        r"(?:(?:i want to|i'd like to|i'?m|i am) )?(?:start(?:ing)?|create|make|begin|open|set up"
        r"|add)"
        rf" (?:a |the )?(?:new )?project(?::|,)?(?: (?:called|named|for|about|titled|on))? {_P}",
    ),
    ("start", rf"new project(?::|,| -| called| named)? {_P}"),
    ("start", rf"(?:start|create|begin) (?:a|the) (?:new )?{_P} project"),
    ("start", rf"(?:make|turn) {_P} (?:into )?a project"),
    (
        "resume",
        r"(?:remind me )?(?:where (?:was i|were we|am i|are we|did (?:i|we) (?:get to|leave off"
        r"|stop|leave things)|do (?:i|we|things) stand|(?:i was|we were|i left off))(?: at| up to)?"
        r"|what(?:'?s| is) (?:the (?:status|state|latest|progress)|left(?: to do)?|open|next"
        r"|still open)|what (?:did|have) (?:we|i) decided?|catch me up|bring me up to (?:speed"
        r"|date)|(?:project )?status"
        rf"|(?:give me an? )?(?:update|recap|status))(?: (?:on|with|of|for|in|about))? {_P}",
    ),
    ("resume", rf"(?:how(?:'?s| is) {_P} (?:going|coming along|looking))"),
    ("resume", rf"(?:show|open)(?: me)? {_P}"),
    ("resume", r"where (?:was i|were we)|what(?:'?s| is) (?:left|still open)"),
    (
        "list",
        r"(?:(?:show|list)(?: me)?(?: all)? |what are )?(?:my |the |our )?projects"
        r"|what projects (?:do i have|am i working on|are there)",
    ),
    ("task", rf"(?:add|put) {_TASK}(?P<text>.+) (?:to|on|onto|in|under) {_P}"),
    ("task", rf"(?:add )?(?:a |new )?(?:task|to.?do) (?:to|for|on|in) {_P}[:,] (?P<text>.+)"),
    ("task", rf"add to {_P}[:,] (?P<text>.+)"),
    ("task", rf"{_P} (?:task|to.?do): (?P<text>.+)"),
    ("task", r"(?:add|new) (?:a )?task(?::| to)? (?P<text>.+)"),
    ("status", rf"(?P<text>pause|shelve|park|archive|resume|reopen|unpause|finish|close) {_P}"),
    (
        "status",
        rf"(?:mark|put) {_P} (?:as )?(?P<text>done|finished|complete|paused|on hold|active)",
    ),
    (
        "status",
        rf"{_P} (?:is|'s) (?:now |finally )?(?P<text>done|finished|complete|on hold|paused)",
    ),
    ("alias", rf"{_P} is also (?:called|known as) (?P<text>.+)"),
    ("alias", rf"(?:i )?(?:also )?call {_P} [\"'](?P<text>.+)[\"']"),
    ("rename", rf"rename {_P} (?:to|as) (?P<text>.+)"),
    ("adopt", rf"this (?:chat|session|conversation) is (?:about|for|part of) {_P}"),
    ("seal", rf"(?:make|keep|mark) {_P} (?:as )?local[ -]only"),
]
_COMPILED = [(act, re.compile(pattern, re.I)) for act, pattern in _FORMS]
STATUSES: dict[str, Any] = {
    word: status
    for status, words in {
        "paused": "pause,shelve,park,paused,on hold",
        "active": "resume,reopen,unpause,active",
        "done": "finish,close,done,finished,complete",
        "archived": "archive",
    }.items()
    for word in words.split(",")
}
_AROUND = re.compile(
    r"^(?:(?:the|my|our|project) )+|(?:'s)?(?: (?:project|tasks?|to.?dos?|list|again)){1,8}$", re.I
)
_WE = r"(?:(?:i|we)(?:'ve|'re|'m|'ll|ve|m| have| are| am| will)? )"
_DECIDES = re.compile(
    rf"(?:^|(?<=[,.;:!] )|(?<=\band )|(?<=\bbut )|(?<=\bso )|(?<=actually )|(?<=\bok ))"
    rf"(?:{_WE}|let'?s )?(?:(?:finally|just|now|also|actually|definitely) )?"
    r"(?:(?:decided|settled|agreed) (?:on|upon|that)|(?:go(?:ing)?|went|gonna go"
    r"|going to go) (?:with|for(?! an? ))|decided(?: to (?:use|go with|go for)|:|(?= (?:to|against"
    r"|not|we|i|the) ))|(?:final )?decision(?::| is)|chosen?|picked(?! up)|opted for|switch(?:ed"
    r"|ing) to|sticking with|(?<='ll )use|(?<='s )use) (?P<text>[^.!?;\n]{2,200})(?P<asks>\?)?",
    re.I,
)
_REVISES = cue(
    r"actually|instead|after all|chang\w+ (?:my|our|of) (?:minds?|plans?)|second thoughts?"
    r"|switch\w+|scratch that|scrap that|rather than|in the end|now|no wait"
)
_OVER = re.compile(r",? (?:instead of|rather than|over|(?:and )?not) (?P<old>.+)$", re.I)
_TRAILING = re.compile(
    r"(?:,? (?:instead|after all|now|then|actually|in the end)){1,8}$|,? because .*", re.I
)
_EVERYDAY = cue(
    r"tonight|today|dinner|lunch|breakfast|movie|film|takeaway|to (?:go to )?bed|my gut|the flow"
    r"|(?:my|her|his) (?:friends?|mum|mom|dad|sister|brother|wife|husband)|him|her|them|you|it|that"
)
_WORK = cue(
    r"work(?:ed|ing)? on|build(?:ing)?|built|progress|project|writing|wrote|draft\w*|design\w*"
    r"|plan(?:s|ning|ned)?|restor\w+|renovat\w+|finish\w*|prototype|launch\w*|budget|stuck on"
    r"|sanded|painted|fitted|install\w+|ordered|measur\w+|spent|started|next step"
)
_NAMED = re.compile(
    r"\b(?:[Tt]he|[Mm]y|[Oo]ur) (?!(?:new|old|whole|first|last|next|same|other"
    r"|best)\b)([^\W\d]{3,30})|(?<=[a-z] )([A-Z][^\W\d]{2,30})"
)
_NO_PROJECT = frozenset(
    terms(
        "day week weekend month year morning evening night time way thing idea plan project work "
        "job budget draft design code file end start rest problem question answer monday tuesday "
        "wednesday thursday friday saturday sunday lyra"
    )
)


@dataclass(frozen=True)
class Command:
    act: Act
    project: str  # empty for the one at hand
    text: str = ""


@dataclass(frozen=True)
class Decided:
    text: str
    quote: str
    revises: bool
    instead_of: str = ""
    everyday: bool = False  # it could be about anything, unless it names the project


def commands(message: str) -> list[Command]:
    """Each way to read it. One counts only if it names a project that exists, or starts one."""
    text = bare(message)
    return [
        Command(
            act,
            trimmed(said.groupdict().get("project") or ""),
            _unquoted(said.groupdict().get("text")),
        )
        for act, form in _COMPILED
        if (said := form.fullmatch(text))
    ]


def trimmed(name: str) -> str:
    return _unquoted(_AROUND.sub("", _unquoted(name)))


def decided(message: str) -> list[Decided]:
    meant, found = sincere(message[:4000]), []
    for said in _DECIDES.finditer(meant):
        start = max(meant.rfind(mark, 0, said.start()) for mark in ".!?\n") + 1
        sentence = message[start : said.end()].strip()
        if said["asks"] or cue(r"if|maybe|might|whether|perhaps|should").search(
            meant[start : said.start()]
        ):
            continue
        text = message[slice(*said.span("text"))]
        over = _OVER.search(text)
        text = _TRAILING.sub("", text[: over.start()] if over else text).strip(" ,")
        revises = bool(over or _REVISES.search(meant[max(0, start - 40) : said.end()]))
        if terms(text):
            everyday = bool(_EVERYDAY.search(text))
            found.append(Decided(text, sentence, revises, over["old"] if over else "", everyday))
    return found[:5]


def aspect(decision: str) -> set[str]:
    """What it is a decision about: the roof, in "glass for the roof"."""
    said = re.search(r"\bfor (.+)", decision, re.I)
    return set(terms(said[1])) if said else set()


def names_of_work(message: str) -> list[tuple[int, int]]:
    """Where a message that speaks of work names something that could be a project."""
    meant = sincere(message[:2000])
    spans = [said.span(said.lastindex or 0) for said in _NAMED.finditer(meant)]
    named = [(a, b) for a, b in spans if set(terms(meant[a:b])) - _NO_PROJECT]
    return named[:4] if _WORK.search(meant) else []


def _unquoted(text: str | None) -> str:
    return (text or "").strip(" \"'“”‘’")
