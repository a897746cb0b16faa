"""What a message asks of the user's notes."""

import re
from dataclasses import dataclass
from typing import Literal

from lyra.language.cues import cue, plain
from lyra.language.talk.politeness import bare

Act = Literal["make", "append", "save", "list", "show", "delete"]
WHOLE_CHAT = -1
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_HEAD = 400  # characters at either end of a message in which a command is looked for
_LEAD = (
    r"\s{0,9}(?:(?:hey|hi|oh|ok|okay|so|and|also|just|please|pls|lyra|thanks|now"
    r"|(?P<asks>(?:can|could|would|will) (?:you|u)))[ ,.!:]{1,3}){0,5}"
)
_NAME = r"(?P<name>[^\n:]{1,120}?)"
_CALLED = r"(?:called|named|titled|entitled)"
_THEN = r"(?: ?:(?!//)| ?\n| [-–—] )"
_NEW = r"(?:(?:make|take|create|add|save|start)(?: me)? a (?:new |quick )?|(?:new|quick) )note"
_WHICH = (
    rf"(?:(?P<whose>my|our|the|that|this) )?(?:notes? (?:{_CALLED}|about|on|for) (?P<after>[^\n:]"
    rf"{{1,120}}?)|(?:{_NAME} )??note(?P<many>s)?)"
)
_THAT = r"(?:that|this|it|(?:your|that|the) (?:last )?(?:reply|answer|message|response))"
_TALK = (
    rf"(?:{_THAT}|(?:the |our )?last (?P<count>\d{{1,4}}|{'|'.join(_COUNTS)}) messages?"
    r"|(?P<chat>(?:this|our|the) (?:whole |entire )?(?:chat|conversation)))"
)


def _forms(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.I) for pattern in patterns]


_SHORT: dict[Act, list[re.Pattern[str]]] = {
    "save": _forms(
        rf"(?:save|keep|store|turn|put|make|add) {_TALK} (?:(?:as|into|in|to) )?(?:a (?:new )?note"
        rf"|(?:my )?notes)(?:,? (?:{_CALLED}|and call it) {_NAME})?",
        rf"(?:note|jot|write) {_THAT} down|(?:make|take) a note of {_THAT}",
    ),
    "append": _forms(rf"(?:add|append|save|put) {_TALK} (?:to|in|into|on) {_WHICH}"),
    "make": _forms(rf"{_NEW} {_CALLED} {_NAME}"),
    "list": _forms(
        r"(?:(?:(?:show|list|see|view|open|read|give)(?: me)?|what(?: are|'?s in)) )?(?:all )?"
        r"(?:of )?my notes(?: tagged (?P<name>.+))?|(?:show|list)(?: all)? notes"
        r"|what notes (?:do i have|have i got)|do i have any notes"
    ),
    "show": _forms(
        rf"(?:(?:show|open|read|view|pull up|bring up)(?: me)?|what(?:'?s| is) (?:in|on)) {_WHICH}",
        rf"what do(?:es)? {_WHICH} say",
    ),
    "delete": _forms(rf"(?:delete|remove) {_WHICH}"),
}
# The text follows these.
_MAKES = _forms(
    rf"{_LEAD}(?:{_NEW}|note)(?: (?:{_CALLED} {_NAME}|(?:for|in|on"
    rf"|about) (?P<topic>[^\n:]{{1,80}}?)))?{_THEN}",
    rf"{_LEAD}(?:(?:note|jot|write|take) (?:(?:this|that) )?down|note this|(?:save|keep) this as a"
    rf" note(?: {_CALLED} {_NAME})?){_THEN}",
    rf"{_LEAD}(?:{_NEW}(?: that| saying| of|,)|(?:note|jot|write) down that),? ",
    rf"{_LEAD}(?:note|jot) down (?!(?:some|a few|\d+|{'|'.join(_COUNTS)}) (?:\w+ )?(?:ideas|ways"
    r"|tips|thoughts|options|examples|reasons)\b)",
    rf"{_LEAD}(?P<loose>note that),? ",
)
_APPENDS = re.compile(rf"{_LEAD}(?:add|append)(?: this)? to {_WHICH}(?:{_THEN}| that )", re.I)
_ADDS = re.compile(rf"{_LEAD}(?:add|append|put|jot down|jot)(?: that)?[ :\n]", re.I)
_TO_NOTE = re.compile(
    rf"\s(?:to|in|into|on) (?=(?:my|our|the|that|this|notes?)\b){_WHICH}"
    r"(?:,? (?:please|thanks))?[.!?\s]{0,9}$",
    re.I,
)
_FOR_SELF = re.compile(r"(?:my)?self|me|later|you", re.I)
# "Note that…" is also how people give her the background of a request.
_REQUEST = cue(
    r"^(?:this(?! (?:week|month|year))|these|it|you|your)|the (?:above|following)|(?:can|could"
    r"|would) you|remind me|(?:(?<=[.,;] )|(?<=\n)|(?<=\bso ))(?:please|fix|write|rewrite|explain"
    r"|give|tell|help|suggest|make|show|keep|how|what|why)"
)
_QUESTION = re.compile(r"\?(?!\w)")


