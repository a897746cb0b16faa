"""What rules a commitment out, however much the rest of it sounds like one."""

import re

from lyra.language.cues import I, cue

OFF = (
    r"cancell?ed|called (?:it )?off|(?:is|it'?s|was|are|rained) off(?! (?:to|on|at|for)\b)|scrapped"
    r"|scrubbed|axed|fell through|no longer|waived|never ?mind|nvm|no need|off the hook|bailed"
    r"|(?:not|isn'?t|aren'?t) happening|(?:backed|pulled|dropped|got|swapped) out of|not my problem"
    r"|postponed indefinitely|(?:don'?t|do not|won'?t) (?:have|need) to(?! worry)|decided against"
)
DONE = (
    r"(?:all|it'?s|that'?s|is|now|already|got it|they'?re) (?:already |all )?"
    r"(?:done|sorted|paid(?! up)|sent|handled|finished|fixed|submitted|delivered|covered)"
    r"|(?:did|done|sent|paid|finished|submitted|handed|filed|sorted|returned|dropped|mailed|posted"
    r"|renewed|turned|knocked|delivered|handled|fixed) (?:it|them|that)(?! (?:to|for|would)\b)"
    r"|t(?:ook|aken) care of|ticked off|off (?:the|my) list|(?:already|finally|just) (?:did|have$)"
)
_OVER = cue(f"{OFF}|{DONE}")
# Said next, these end it only if they point back at it: "…but they cancelled".
_TAKEN_BACK = re.compile(
    r"[^.\n]{0,30}?(?:[,.;?-]|\b(?:but|and))\s{1,3}(?:(?:but|then|now|luckily|so|actually),? )?"
    r"(?:(?:i|we|it|that|they|s?he)(?:'?ve|'?s| have| has| got| was)? )?(?:been )?"
    rf"(?:(?:just|already|finally|then) )?(?:{OFF}|{DONE}|done\W*$)(?!\w)",
    re.IGNORECASE | re.MULTILINE,
)
_UNREAL = cue(
    r"^(?:write|tell|make up|give me) (?:\w+ ){0,4}(?:story|poem|song|joke|scene|haiku|limerick)|"
    r"^(?:in (?:the|this|my) (?:game|show|film|movie|book)|should (?:they|s?he))|^(?:even )?(?:if"
    r"|unless)(?! (?:i|we) (?:don'?t|do not|miss))|^(?:were|had) (?:i|we)|^you (?:should|must"
    r"|need to|have to)|(?:would|could|should|i'?d)(?:'?ve| have) (?:had|been)|^(?:maybe|perhaps"
    r"|hopefully)"
    rf"|(?:^|{I} )(?:might|wish|may or)|{I} (?:may|could|hope|hoping|thinking (?:of|about))"
)
_DENIED = cue(
    rf"(?<!if ){I} (?:am |are |will |do |have )?(?:not|won'?t|don'?t|can'?t|cannot|ain'?t|didn'?t"
    r"|needn'?t|refuse|never(?= said| promised| agreed))"
    r"(?! (?:forget|miss|believe|wait|want|looking|ready|prepared|know|be late|sure|even|like|feel"
    r"|remember|think|stop|yet|got|sent|started)\b)"
)
_ASKED = re.compile(
    r"(?:(?:is|are|was|does|did|will) (?:it|the|my|there|that|this|i|you|THEDAY)|(?:do|am|should) i"
    r"|(?:do|are) you|when(?:'?s| is| does| do)|what (?:day|time|date)|how (?:many|long)|who(?:'?s"
    r"| is))\b",
    re.IGNORECASE,
)
_ONCE = cue(
    r"(?:i|we) (?:was|were) (?:going|supposed|meant|gonna)|(?:i|we) (?:had|needed|used) to"
    r"|^(?:i |we )?(?:recently )?(?:met|went|saw)(?! to book)|ended (?:at|on)? ?THEDAY|kept meaning"
    r"|(?:died|flew(?: back)?|turned \d+|(?:was|were|wasn'?t)(?: due)?)(?: (?:on|at|until))? THEDAY"
)
_SIGNS_OFF = cue(
    r"^(?:brb|ttyl|bye|see (?:you|ya|u)|(?:talk|speak|chat)(?: to you| soon)? (?:on )?THEDAY)"
    r"|i'?ll (?:let you know|tell you|be back|keep you)"
)
_MOVED = r"moved|pushed|rescheduled|bumped|changed|brought forward|extended"
MOVED = cue(rf"{_MOVED}|now(?: it'?s)? THEDAY")
_MOVES = cue(rf"{_MOVED}|move|reschedul\w+|postponed")


def words_of_moving(text: str) -> set[str]:
    return {word.lower() for word in _MOVES.findall(text)}


def ruled_out(said: str, after: str) -> bool:
    """`said` has THEDAY in the place of its date, and `after` is what follows in the message."""
    if MOVED.search(said) and not _ASKED.match(said):
        return bool(_UNREAL.search(said))
    over = _OVER.search(said)
    to_do = over and re.search(r"\b(?:to|be|get|have|gotta|must|i'?d)\b", said[: over.start()])
    return bool(
        (over and not to_do)
        or _TAKEN_BACK.match(after)
        or _ASKED.match(said)
        or any(sign.search(said) for sign in (_UNREAL, _DENIED, _ONCE, _SIGNS_OFF))
    )
