"""Chat-format JSONL, as fine-tuning tools take it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from lyra.errors import InvalidInput
from lyra.language.text.clean import clean
from lyra.llm.adapters.shaping import Systems, fold
from lyra.llm.protocol import Message
from lyra.store.scratch import publish, scratch
from lyra.voice.replies import Reply
from lyra.voice.shapes import Chat, Example

LARGEST = 200_000_000  # bytes
_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}


def chats(replies: Iterable[Reply]) -> list[dict[str, Any]]:
    return [{"messages": [*_alternating(r.example.prompt), *_said(r)]} for r in replies]


def pairs(replies: Iterable[Reply]) -> list[dict[str, Any]]:
    """Two replies to one message, of which the user's thumbs put one above the other."""
    by_message: dict[str, list[Reply]] = {}
    for reply in replies:
        by_message.setdefault(reply.message_id, []).append(reply)
    return [
        {"prompt": _alternating(a.example.prompt), "chosen": _said(a), "rejected": _said(b)}
        for versions in by_message.values()
        for (at, a), (other_at, b) in product(enumerate(versions), repeat=2)
        # One without a thumb counts as worse only if the user then asked for another.
        if a.rating > 0 and (b.rating < 0 or (b.rating == 0 and other_at < at))
        if a.example.reply != b.example.reply and _draft(a) == _draft(b)
    ]


def write(target: Path, rows: Sequence[dict[str, Any]]) -> None:
    try:
        with scratch(target.parent) as folder:
            (made := folder / "rows").touch(mode=0o600)
            with made.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{_line(row)}\n" for row in rows)
            publish(made, target)
    except OSError as error:
        raise InvalidInput(f"{target} cannot be written: {error.strerror}.") from None


def read(file: Path) -> list[Example]:
    """One chat a line, or a JSON list of them. Its last message is the reply to learn."""
    try:
        if file.stat().st_size > LARGEST:
            raise InvalidInput(f"{file} is over {LARGEST // 10**6} MB.")
        raw = file.read_bytes()
        text = raw.decode(json.detect_encoding(raw))
    except OSError as error:
        raise InvalidInput(f"{file} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InvalidInput(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    examples = []
    for number, row in enumerate(_rows(file, text), 1):
        try:
            examples.append(_example(row))
        except ValueError as error:
            raise InvalidInput(f"{file}, example {number}: {error}.") from None
    if not examples:
        raise InvalidInput(f"{file} holds no examples.")
    return examples


def _rows(file: Path, text: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(), 0
    while True:
        while at < len(text) and (text[at].isspace() or text[at] in "\ufeff\x1a"):
            at += 1
        if at == len(text):
            return
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InvalidInput(f"{file}, line {error.lineno}, is not JSON: {error.msg}.") from None
        except (RecursionError, ValueError):
            raise InvalidInput(f"{file} has JSON that is too deep or too long.") from None
        yield from value if isinstance(value, list) else [value]


def _example(row: Any) -> Example:
    if not isinstance(row, dict) or not isinstance(row.get("messages"), list):
        paired = isinstance(row, dict) and "chosen" in row
        raise ValueError(
            "it is a preference pair, not a chat" if paired else 'it has no "messages"'
        )
    chat = [_message(message) for message in row["messages"]]
    asked = [message["content"] for message in chat if message["role"] == "user"]
    if not asked or chat[-1]["role"] != "assistant" or not chat[-1]["content"].strip():
        raise ValueError("it needs a user's message, and must end with the assistant's reply")
    return Example(chat[:-1], chat[-1]["content"].strip(), asked[0])


def _message(given: Any) -> dict[str, str]:
    named = str(given.get("role")) if isinstance(given, dict) else ""
    if not (role := _ROLES.get(named.strip().lower())):
        raise ValueError('each message needs a "role" of system, user or assistant')
    content = given.get("content")
    if isinstance(content, list):
        parts = [part.get("text") if isinstance(part, dict) else None for part in content]
        content = "\n".join(map(str, parts)) if all(isinstance(p, str) for p in parts) else None
    if not isinstance(content, str):
        raise ValueError('each message needs text as its "content"')
    return {"role": role, "content": clean(content)}


def _alternating(prompt: Chat) -> list[dict[str, str]]:
    """As Lyra sends it to a model whose template takes only a leading system message."""
    roles: list[Any] = [message["role"] for message in prompt]
    given = [Message(role, m["content"]) for role, m in zip(roles, prompt, strict=True)]
    return [{"role": m.role, "content": m.content} for m in fold(given, Systems.FIRST)]


def _said(reply: Reply) -> list[dict[str, str]]:
    return [{"role": "assistant", "content": reply.example.reply}]


def _draft(reply: Reply) -> str:
    """Between rewordings of different drafts, a thumb says nothing about the wording."""
    notes = [message["content"] for message in reply.example.prompt if message["role"] == "system"]
    return notes[-1].partition("<draft>")[2]


def _line(row: dict[str, Any]) -> str:
    """Some readers end a line at these too."""
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(row, ensure_ascii=False).translate(breaks)
