"""A short title in the writer's words, without the date and the lead-in."""

import re

from lyra.language.commitments.clauses import Clause
from lyra.language.cues import I, cue
from lyra.language.dates import When

LONGEST = 100
_SOFT = (
    r"(?:(?:really|still|also|just|seriously|definitely|probably|prob|honestly|actually|finally"
    r"|absolutely|so|totally|kinda|only|now|am|are|will|gonna) ){0,3}"
)
OBLIGED = (
    r"(?:need|needa|have|hafta|got|ought|supposed|meant|obliged|required|expected) (?:to|2)|gotta"
    r"|needa|hafta|must(?:n'?t forget(?: to)?)?|(?:had |'d )?better(?! (?:than|now|today|late)|$)"
    r"|should|(?:can'?t|cannot) forget(?: to)?"
)
PUT_OFF = (
    r"(?:keep|kept|been) (?:on )?(?:meaning|forgetting|intending|wanting|neglecting|failing) to"
    r"|(?:keep|been) (?:putting off|procrastinating(?: on)?|avoiding)|(?:have )?yet to"
    r"|(?:never|haven'?t|not) (?:did |yet )?(?:get|got|gotten) a?round to"
)
PROMISED = (
    r"(?:promised|told|said(?: to)?|swore(?: to)?|assured|gave \w+ my word) (?:[\w']+ ){0,3}?"
    r"(?:i'?d|we'?d|(?:i|we) (?:would|will)|i'?ll|we'll)"
    r"|(?:promised|agreed|offered|volunteered|committed|signed up) to"
)
_LEAD = cue(
    rf"(?:(?:^|{I} )(?:have |do )?{_SOFT}(?:{OBLIGED}|{PUT_OFF}|said (?:i'?d|i would)|(?:promised"
    r"|agreed|offered) to)|^(?:i'?ll|we'll|i will|(?:i'?m|we're) (?:gonna|going to(?! the| a\b"
    rf"| my)))) {_SOFT}"
    r"(?:remember to )?(?=(?P<next>\w))\w+"
)
_FILLER = (
    r"oh|ok|okay|ugh|so|and|also|well|um+|hm+|hey|hi|lyra|right|yeah|yep|yes|wait|oops|shoot|damn"
    r"|crap|argh|omg|fyi|please|pls|plz|kindly|just|apparently|obviously|honestly|actually"
    r"|unrelated|ps|thanks|thank you|thx|ta|cheers|again|too|as well|meanwhile|eek|reminds me"
    r"|i think|i guess|sharp|then|plus|now|(?:can|could|would|will) (?:you|u|ya)|from now on"
    r"|at some point|one of these days|sometime|later(?: on)?|in a ?(?:bit|while)"
    r"|at a later (?:time|date)|eventually|soon|asap|for me|when i (?:get|have) (?:a|the) (?:sec"
    r"|second|chance|minute|moment)|before i forget"
)
_OPENING = re.compile(
    rf"^(?:[^\w$£€\"#@]+|(?:{_FILLER}|to|that|about|of|for|re|on(?! call| the hook)|at|by|is|the"
    rf"|an?|my|our|saying|{I} (?:have|got|have got)(?= (?!to\b))|got|have(?= an? )|there'?s"
    r"|there is|it'?s|it is"
    r"|i'?m|i am|we're|we are|(?:so )?(?:that )?i (?:don'?t|do not) forget)(?![\w'-]))",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:(?<![^\w)\"%+#])[^\w)\"%+#]++"
    rf"|(?<![\w'-])(?:{_FILLER}|is|are|was|isn'?t|be|(?<!my )will|(?<!looked )at|by"
    r"|for|from|until|till|(?<!day )before|the"
    r"|this|next|of|to|around|about|starting|every|and|or|no|itself|no later than|coming up|falls"
    r"|(?:is|are|'s) (?:on|in|(?:booked|set|scheduled|locked|pencill?ed|confirmed)(?: in)?)"
    r"|(?:(?:got|is|was|has been) )?(?:moved|pushed|bumped|rescheduled)|(?:meant|supposed"
    r"|going) to))$",
    re.IGNORECASE,
)
_GOVERNS = re.compile(
    r"(?:\b(?:on|at|by|for|before|until|till|from|around|this|the|no later than|starting) ){1,3}$",
    re.IGNORECASE,
)
_EMPTY = cue(
    rf"{_FILLER}|{I}|ill|id|me|my|you|it|it'?s|that|that'?s|this|them|they|there|here|one|things?"
    r"|something|stuff|s?he|s?he'?s|him|her|they'?re|the|an?|to|of|for|on|at|in|by|about|is|are|be"
    r"|was|do|done|get|got|have|has|need|want|like|should|must|gotta|really|will|would|can|could|no"
    r"|not|sorry|mean|make|due|deadline|starts?|set|up|if|help|go|before|ahead|each|every|time|all"
    r"|with|keep|meaning|forgetting|still|said|promised|booked|moved|pushed|they'?ve|been|scratch"
    r"|rather|or"
)
_POINTS = cue(r"it|them|that(?! \w)|there|those(?! \w)|one(?! \w)|him|^(?:his|her)|her$")
# The occasion inside a question or an order: "what should I wear to my interview".
_WITHIN = re.compile(
    r"(?:what|how|help|any|need|give|write|suggest|tips)\b.{0,80} (?:for|to|at|before|in) (?:my"
    r"|our) (?=\w)",
    re.IGNORECASE,
)
_TOLD = re.compile(r"^(?:i|we)(?:'ve)? (?=told|promised|swore|owe|still|said|committed)", re.I)
_HAND_ON = re.compile(
    r"(?:promised|told) (?P<who>(?:my |the )?[\w']+) (?:that )?(?:i'?d|i would|i'?ll)"
    r" (?P<act>call|ring|phone|text|e-?mail|message|visit|meet|help|send|give|lend|show)"
    r"(?: (?:him|her(?= (?:an?|the|my|some|back|about)\b|$))\b|$)",
    re.IGNORECASE,
)
_WHOM = cue(r"him|it|her$")
_NAMED = re.compile(r"(?:(?:\bis|'s) called|\bnamed) ([^\W\d]+)$")


def undated(clause: Clause, when: When | None, start: int = 0, end: int | None = None) -> str:
    """The words of a clause, or of a stretch of it, with the occasion left out."""
    end = len(clause.words) if end is None else end
    pieces = []
    for a, b in sorted(when.spans) if when else ():
        a, b = a - clause.start, b - clause.start
        if b > start and a < end:
            piece, owns = clause.words[start : max(a, start)], clause.words[b : b + 2] == "'s"
            pieces.append(piece if owns else _GOVERNS.sub("", piece))
            start = b + 2 * owns
    return " ".join(" ".join([*pieces, clause.words[start:end]]).split())


def substance(words: str) -> int:
    """How many of the words say what it is about."""
    return len(re.findall(r"[^\W\d_][\w']+", _EMPTY.sub(" ", words)))


def leans(words: str) -> bool:
    """Whether it needs what was said before it, as "take them back" does."""
    return substance(words) < 3 and bool(_POINTS.search(words))


def title(words: str) -> str:
    words = _trimmed(words[:400].replace(" )", ")").replace("()", ""))
    if lead := _LEAD.search(words):
        rest = words[lead.start("next") :]
        if substance(rest) and not (leans(rest) and substance(words[: lead.start()])):
            words = _trimmed(rest)
    elif within := _WITHIN.match(words):
        words = words[within.end() :]
    words = _TOLD.sub("", words if " " in words else words.removesuffix("'s"))
    if handed := _HAND_ON.match(words):
        words = f"{handed['act']} {handed['who']}{words[handed.end() :]}"
    return shortened(words) if substance(words) else ""


def joined(earlier: str, own: str) -> str:
    """A title that leans, with what it leans on."""
    if (named := _NAMED.search(earlier)) and (pronoun := _WHOM.search(own)):
        return own[: pronoun.start()] + named[1] + own[pronoun.end() :]
    return shortened(f"{earlier}: {own}")


def shortened(words: str) -> str:
    if len(words) <= LONGEST:
        return words
    return _trimmed(words[:LONGEST].rsplit(" ", 1)[0][: LONGEST - 1]) + "…"


def _trimmed(words: str) -> str:
    while (shorter := _CLOSING.sub("", _OPENING.sub("", words))) != words:
        words = shorter
    return words
