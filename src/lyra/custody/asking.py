"""Reading a request to forget."""

import re

from lyra.language.text.terms import terms

MAX_CHARS = 500
_LEAD = (
    r"(?:(?:hey|hi|oh|ok|okay|so|and|also|now|just|wait|sorry|actually|please|pls|lyra|kindly"
    r"|(?:can|could|would|will) you|i (?:want|need|would like) you to|i'd like you to"
    r"|never ?mind|on second thoughts?)[ ,.!:]+){0,6}"
)
_ERASE = "(?:forget|erase|delete|remove|wipe|purge)"
_SAID = (
    r"(?:(?:i|we)(?:'ve| have)?(?: just| ever)? "
    r"(?:said|told you|mentioned|wrote|written|shared|discussed|talked|spoke)"
    r"|you(?:'ve| have)? (?:know|remember|have|learned|learnt|heard|stored|saved))"
    r"(?: to you| with you)?(?: earlier| before| yesterday| today)?"
)
_WHAT = (
    r"(?:what|whatever|everything|anything|all|(?:all )?(?:the|that) (?:things?|stuff|part|bit))"
)
_ABOUT = "(?:about|regarding|concerning|on|of|to do with|related to)"
_REMARK = "(?:last|previous|earlier|first|question|message|request|comment|instruction)"
_FORMS = (
    rf"{_ERASE} (?:about )?{_WHAT} (?:that )?{_SAID} {_ABOUT} (.+)",
    rf"{_ERASE} (?:that )?(?:i|we) (?:ever )?"
    r"(?:mentioned|brought up|(?:told you|said anything|talked|spoke) about) (.+)",
    r"forget (?:that )?i (?:ever )?(?:said|told you) (?:that )?(.+)",
    rf"{_ERASE} (?:all |any |every |your |our |the ){{1,3}}"
    rf"(?:memory|memories|mentions?|traces?|conversations?) {_ABOUT} (.+)",
    rf"{_ERASE} (?:about )?(.+) from (?:your )?(?:memory|memories)",
    r"(?:forget|erase|wipe) (?:everything|anything) (?:about|regarding|to do with) (.+)",
    r"forget that ((?:i|i'm|my|we|our) .+)",
    rf"forget (?:the|our|that) (?!(?:{_REMARK}|above) )"
    r"((?:[\w'-]+ ){1,3}(?:code|pin|pass(?:word|code)|address|number))\W*",
)
_ASKS = [re.compile(_LEAD + form, re.IGNORECASE) for form in _FORMS]
_BARE = re.compile(rf"{_LEAD}forget (?:(?:all )?about |(?=my ))(?!my {_REMARK})(.+)", re.IGNORECASE)
_THE = re.compile(rf"{_LEAD}forget (?:the|our|that) (?!{_REMARK})(.+)", re.IGNORECASE)
_SENTENCE = re.compile(r"(?<=[.!?]) (?=(?:please|can you|could you|lyra)\b)", re.IGNORECASE)
_TAIL = re.compile(
    r"(?:(?<![ ,])[ ,]++(?:please|thanks|thank you|lyra|ok|okay|for good|forever|completely"
    r"|entirely|permanently|earlier|before|just now|for me|will you|would you)){1,8}$",
    re.IGNORECASE,
)
_VAGUE = frozenset(terms("anything everything something thing stuff now"))


def topic(message: str) -> str | None:
    """What the message asks her to forget. A later sentence counts if it is put to her."""
    return next(filter(None, map(_topic, _SENTENCE.split(_tidied(message)))), None)


def thing(message: str) -> str | None:
    """What "forget the allotment" names. It may as well only set something aside."""
    named = _THE.fullmatch(_tidied(message))
    return _topic(f"forget about {named[1]}") if named else None


def _tidied(message: str) -> str:
    """Empty if it is too long to be a request."""
    return " ".join(message.replace("’", "'").split()) if len(message) <= MAX_CHARS else ""


def _topic(text: str) -> str | None:
    asked = next(filter(None, (form.fullmatch(text) for form in _ASKS)), None)
    # "Forget about the budget, what would you buy?" only sets something aside.
    bare = None if asked else _BARE.fullmatch(text)
    if not (match := asked or bare):
        return None
    whole = _TAIL.sub("", match[1].rstrip(" .!?"))
    words, *rest = re.split(r"[,;!?] |(?<!\b[A-Z]r)(?<!\bMrs)(?<!\b[A-Z])\. | [-–—] ", whole)
    if bare and (rest or len(words.split()) > 4 or re.search(r"\b(?:for now|and)\b", words)):
        return None
    words = _TAIL.sub("", words).strip(" \"'“”‘«»")
    named = set(terms(words)) - _VAGUE or (words.istitle() and words not in ("It", "That", "This"))
    return words if named else None
