"""Chats whose messages are records of their own, as in JSON lines."""

from collections.abc import Iterator
from datetime import datetime

from lyra.library.chats import openai, sillytavern
from lyra.library.chats.fields import Record
from lyra.library.chats.talk import Talk
from lyra.library.shapes import Chat

# A chat is held in memory and stored in one transaction, so an endless log becomes several.
MAX_MESSAGES, MAX_CHARS = 20_000, 20_000_000


def recognises(line: Record) -> bool:
    return openai.is_message(line) or sillytavern.is_message(line) or sillytavern.is_header(line)


class Loose:
    def __init__(self, tz: str) -> None:
        self._tz = tz
        self._title = ""
        self._at: datetime | None = None
        self._chars = 0
        self.talk = Talk()

    @property
    def begun(self) -> bool:
        return bool(self.talk.said or self.talk.left_out)

    def add(self, line: Record) -> Iterator[Chat]:
        before = len(self.talk.said)
        if openai.is_message(line):
            openai.add(self.talk, line, self._tz)
        elif sillytavern.is_message(line):
            sillytavern.add(self.talk, line, self._tz)
        else:
            yield from self.end()
            self._title, self._at = sillytavern.header(line, self._tz)
        self._chars += sum(len(said.content) for said in self.talk.said[before:])
        if len(self.talk.said) >= MAX_MESSAGES or self._chars >= MAX_CHARS:
            yield from self.end()

    def end(self) -> Iterator[Chat]:
        if self.begun:
            yield self.talk.chat(None, self._title, self._at)
            self.talk, self._chars = Talk(), 0
