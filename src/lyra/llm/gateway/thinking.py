"""Keeps a model's thinking out of its reply, however the stream is cut into chunks."""

import re

from lyra.llm.protocol import Retract, Text

MAX_SUSPECT_CHARS = 12_000  # held on the strength of an opening alone
MAX_OPENING_CHARS = 80
SPAN_CHARS = 200  # how far past a tag the end of its code span is looked for
FENCE_CHARS = 2_000

_TAGS = ("<think>", "<thinking>", "</think>", "</thinking>")
_MARK = re.compile(r"</?think(?:ing)?>|`{1,16}|~{1,16}|\n|<", re.IGNORECASE | re.ASCII)
_FILLERS = ("okay", "ok", "alright", "hmm", "so", "well", "first", "lets see", "let me see")
_SELF_TALK = (
    *(
        f"{who} {verb}"
        for who in ("the user", "user")
        for verb in ("is", "has", "just", "wants", "asks", "asked", "says", "said", "mentioned")
    ),
    *(
        f"{who} {must} {verb}"
        for who in ("we", "i")
        for must in ("need to", "have to", "should")
        for verb in ("answer", "respond", "reply", "figure out")
    ),
    "let me think",
    "let me figure",
    "thinking process",
)


def _is_self_talk(opening: str) -> bool | None:
    """None while the text could still go either way."""
    rest = re.sub(r"[\s,.:!]+", " ", re.sub("['\u2019]", "", opening.lower()))
    while filler := next((f for f in _FILLERS if rest.startswith(f"{f} ")), None):
        rest = rest[len(filler) + 1 :]
    if any(rest.startswith(f"{phrase} ") for phrase in _SELF_TALK):
        return True
    possible = any(phrase.startswith(rest) for phrase in (*_FILLERS, *_SELF_TALK))
    return None if possible and len(opening) < MAX_OPENING_CHARS else False


class ThinkingFilter:
    """One for each reply. `hold` is for models whose template opens the thinking for them."""

    def __init__(self, hold: bool) -> None:
        self.unopened = False  # thinking was closed that had never been opened
        self._hold = hold
        self._suspect: bool | None = hold or None  # may the text so far be thinking?
        self._opening = ""
        self._unread = ""  # cannot be judged until more arrives
        self._held: list[str] = []
        self._length = 0  # of the reply so far, held or not
        self._out: list[str] = []
        self._sent = self._retract = self._tagged = self._inside = False
        self._code = ""  # the marks that opened the current span or fence
        self._fenced = False
        self._line_start = True

    def feed(self, text: str) -> list[Text | Retract]:
        self._scan(self._unread + text, last=False)
        retract, self._retract = self._retract, False
        return [Retract(), *self._take()] if retract else [*self._take()]

    def end(self, finished: bool) -> list[Text]:
        """`finished` is false if the reply was cut off or ran out of tokens."""
        half_tag = len(self._unread) > 1 and _begins_tag(self._unread)
        self._scan("" if half_tag and not finished else self._unread, last=True)
        if finished or not (self._hold and self._suspect):
            self._out += self._held
        self._held = []
        return self._take()

    def _take(self) -> list[Text]:
        text, self._out = "".join(self._out), []
        self._sent = self._sent or bool(text)
        return [Text(text)] if text else []

    def _scan(self, text: str, *, last: bool) -> None:
        at = 0
        while match := _MARK.search(text, at):
            self._say(text[at : match.start()])
            if not self._mark(match, last):
                self._unread = text[match.start() :]
                return
            at = match.end()
        self._say(text[at:])
        self._unread = ""

    def _mark(self, match: re.Match[str], last: bool) -> bool:
        """False if what the mark means depends on text that has yet to come."""
        mark, text = match[0], match.string
        if mark.lower() in _TAGS:
            quoted = self._quoted(match, last)
            if quoted is None:
                return False
            if not quoted:
                self._tag(closing=mark[1] == "/")
                return True
        elif mark == "<":
            if not last and _begins_tag(text[match.start() : match.start() + 12]):
                return False
        elif mark != "\n" and match.end() == len(text) and not last:
            return False
        elif not self._inside:
            self._track_code(mark)
        self._say(mark)
        return True

    def _track_code(self, mark: str) -> None:
        if self._fenced:
            if mark.startswith(self._code):
                self._code, self._fenced = "", False
        elif mark in ("\n", self._code):
            self._code = ""
        elif not self._code:
            self._fenced = self._line_start and len(mark) >= 3
            self._code = mark if self._fenced or mark[0] == "`" else ""

    def _quoted(self, tag: re.Match[str], last: bool) -> bool | None:
        """Code counts only if it ends, so that a stray backtick cannot let thinking out."""
        if not self._code or (self._fenced and not self._suspect):
            return bool(self._code)
        reach = FENCE_CHARS if self._fenced else SPAN_CHARS
        ahead = tag.string[tag.end() : tag.end() + reach]
        line, newline, _ = (ahead, "", "") if self._fenced else ahead.partition("\n")
        if self._code in line:
            return True
        return False if newline or last or len(ahead) == reach else None

    def _tag(self, *, closing: bool) -> None:
        if closing and not self._inside:
            self.unopened = self.unopened or not self._tagged
            self._retract = self._retract or self._sent
            self._held, self._out, self._length, self._sent = [], [], 0, False
        elif self._suspect and self._held:
            self._held, self._length = [], 0
        self._out += self._held
        self._held, self._suspect = [], False
        self._inside, self._tagged = not closing, True
        self._code, self._fenced, self._line_start = "", False, True

    def _say(self, text: str) -> None:
        if not self._length:
            text = text.lstrip()
        if self._inside or not text:
            return
        self._line_start = text == "\n" or (self._line_start and text.isspace())
        self._length += len(text)
        self._held.append(text)
        if self._suspect is None:
            self._opening = (self._opening + text)[:MAX_OPENING_CHARS]
            self._suspect = _is_self_talk(self._opening)
        if self._suspect is False or (not self._hold and self._length > MAX_SUSPECT_CHARS):
            self._out += self._held
            self._held = []


def _begins_tag(text: str) -> bool:
    return any(tag.startswith(text.lower()) for tag in _TAGS)
