"""ChatGPT's export: each chat is a tree of messages, of which one branch was on the screen."""

import re
from collections.abc import Iterator

from lyra.library.chats.fields import Record, key, listed, moment, record, text
from lyra.library.chats.talk import (
    BRANCH,
    HIDDEN,
    INSTRUCTIONS,
    MACHINERY,
    Talk,
    branch,
    newest_leaf,
)
from lyra.library.shapes import Read, Skipped

_SPOKEN = ("text", "multimodal_text", "")
_CONTEXT = ("user_editable_context", "model_editable_context")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile(
    "\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[^【】†]{0,40}†[^【】]{0,200}】"
)


def recognises(chat: Record) -> bool:
    nodes = record(chat.get("mapping")).values()
    marked = "current_node" in chat or "is_do_not_remember" in chat
    return marked or any("message" in record(node) for node in nodes)


def read(chat: Record, tz: str) -> Iterator[Read]:
    title, nodes = text(chat.get("title")), record(chat.get("mapping"))
    if chat.get("is_do_not_remember"):
        yield Skipped("a chat", 'marked "do not remember"', "chats")  # its title stays out too
        return
    if not nodes:
        yield Skipped(title or "a chat", "it has no messages", "chats")
        return
    parents = {id_: text(record(node).get("parent")) for id_, node in nodes.items()}
    messages = {id_: m for id_, node in nodes.items() if (m := record(record(node).get("message")))}
    leaf = text(chat.get("current_node"))
    if leaf not in nodes:
        times = {id_: moment(m.get("create_time"), tz) for id_, m in messages.items()}
        leaf = newest_leaf(parents, times)
    shown = [messages[id_] for id_ in branch(parents, leaf) if id_ in messages]

    talk = Talk()
    talk.leave(BRANCH, len(messages) - len(shown))
    at = started = moment(chat.get("create_time"), tz) or moment(chat.get("update_time"), tz)
    for message in shown:
        at = moment(message.get("create_time"), tz) or at
        if reason := _not_dialogue(message):
            talk.leave(reason)
        else:
            talk.add(text(record(message.get("author")).get("role")), _words(message), at)
    yield talk.chat(key("chatgpt", chat.get("conversation_id"), chat.get("id")), title, started)


def _not_dialogue(message: Record) -> str | None:
    kind = text(record(message.get("content")).get("content_type"))
    if kind in _CONTEXT:
        return INSTRUCTIONS
    if record(message.get("metadata")).get("is_visually_hidden_from_conversation"):
        return HIDDEN
    if kind not in _SPOKEN or (message.get("recipient") or "all") != "all":
        return MACHINERY
    return None


def _words(message: Record) -> str:
    parts = listed(record(message.get("content")).get("parts"))
    # A voice chat has its words in objects, beside those for sounds and pictures.
    words = "\n".join(filter(None, (text(p) or text(record(p).get("text")) for p in parts)))
    return words if words.isascii() else _CITATION.sub("", _ENTITY.sub(r"\1", words))
