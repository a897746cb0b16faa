"""Whether a remark tells of something lasting in the speaker's life."""

import re
from itertools import pairwise
from pathlib import Path

from lyra.language.claims import topics
from lyra.language.claims.roles import ROLE
from lyra.language.cues import MY, I, cue
from lyra.language.linear import Linear

MODEL = Linear(Path(__file__).with_name("weights.json"))
_CUES = {
    "self": cue(rf"{I}|me|mine"),
    "mine": cue(MY),
    "ours": cue(r"we|our|we'?ve|we're"),
    "you": cue(r"you|your|you'?re|u|ur"),
    "role": cue(rf"{ROLE}(?:'?s)?"),
    "is a": cue(rf"(?:i'?m|i am|{I} (?:been|was)|^been|^as|^being|s?he'?s|is) an? \w+"),
    "habit": cue(
        r"always|never|usually|every \w+|daily|weekly|\w+days|weekends|mostly|only|regularly"
        r"|a (?:day|week|month)|for a living|full.time|part.time"
    ),
    "long": cue(r"since|years?|yrs|decades?|(?:19|20)\d\d|childhood|lifelong|forever|for good"),
    "stance": cue(
        r"love|hate|prefer|enjoy|dislike|avoid|adore|refuse|fan|favou?rite|can'?t stand"
        r"|cannot stand|aversion|obsessed|passionate|(?:not|really|very) (?:into|interested)|hobby"
    ),
    "naming": cue(r"called|named|name|codename|titled?|call me"),
    "decision": cue(
        r"decided|decision|chose|chosen|picked|settled on|going with|went with|agreed|final"
        r"|signed|approved|locked in|opted"
    ),
    "project": cue(
        r"project|building|writing|restoring|renovation|reno|thesis|novel|app|startup|launch\w*"
        r"|prototype|draft|business|shop|team|album|research|blocked|blocker|working on"
    ),
    "health": cue(
        r"diagnosed|chronic|disorder|syndrome|condition|\w+(?:itis|osis|emia|opia|exia|exic|phobia)"
        r"|implant|surgery|disease|disabled|wheelchair|deaf|blind"
    ),
    "moment": cue(
        r"today|tonight|rn|atm|right now|this (?:morning|afternoon|evening|second|minute)|just"
        r"|at the moment|earlier|last night|yesterday|again|a bit|kinda|so \w+$|lol|haha|omg|ugh"
    ),
    "errand": cue(
        r"tomorrow|tmrw?|later|next week|(?:need|have|got) to|gotta|should|must|appointment|due"
        r"|(?:on|by|this|next) \w+day|at \d\d?(?::\d\d)?(?: ?[ap]m)?|i'?ll|going to|gonna"
    ),
    "pointing": cue(r"this|that|these|those|it|its|it's|here|following|above|below"),
    "task": cue(
        r"code|error|function|file|script|answer|question|output|text|list|example|essay|table"
        r"|version|option|help|looking for|trying to|want|need|think|mean|know|understand"
    ),
    "proper": re.compile(r"[a-z,] (?!I\b)[A-Z]\w"),
}
_NO_SUBJECT = re.compile(
    r"(?:just )?(?:\w{3,}ed|bought|got|took|been|grew|put|went) (?:an?|the|up|in|to) "
)


def features(text: str) -> list[str]:
    words = re.findall(r"\w+", text.lower().replace("'", ""))
    found = [f"<{name}>" for name, pattern in _CUES.items() if pattern.search(text)]
    subject, slot = topics.about(text)
    marks = {
        "<slot>": slot,
        "<someone>": subject,
        "<topic>": topics.topics(text),
        "<critical>": topics.critical(text),
        "<short>": len(words) < 3,
        "<nobody>": not {"<self>", "<mine>", "<role>"} & {*found},
    }
    pairs = [" ".join(pair) for pair in pairwise(["^", *words])]
    return [*found, *(mark for mark, holds in marks.items() if holds), *words, *pairs]


def hinted(text: str) -> bool:
    """Whether a remark that names nobody has any sign of being about the speaker's life."""
    signs = ("decision", "project", "long", "stance", "naming", "habit")
    subject, slot = topics.about(text)
    named = subject and len(text.split()) < 9
    if _NO_SUBJECT.match(text):
        return True
    return bool(named or slot or topics.critical(text) or any(_CUES[s].search(text) for s in signs))
