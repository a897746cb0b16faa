"""OpenAI's messages, one by one or as `{messages: [...]}`."""

from collections.abc import Iterator
from datetime import datetime

from lyra.library.chats.fields import Record, joined, listed, moment, record, text
from lyra.library.chats.talk import MACHINERY, Talk
from lyra.library.shapes import Read


def is_message(message: Record) -> bool:
    return "role" in message and ("content" in message or "tool_calls" in message)


def add(talk: Talk, message: Record, tz: str) -> None:
    words = joined(message.get("content"))
    if message.get("tool_calls") and not words:
        talk.leave(MACHINERY)
    else:
        talk.add(text(message.get("role")), words, _time(message, tz), text(message.get("name")))


def recognises(chat: Record) -> bool:
    return any(is_message(record(message)) for message in listed(chat.get("messages")))


def read(chat: Record, tz: str) -> Iterator[Read]:
    talk = Talk()
    for message in chat["messages"]:
        add(talk, record(message), tz)
    # An id here may be only a row's number, which another file would use again.
    yield talk.chat(None, text(chat.get("title")), _time(chat, tz))


def _time(item: Record, tz: str) -> datetime | None:
    return moment(item.get("at") or item.get("timestamp") or item.get("created_at"), tz)