@dataclass(frozen=True)
class Command:
    act: Act
    name: str = ""  # a title, words from one, or a tag to list
    text: str = ""
    messages: int = 0  # so many of the last, or `WHOLE_CHAT`; with no text either, her last reply
    mine: bool = False  # "my … note" can only be one of the user's
    topic: str = ""  # a project's name, or else a title


def command(message: str) -> Command | None:
    short = "" if "\n" in message.strip() else bare(message)
    for act, forms in _SHORT.items():
        if said := next(filter(None, (form.fullmatch(short) for form in forms)), None):
            return _command(act, said)
    head = plain(message[:_HEAD])
    if said := _APPENDS.match(head):
        text = message[said.end() :].strip()
        return _command("append", said, text) if text else None
    return _appended(message, head) or _made(message, head)


def _appended(message: str, head: str) -> Command | None:
    if not (verb := _ADDS.match(head)):
        return None
    tail = plain(message)
    # The last "to my…", since the text may hold one too.
    for start in range(len(message) - 1, max(verb.end(), len(message) - _HEAD), -1):
        if said := _TO_NOTE.match(tail, start):
            text = _unquoted(message[verb.end() : start])
            return _command("append", said, text) if text else None
    return None


def _made(message: str, head: str) -> Command | None:
    if not (said := next(filter(None, (form.match(head) for form in _MAKES)), None)):
        return None
    text, parts = message[said.end() :].strip(), said.groupdict()
    if parts["asks"]:
        text = text.removesuffix("?")
    if not text or _FOR_SELF.fullmatch(parts.get("topic") or ""):
        return None
    loose = parts.get("loose") or said[0].lower().strip(" :\n") == "note"
    if loose and (_QUESTION.search(text) or "```" in text or _REQUEST.search(plain(text))):
        return None
    return _command("make", said, text)


def _command(act: Act, said: re.Match[str], text: str = "") -> Command:
    parts = {name: value for name, value in said.groupdict().items() if value}
    name = _unquoted(parts.get("name") or parts.get("after", ""))
    count = parts.get("count", "").lower()
    messages = _COUNTS.index(count) + 1 if count in _COUNTS else int(count or 0)
    mine = parts.get("whose", "").lower() in ("my", "our")
    if act == "append" and not name and "many" in parts:
        act = "make" if text else "save"
    topic = _unquoted(parts.get("topic", ""))
    return Command(act, name, text, WHOLE_CHAT if "chat" in parts else messages, mine, topic)


def _unquoted(text: str) -> str:
    text = text.strip()
    quoted = len(text) > 2 and plain(text[0] + text[-1]) in ('""', "''")
    return text[1:-1] if quoted else text
