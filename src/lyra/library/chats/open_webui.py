"""Open WebUI's export: a tree of messages, with reasoning folded into the replies."""

import re
from collections.abc import Iterator

from lyra.library.chats.fields import Record, joined, key, listed, moment, record, text
from lyra.library.chats.talk import BRANCH, Talk, branch, newest_leaf
from lyra.library.shapes import Read

_FOLDED = re.compile(
    r'<details\s+type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>|\Z)', re.DOTALL
)


def recognises(item: Record) -> bool:
    inner = record(item.get("chat"))
    return "messages" in inner or "messages" in record((inner or item).get("history"))


def read(item: Record, tz: str) -> Iterator[Read]:
    chat = record(item.get("chat")) or item
    history, talk = record(chat.get("history")), Talk()
    if nodes := {id_: record(m) for id_, m in record(history.get("messages")).items()}:
        parents = {id_: text(m.get("parentId")) for id_, m in nodes.items()}
        leaf = text(history.get("currentId"))
        if leaf not in nodes:
            times = {id_: moment(m.get("timestamp"), tz) for id_, m in nodes.items()}
            leaf = newest_leaf(parents, times)
        shown = [nodes[id_] for id_ in branch(parents, leaf)]
        talk.leave(BRANCH, len(nodes) - len(shown))
    else:
        shown = [*map(record, listed(chat.get("messages")))]
    for message in shown:
        talk.add(text(message.get("role")), _words(message), moment(message.get("timestamp"), tz))
    yield talk.chat(
        key("openwebui", item.get("id"), chat.get("id")),
        text(item.get("title")) or text(chat.get("title")),
        moment(item.get("created_at"), tz) or moment(chat.get("timestamp"), tz),
    )


def _words(message: Record) -> str:
    words = joined(message.get("content"))
    if message.get("role") != "assistant":
        return words
    output = [o for o in listed(message.get("output")) if record(o).get("type") == "message"]
    return _FOLDED.sub("", words).strip() or joined([joined(o.get("content")) for o in output])
