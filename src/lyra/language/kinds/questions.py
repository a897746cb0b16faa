"""Telling what kind of thing a message asks."""

import re

_SHORTHAND = {
    "u": "you",
    "ya": "you",
    "ur": "your",
    "r": "are",
    "wat": "what",
    "wht": "what",
    "wen": "when",
    "abt": "about",
    "pls": "please",
    "plz": "please",
    "whatd": "what did",
    "what'd": "what did",
}
_SHORT = re.compile(rf"(?<!\S)(?:{'|'.join(_SHORTHAND)})(?![^\s?!,])")


def spelt_out(text: str) -> str:
    """With "u", "ur" and the like written in full. Capitals are left: R is a language."""
    return _SHORT.sub(lambda match: _SHORTHAND[match[0]], text)


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_ASKS = _cue(
    r"[?？]|^\W*(?:(?:and|but|so|ok|hey|in|on|at|for|from|to|with|about),? )?"
    r"(?:what|when|where|which|who|whose|why|how)\b|^\W*(?:did|do|does|have|has|is|are|was|were"
    r"|am i|tell me|remind me (?:of|what|when|where|who|how|why))\b"
    r"|\b(?:whats|wheres|whos|whens|hows)\b"
    r"|\b(?:what|when|where|which|who|why|how) (?:\w+ )?(?:did|do|does|is|was|are|were|am) "
    r"(?:i|we|my|our|you|your)\b"
)
_YOUR_WORDS = (
    r"(?:did|had|have|'d) you (?:\w+ )?(?:say|said|suggest|recommend|tell|told|advise"
    r"|propose|give|gave|write|wrote|mention|explain|list|come up|draft|pick|call|teach|show"
    r"|send|think|want me)\w*"
    r"|(?<!would )(?<!do )you(?:'ve| had)? (?:said|suggested|recommended|told|advised"
    r"|proposed|gave|wrote|mentioned|explained|listed|came up"
    r"|drafted|picked|showed|sent|shared|taught|had (?:\w+ ){1,2}(?:idea|tip|suggestion)s?)"
    r"|(?:was|were) your (?!day|week|night|morning|evening|name)\w+"
    # "What's your advice?" wants new advice.
    r"|(?:^|(?:repeat|remind me|recap|remember)\b[^.?!]{0,12} )your (?:\w+ )?"
    r"(?:advice|suggestion|recommendation|idea|tip|answer|plan|pick|list|recipe)s?"
)
_HER_WORDS = _cue(rf"\b(?:{_YOUR_WORDS})\b")
_LOOKS_BACK = _cue(
    r"\b(?:remember|recall|earlier|last time|about me|remind me (?:of|what|when|where|who)"
    r"|(?:did|had|have|was|were) (?:i|we)|(?:i|we) (?:said|told|mentioned|decided|discussed)"
    rf"|{_YOUR_WORDS})\b"
)
_ONES_OWN = _cue(
    r"\b(?:my|our|mine|am i|(?:what|where|who|when|which)\b[^.?!]{0,30}\bdo (?:i|we))\b"
)
_WANTS_ADVICE = _cue(
    r"\b(?:should|could|can|shall|would|might) (?:i|we)\b|\bmy best (?:\w+ ){0,2}(?:option|bet)"
    r"|\bhow (?:do (?:i|we|you)|to)\b"
    r"|\b(?:i|we) (?:should|could|can)\b|\b(?:can|could|would|will) you\b"
    r"|\b(?:recommend|suggest|recommendations?|suggestions?|ideas|tips|advice|help me"
    r"|looking for)\b"
    r"|\b(?:what|which)(?:'s| is| are| would be) (?:some|a good|a great|good"
    r"|the (?:best|top|most))\b"
    r"|^\W*(?:please )?(?:help|fix|write|improve|plan|find|give|make|pick|book|draft|explain"
    r"|translate|define|compose|create|calculate|convert|describe)\b"
)
_SPEAKS_OF_SELF = _cue(r"\b(?:i|im|ive|we|my|me|our)\b")
_PLEASANTRY = (
    r"hi+|hey+|hello|hiya|howdy|yo|sup|greetings|morning|afternoon|evening|night|goodnight|bye"
    r"|goodbye|cheerio|cheers|thanks?|thx|ty|ok|okay|k|yes|yeah|yep|no|nope|lol|(?:ha)+|hmm+|cool"
    r"|great|nice|perfect|awesome|sorry|sure|see you|take care|how are you|how'?s it going"
    r"|what'?s up|never mind|got it|sounds good|makes sense"
)
_PADDING = (
    r"lyra|good|there|you|you're|are|so|very|much|most|really|a|lot|that|that's|thats|it|is|was"
    r"|for|now|all|and|the|again|today|later|soon|tomorrow|doing|kind|works|worked|helps?|helped"
    r"|helpful|oh|well|then"
)
_PLEASANTRIES = _cue(rf"\b(?:{_PLEASANTRY})\b")
_PADDED = _cue(rf"\b(?:{_PADDING})(?![\w'])|\W")
_WHEN = _cue(r"^\W*(?:\w+,? )?when\b|\bhow long\b|\b(?:what|which) (?:date|day|month|year|time)\b")
_HOW_MANY = _cue(r"\bhow (?:many|much|old|often)\b|\b(?:number|code|price|size)\b")
_WHY = _cue(r"\bwhy\b|\b(?:reason|inspire|motivat)")
_PAST = _cue(
    r"\b(?:did|was|were|had|used to|before|previous(?:ly)?|originally|first|(?<!how )old|ever"
    r"|ha(?:s|ve) (?:\w+ ){0,2}(?:been|\w+ed|done|gone|seen|made))\b"
)
_POINTS_BACK = _cue(
    r"^\W*(?:and|but|so|what about|how about)\b"
    r"|\b(?:it|its|that|this|there|then|he|him|his|she|her|they|them|their|those|one)\b"
)
_TALK = r"(?:conversation|chat|talk|discussion|session|thread)"
_RECAP = re.compile(
    r"\b(?:summari[sz]e|summary|recap|sum up|tl;?dr)\b(?: \w+){0,3}? "
    rf"(?:(?:our|this|the) (?:\w+ )?{_TALK}|(?:what|everything|all) (?:that )?we|so far)\b"
    r"|^\W*(?:(?:please|can you|could you|give me|a|quick) ){0,5}recap(?:,? please)?\W*$"
    r"|\bwhat (?:have|did) we (?:\w+ )?(?:talk\w*|discuss\w*|cover\w*)(?: about)?(?: so far)?\W*$",
    re.IGNORECASE,
)


