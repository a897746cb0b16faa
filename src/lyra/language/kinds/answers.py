"""A plain yes, or a plain no."""

import re

_YES = (
    r"(?:yes|yeah|yep|yup|y|confirm|confirmed|i confirm|go ahead|do it|please do"
    r"|s[iíì]|sim|oui|ja|evet|да|是的?|はい)"
)
_POLITE = (
    r"(?:ok|okay|please|pls|go on|do that|thanks|thank you|lyra|i'm sure|all of it"
    r"|(?:forget|delete) it(?: all)?)"
)
_AGREES = re.compile(rf"(?:{_POLITE} )?{_YES}(?: (?:{_YES}|{_POLITE})){{0,4}}")
_NO = (
    r"no|nope|nah|n|cancel|stop|never ?mind|keep it|non|nein|nee|nej|não|hayır|nie|нет|不要?|いいえ"
)
_DECLINES = re.compile(rf"(?:{_NO})(?: thanks| keep it| don't)?")
_WARM = (
    rf"{_YES}|ye|ya|yea|ok|okay|k|sure|alright|all right|fine|good|great|perfect|please|pls|correct"
    r"|right|exactly|absolutely|definitely|indeed|works?|why not|deal|agreed?|do|let's|go for it"
    r"|go on|好的?|vale|dale|claro|d'accord|gerne?|bitte|graag|va bene|tamam"
)
_TAKES_UP = re.compile(rf"(?:\S+ ){{0,4}}?(?:{_WARM})(?!\S)")
_HOLDS_BACK = re.compile(
    rf"(?:{_NO}|(?:i'?m|i am|it'?s|it is) (?:all )?(?:good|fine|ok|okay|alright|set))(?!\S)"
    r"|.*\b(?:(?<!why )not|don'?t|no need|maybe later|i'?ll remember)\b"
)


def agrees(message: str) -> bool:
    return not re.search("[?？¿]", message) and bool(_AGREES.fullmatch(_plain(message)))


def takes_up(message: str) -> bool:
    """Whether it accepts an offer, in any words and perhaps with more. It confirms no deletion."""
    first = _first(message)
    asks = re.match(r"(?:what|when|where|who|how|which|is|are|does|do (?:i|you|they)|can)\b", first)
    return bool(_TAKES_UP.match(first)) and not (asks or holds_back(message))


def holds_back(message: str) -> bool:
    return bool(_HOLDS_BACK.match(_first(message)))


def declines(message: str) -> bool:
    return bool(_DECLINES.fullmatch(_plain(message)))


def _plain(message: str) -> str:
    return " ".join(re.findall(r"[\w']+", message[:500].lower().replace("’", "'")))


def _first(message: str) -> str:
    return _plain(re.split(r"[.!]", message[:500], maxsplit=1)[0])
