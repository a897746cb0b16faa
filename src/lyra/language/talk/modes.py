"""What a message asks of modes. Which modes exist is for the caller to say."""

import re
from dataclasses import dataclass

from lyra.language.talk.politeness import LONGEST, bare

NAME = r"[^\W\d_](?:[^\W_]|-)*"
_MODE = rf"(?:the |my )?(?P<name>{NAME}) mode(?: now| again)?"
_PLAINLY = [
    re.compile(rf"(?:switch|change)(?: me| us)?(?: back| over)? (?:to|into) {_MODE}", re.I),
    re.compile(rf"(?:(?:switch|change|set)(?: the)? modes? to|/mode|mode:) (?P<name>{NAME})", re.I),
]
_LOOSELY = re.compile(
    rf"(?:(?:(?:go |get )?back|go|return) (?:to|into) |put (?:me|us) in(?:to)? |enter |start |use "
    rf"|turn on |activate )?{_MODE}(?: on)?",
    re.I,
)
_LEAVING = [
    re.compile(rf"(?:leave|exit|end|stop|quit|turn off|(?:get |switch )?out of) {_MODE}", re.I),
    re.compile(rf"(?:turn )?{_MODE} off", re.I),
]
_WATCH = r"(?:the |my )?tilt[ -](?:watch(?:ing)?|warnings?|alerts?|checks?)"
_TILT = r"(?:watch(?:ing)?(?: me)?(?: for| my)?|warn(?:ing)? me (?:about|of)) tilt(?:ing)?"
_OFF = re.compile(
    rf"(?:(?:turn|switch) off|disable|stop|no more) {_WATCH}|(?:turn |switch )?{_WATCH} off"
    rf"|(?:stop|quit|don'?t|do not) {_TILT}(?: any ?more)?",
    re.I,
)
_ON = re.compile(
    rf"(?:(?:(?:turn|switch)(?: back)? on|enable|resume|start) {_WATCH}"
    rf"|(?:turn |switch )?{_WATCH}(?: back)? on|(?:start |resume )?{_TILT})(?: again)?",
    re.I,
)
_WHICH = re.compile(
    r"(?:what|which) mode (?:is this(?: chat)?(?: in)?|(?:are (?:we|you)|am i) in)(?: now)?"
    r"|(?:what|which) modes (?:are there|do (?:you|i) have)"
    rf"|(?:list|show)(?: me)?(?: my| the| your)? modes|/modes?|is {_WATCH} (?:on|off)",
    re.I,
)


@dataclass(frozen=True)
class Switch:
    name: str
    plainly: bool = False  # an order even if no mode has that name, which "beast mode" is not
    leave: bool = False
    more: bool = False  # the message goes on


def switch(message: str) -> Switch | None:
    if whole := _switch(bare(message), more=False):
        return whole
    for cut in re.finditer(r"[,.:;!]\s|\n| and ", message[:LONGEST]):
        if found := _switch(bare(message[: cut.start()]), more=True):
            # "Cash mode, what is that?" only speaks of it.
            return found if found.plainly or "?" not in message else None
    return None


def watching(message: str) -> bool | None:
    """Whether tilt should be watched from now on. None if it does not say."""
    text = bare(message)
    return False if _OFF.fullmatch(text) else True if _ON.fullmatch(text) else None


def asks_which(message: str) -> bool:
    return bool(_WHICH.fullmatch(bare(message)))


def _switch(text: str, *, more: bool) -> Switch | None:
    for form in (*_PLAINLY, *_LEAVING, _LOOSELY):
        if said := form.fullmatch(text):
            return Switch(said["name"].lower(), form in _PLAINLY, form in _LEAVING, more)
    return None
