"""The records of a JSON array or of JSON lines, one at a time, in little memory.

The standard decoder reads each record. Streaming parsers built on YAJL give up at a lone
surrogate or a NaN, and real exports hold both.
"""

import codecs
import json
import re
from collections.abc import Iterator
from enum import Enum
from typing import IO

from lyra.language.text.json_size import holds_over

CHUNK = 1 << 20
MAX_RECORD_CHARS, MAX_RECORD_VALUES = 64_000_000, 5_000_000

_FILLED = re.compile(r"[^\s\ufeff]")
_FRESH_LINE = re.compile(r"[\r\n][\[{]")
_STRUCTURE = re.compile(r'\\.|["\[\]{}]', re.DOTALL)
_DECODER = json.JSONDecoder()
_LONGEST_TOKEN = 16  # an error this near the end of the text may only be a token cut in two


class Flaw(Enum):
    CUT = "its JSON is cut off before the end"
    DAMAGED = "its JSON is damaged, and the rest of it cannot be read"
    LINE = "a line of its JSON is cut off or damaged"
    DEEP = "its JSON is nested too deeply"
    LARGE = "one record of its JSON is over 64 million characters"
    CROWDED = "one record of its JSON holds over 5 million values"


class Mark(Enum):
    END_OF_ARRAY = "]"


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("lyra-western", _as_western)


class Records:
    """Gives each element of an outermost array, each other outermost value, marks and flaws."""

    def __init__(self, stream: IO[bytes]) -> None:
        head = stream.read(4096)
        encoding = json.detect_encoding(head)
        errors = "lyra-western" if encoding.startswith("utf-8") else "replace"
        self._decode = codecs.getincrementaldecoder(encoding)(errors).decode
        self._stream, self._text, self._at = stream, self._decode(head), 0
        self.opening = self._text

    def __iter__(self) -> Iterator[object]:
        inside = False
        value: object = None
        while char := self._peek():
            if char in ",]" or (char == "[" and not inside):
                self._at += 1
                if char != ",":
                    inside = char == "["
                if char == "]":
                    yield Mark.END_OF_ARRAY
            elif inside and isinstance(value, dict) and self._text.startswith("\n[", self._at - 1):
                self._at += 1  # the line before was an array too, and was cut
                yield Flaw.LINE
                yield Mark.END_OF_ARRAY
            elif isinstance(value := self._value(), Flaw):
                broken = value in (Flaw.CUT, Flaw.DAMAGED)
                if inside and not broken and self._pass_over():
                    yield value
                    continue
                yield Flaw.LINE if self._next_line() and broken else value
                if inside and self._peek() == "[":
                    yield Mark.END_OF_ARRAY
                inside = False
            else:
                yield value
        if inside:
            yield Flaw.CUT

    def _more(self, size: int) -> bool:
        data = self._stream.read(size)
        if data:
            done = max(self._at - 1, 0)  # one character stays, to tell the start of a line
            self._text, self._at = self._text[done:] + self._decode(data), self._at - done
        return bool(data)

    def _peek(self) -> str:
        while not (found := _FILLED.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._more(CHUNK):
                return ""
        self._at = found.start()
        return found[0]

    def _value(self) -> object:
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                return Flaw.DEEP
            except json.JSONDecodeError as error:
                near_end = error.pos >= len(self._text) - _LONGEST_TOKEN
                if not near_end and not error.msg.startswith("Unterminated"):
                    return Flaw.DAMAGED
            except ValueError:  # a number of thousands of digits
                return Flaw.DAMAGED
            else:
                return value
            held = len(self._text) - self._at
            if held > MAX_RECORD_CHARS:
                return Flaw.LARGE
            # Doubling keeps the retries on one long record linear.
            if not self._more(max(CHUNK, min(held, MAX_RECORD_CHARS - held))):
                return Flaw.CUT
            if holds_over(self._text, MAX_RECORD_VALUES, self._at):
                return Flaw.CROWDED

    def _pass_over(self) -> bool:
        """Moves past a value without decoding it. False if the file or its line ends first."""
        depth, quoted = 0, False
        while True:
            while not (found := _STRUCTURE.search(self._text, self._at)):
                self._at = max(self._at, len(self._text) - 1)  # it may be half of an escape
                if not self._more(CHUNK):
                    return False
            if depth and _FRESH_LINE.match(self._text, found.start() - 1):
                self._at = found.start() - 1
                return False
            self._at, quoted = found.end(), quoted != (found[0] == '"')
            if not quoted:
                depth += (found[0] in "[{") - (found[0] in "]}")
                if not depth:
                    return True

    def _next_line(self) -> bool:
        """Moves to the next line that begins a record, if there is one."""
        while not (found := _FRESH_LINE.search(self._text, self._at)):
            self._at = max(len(self._text) - 1, 0)
            if not self._more(CHUNK):
                self._at = len(self._text)
                return False
        self._at = found.start() + 1
        return True