def asks_about_own_life(text: str) -> bool:
    """A question that only memory could answer."""
    text = spelt_out(text[-500:])
    if not _ASKS.search(text):
        return False
    own = _LOOKS_BACK.search(text) or (_ONES_OWN.search(text) and not _WANTS_ADVICE.search(text))
    return bool(own)


def asks_for_her_words(text: str) -> bool:
    return bool(_HER_WORDS.search(text))


def looks_something_up(text: str) -> bool:
    """A question of fact, or bare search words; not a request for help, nor a remark."""
    if asks_about_own_life(text) or asks_for_her_words(text):
        return True
    if _WANTS_ADVICE.search(text):
        return False
    return bool(_ASKS.match(text.lstrip())) or not _SPEAKS_OF_SELF.search(text)


def is_small_talk(text: str) -> bool:
    """A greeting, thanks or a goodbye, and nothing else."""
    rest, found = _PLEASANTRIES.subn(" ", text)
    return bool(found) and not _PADDED.sub("", rest)


def speaks_of_self(text: str) -> bool:
    return bool(_SPEAKS_OF_SELF.search(text))


def wants_advice(text: str) -> bool:
    return bool(_WANTS_ADVICE.search(text))


def asks(text: str) -> bool:
    return bool(_ASKS.search(text))


def asks_when(text: str) -> bool:
    return bool(_WHEN.search(text))


def asks_how_many(text: str) -> bool:
    return bool(_HOW_MANY.search(text))


def asks_why(text: str) -> bool:
    return bool(_WHY.search(text))


def about_the_past(text: str) -> bool:
    return bool(_PAST.search(text))


def points_back(text: str) -> bool:
    """It has a word that may stand for something said before."""
    return bool(_POINTS_BACK.search(text))


def asks_for_recap(text: str) -> bool:
    """Of this conversation, and not of a text that comes with the message."""
    return len(text) < 500 and bool(_RECAP.search(" ".join(text.split())))
