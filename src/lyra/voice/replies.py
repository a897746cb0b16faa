"""Her stored replies that are fit to learn from, each with the prompt that it answered."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, select

from lyra.language.text import verbatim
from lyra.store.accounts import Account
from lyra.store.schema import feedback, messages, turns
from lyra.voice.shapes import Example
from lyra.voice.shelf import Seen
from lyra.voice.sources import Sources


@dataclass(frozen=True)
class Reply:
    example: Example
    message_id: str  # shared by the regenerations of a reply
    rating: int  # 1, 0 or -1
    seen: Seen
    local_only: bool


@dataclass
class Gathered:
    replies: list[Reply] = field(default_factory=list)  # oldest first
    left_out: Counter[str] = field(default_factory=Counter)  # by reason


def gather(
    db: Connection, account: Account, ratings: Sequence[int] = (1,), *, local_only: bool
) -> Gathered:
    """`ratings` names the thumbs wanted, with 0 for none."""
    rated: ColumnElement[bool] = turns.c.rating.in_(ratings)
    if 0 in ratings:
        rated |= turns.c.rating.is_(None) & turns.c.prompt.is_not(None)
    frowned_on = exists().where(feedback.c.turn_id == turns.c.id, feedback.c.verdict != "up")
    rows = db.execute(
        select(turns, messages.c.content, messages.c.cut, messages.c.position)
        .add_columns(messages.c.active, frowned_on.label("frowned_on"))
        .join_from(turns, messages, messages.c.id == turns.c.reply_id)
        .where(turns.c.account_id == account.id, rated)
        .order_by(turns.c.at, turns.c.id)
    ).all()
    found, sources = Gathered(), Sources(db, account)
    for row in rows:
        if reason := _unfit(row) or (-1 not in ratings and _unwanted(row)):
            found.left_out[reason] += 1
            continue
        seen = sources.of(row)
        if (local := sources.is_local(seen)) and not local_only:
            found.left_out["local only"] += 1
            continue
        words = _own_words(row.content, row.trace["voiced"])
        example = Example(row.prompt, words, f"chat {row.session_id}")
        found.replies.append(Reply(example, row.message_id, row.rating or 0, seen, local))
    return found


def _unfit(row: Row[Any]) -> str | None:
    if any(step.get("degraded") for step in row.trace["steps"]):
        return "degraded"
    if not row.trace.get("manner"):
        return "not worded by the mouth"
    if "voiced" not in row.trace:  # her words cannot be told from code's
        return "from an older version of Lyra"
    if row.cut or not row.trace["voiced"]:
        return "cut, or not plain talk"
    if row.trace["voiced"]["added"] >= len(row.content):
        return "not worded by the mouth"
    return None if row.prompt else "prompt forgotten or no longer kept"


def _unwanted(row: Row[Any]) -> str | None:
    """With no thumb, there are other signs."""
    return (
        "complained of or replaced"
        if not row.rating and (row.frowned_on or not row.active)
        else None
    )


def _own_words(reply: str, voiced: Mapping[str, Any]) -> str:
    """Without code's asides, and with the draft's code as the stand-ins that the mouth saw."""
    rest, done = reply[: len(reply) - voiced["added"]], ""
    for block, number in zip(verbatim.blocks(rest), voiced["stand_ins"], strict=False):
        before, _, rest = rest.partition(block)
        if number:  # putting the code in had added a line break on each side
            before, block = before.removesuffix("\n"), f"[[CODE {number}]]"
            rest = rest.removeprefix("\n")
        done += before + block
    return (done + rest).strip()
