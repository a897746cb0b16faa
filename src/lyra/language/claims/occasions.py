"""Remarks that are about one occasion or errand. Those belong to the agenda, and make no fact."""

import re

from lyra.language.cues import I, cue

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
# Where somebody is just now, or something that only this chat can point to.
_FLEETING = re.compile(
    r"(?:i'?m|i am|we'?re|we are) (?:in|at) [\w ]{1,30} (?:this (?:week|weekend)|today|tonight)"
    r"|i(?:'?m| am)?(?: don'?t| really)? \w+(?: on| with)? (?:it|that|this(?: \w+)?)"
    r"|(?:i'?m|i am|i feel) (?:(?:so|really|a bit|kind of|very) )?(?:excited|nervous|sad|happy|glad"
    r"|relieved|gutted|annoyed|stressed) (?:about|but|that|and|for)\b.*|.*\bwish me luck"
    # An order to her.
    r"|(?:please )?(?:get rid of|delete|remove|rename|cancel|move|change|swap|scrap|drop|add|book"
    r"|search for|find|schedule|update) (?:the|that|this|it|my|an?|me)\b.*",
    re.I,
)
_PUT_OFF = cue(
    rf"^{I} (?:\w+ )?(?:keep (?:meaning|forgetting|putting off)|been meaning|promised"
    r"|still (?:haven'?t|have not|need to|have to)|should(?! (?:say|mention|add|explain|tell you)))"
)
_OWED = cue(rf"^{I} (?:\w+ )?(?:(?:need|have|got) to|gotta|must)")
_ONE_DAY = cue(rf"(?:on|by|to|this|next|until) {_DAY}(?!'s)|tomorrow|tonight")
_BY_THEN = cue(r"(?:on|by|before) the \d\d?(?:st|nd|rd|th)|today|(?:this|next) week(?:end)?")
_PLANNED = cue(
    r"(?:is|are|am|\w+'s|\w+'re|i'?m) \w+ing|(?:have|got) (?:an?|the|my)|appointment|at \d\d?"
)
# The day is only when something lasting starts, or it comes round again.
_OUTLIVES = cue(
    r"every|each|always|usually|weekly|\w+days|from now|start\w*|begin\w*|new|moving"
    r"|mov(?:ed?|es) (?:to|in)(?= (?!\w+day|tomorrow))|married|wedding|birthday|anniversary"
    r"|retir\w+|graduat\w+|surgery|operation|baby|born|launch\w*|deadline|adopt\w*|named|called"
)


def passes(head: str, words: str) -> bool:
    """`head` is the first clause of the remark."""
    if _FLEETING.fullmatch(words):
        return True
    if head != words and not (_ONE_DAY.search(head) or _PUT_OFF.match(head)):
        return False
    if _OUTLIVES.search(words):
        return False
    if _OWED.match(head):
        return bool(_ONE_DAY.search(head) or _BY_THEN.search(head))
    return bool(_PUT_OFF.match(head) or (_ONE_DAY.search(head) and _PLANNED.search(head)))
