"""Readers of chat exports, which are recognised by their content."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from lyra.errors import InvalidInput
from lyra.library.chats import chatgpt, claude, loose, mem0, open_webui, openai
from lyra.library.chats.fields import Record, record, text
from lyra.library.chats.stream import Flaw, Mark, Records
from lyra.library.chats.talk import UNREADABLE
from lyra.library.shapes import File, Read, Skipped

Reader = Callable[[Record, str], Iterator[Read]]
_FORMATS: list[tuple[Callable[[Record], bool], Reader]] = [
    (chatgpt.recognises, chatgpt.read),
    (claude.recognises, claude.read),
    (claude.recognises_project, claude.read_project),
    (open_webui.recognises, open_webui.read),
    (openai.recognises, openai.read),
    (mem0.recognises, mem0.read),
]
_LOOKED_AT = 50  # records, since the first ones may be the bad ones
_LIKE_JSON = re.compile(r'[\s\[]*(?:(?:null|\{\}),\s*)*\{\s*"|(?:\s*\[){100}')


def read_chats(file: File, tz: str) -> Iterator[Read] | None:
    """None if it is no export. The iterator raises `InvalidInput` where the file is broken."""
    for number, item in enumerate(_first_records(file)):
        if number == 0 and record(item).get("format") == "lyra-export":  # it holds secrets
            raise InvalidInput("it is Lyra's own export. Stop her, and give it to `lyra import`")
        broken = number == 0 and isinstance(item, Flaw)
        if broken or _reader(item) or loose.recognises(record(item)):
            return _read(file, tz)
    return None


def is_account_export(file: File) -> bool:
    """Whether it is from ChatGPT or Claude, whose exports come with other files."""
    theirs = (chatgpt.read, claude.read, claude.read_project)
    try:
        return any(_reader(item) in theirs for item in _first_records(file))
    except (InvalidInput, OSError):  # reported when the file is read
        return False


def _first_records(file: File) -> Iterator[object]:
    with file.open() as stream:
        records = Records(stream)
        if _LIKE_JSON.match(records.opening):
            yield from map(_wrapped, islice(records, _LOOKED_AT))


def _wrapped(item: object) -> object:
    return {"messages": item} if isinstance(item, list) else item


def _reader(item: object) -> Reader | None:
    return next((read for recognises, read in _FORMATS if recognises(record(item))), None)


def _read(file: File, tz: str) -> Iterator[Read]:
    lines = loose.Loose(tz)
    try:
        with file.open() as stream:
            for item in map(_wrapped, Records(stream)):
                yield from _take(item, lines, file, tz)
    except (InvalidInput, OSError):
        yield from lines.end()
        raise
    yield from lines.end()


def _take(item: object, lines: loose.Loose, file: File, tz: str) -> Iterator[Read]:
    if item is Mark.END_OF_ARRAY:
        yield from lines.end()
    elif item in (Flaw.CUT, Flaw.DAMAGED):
        raise InvalidInput(Flaw(item).value)
    elif isinstance(item, Flaw):
        if lines.begun:
            lines.talk.leave(item.value)
        else:
            yield Skipped(file.source, item.value, "chats")
    elif read := _reader(item):
        yield from lines.end()
        yield from read(record(item), tz)
    elif loose.recognises(record(item)):
        yield from lines.add(record(item))
    elif lines.begun:
        lines.talk.leave(UNREADABLE)
    else:
        yield Skipped(text(record(item).get("title")) or file.source, UNREADABLE, "chats")
