"""SillyTavern's JSON lines: a header, which old group chats lack, then a message a line."""

import re
from contextlib import suppress
from datetime import datetime

from lyra.library.chats.fields import Record, moment, text
from lyra.library.chats.talk import HIDDEN, Talk

_STAMP = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s")
_WRITTEN = re.compile(r"[A-Za-z]{3,9} \d\d?, \d{4} \d\d?:\d\d ?[apAP][mM]")


def is_header(line: Record) -> bool:
    return "chat_metadata" in line or ("user_name" in line and "character_name" in line)


def header(line: Record, tz: str) -> tuple[str, datetime | None]:
    """The chat's title and start."""
    name = text(line.get("character_name"))
    title = "" if name in ("", "unused") else f"Chat with {name}"
    return title, _time(line.get("create_date"), tz)


def is_message(line: Record) -> bool:
    return "mes" in line and ("is_user" in line or "name" in line)


def add(talk: Talk, line: Record, tz: str) -> None:
    if line.get("is_system"):
        talk.leave(HIDDEN)
    else:
        role = "user" if line.get("is_user") else "assistant"
        talk.add(role, text(line["mes"]), _time(line.get("send_date"), tz), text(line.get("name")))


def _time(value: object, tz: str) -> datetime | None:
    with suppress(ValueError):
        if found := _STAMP.match(text(value)):
            year, month, day, hour, minute, second = map(int, found.groups())
            value = f"{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"
        elif _WRITTEN.fullmatch(text(value)):
            from dateutil.parser import parse

            value = parse(text(value))
    return moment(value, tz)
