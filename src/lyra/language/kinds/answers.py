"""A plain yes, or a plain no."""

import re

_YES = r"(?:yes|yeah|yep|yup|y|confirm|confirmed|i confirm|go ahead|do it|please do)"
_POLITE = (
    r"(?:ok|okay|please|thanks|thank you|lyra|i'm sure|all of it|(?:forget|delete) it(?: all)?)"
)
_AGREES = re.compile(rf"(?:{_POLITE} )?{_YES}(?: (?:{_YES}|{_POLITE})){{0,4}}")
_DECLINES = re.compile(r"(?:no|nope|n|cancel|stop|never ?mind|keep it)(?: thanks| keep it| don't)?")


def agrees(message: str) -> bool:
    return "?" not in message and bool(_AGREES.fullmatch(_plain(message)))


def declines(message: str) -> bool:
    return bool(_DECLINES.fullmatch(_plain(message)))


def _plain(message: str) -> str:
    return " ".join(re.findall(r"[\w']+", message[:500].lower().replace("’", "'")))
