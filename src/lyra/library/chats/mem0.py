"""What `GET /memories` gives in Mem0 and in NeoMem: `{results: [...]}`, or the bare list."""

from collections.abc import Iterator

from lyra.language.text.clean import clean
from lyra.library.chats.fields import Record, listed, moment, record, storable, text
from lyra.library.shapes import Read, Remembered, Skipped


def recognises(item: Record) -> bool:
    return _is_memory(item) or any(_is_memory(record(r)) for r in listed(item.get("results")))


def read(item: Record, tz: str) -> Iterator[Read]:
    for each in [item] if _is_memory(item) else map(record, item["results"]):
        if words := clean(text(each.get("memory"))).strip():
            at = moment(each.get("updated_at"), tz) or moment(each.get("created_at"), tz)
            yield Remembered(words, at, storable(record(each.get("metadata"))) or None)
        else:
            yield Skipped(text(each.get("id")) or "a memory", "no text", "memories")


def _is_memory(item: Record) -> bool:
    """`memory` alone could be a computer's."""
    marks = ("hash", "user_id", "agent_id", "run_id")
    dated = "id" in item and "created_at" in item
    return "memory" in item and (dated or any(mark in item for mark in marks))
