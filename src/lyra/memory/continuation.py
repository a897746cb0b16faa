"""Finding where a client's re-sent history meets the journal.

Chat clients send the whole conversation each time, perhaps trimmed, often with no id for it.
When in doubt this starts a new session: a wrong match could put real talk on a dead branch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from sqlalchemy import Connection

from lyra.memory import journal
from lyra.memory.journal import Entry
from lyra.store.accounts import Account
from lyra.store.schema import messages

ANCHORS = 8  # how many of the latest messages are looked up
COMPARED = 60  # how far back a match is followed
LOOKALIKES = 20  # stored copies of one message that are considered
RECENT = timedelta(hours=1)
Talk = Sequence[tuple[str, str]]  # (role, text); the last is the user's


@dataclass(frozen=True)
class Meeting:
    """The first `known` messages of the talk are stored, and end at `entry`."""

    entry: Entry
    known: int
    run: int  # how many matched in a row, counting back
    whole: bool  # the run reaches the start of the talk
    exchange: bool  # it holds a message of the user's and the reply to it
    from_root: bool  # it reaches the start of both the talk and the session


def meet(
    db: Connection, account: Account, talk: Talk, session_id: str | None, now: datetime
) -> Meeting | None:
    """The best match in `session_id`, or with none given, in any session where it is convincing."""
    found = sorted(
        _meetings(db, account, talk, session_id),
        key=lambda m: (m.run, m.known, m.from_root, m.entry.active, m.entry.at, m.entry.id),
        reverse=True,
    )
    if session_id:
        # One message alone may just be said again: "yes" is not a return to the last "yes".
        return next((m for m in found if m.run > 1 or m.known < len(talk)), None)
    convincing = [m for m in found[:LOOKALIKES] if _convincing(db, account, m, len(talk), now)]
    equals = [m for m in convincing if (m.run, m.known) == (convincing[0].run, convincing[0].known)]
    return min(equals, key=lambda m: len(_later(db, account, m.entry)), default=None)


def _meetings(
    db: Connection, account: Account, talk: Talk, session_id: str | None
) -> Iterator[Meeting]:
    start = max(0, len(talk) - ANCHORS - COMPARED)
    digests = {i: journal.digest(account, *talk[i]) for i in range(start, len(talk))}
    stored: dict[str, Entry] = {}
    within = [messages.c.session_id == session_id] if session_id else []
    # Newest first, so that a match which is only the tail of a longer one is passed over.
    followed: set[tuple[str, int]] = set()
    for index in reversed(range(max(0, len(talk) - ANCHORS), len(talk))):
        same = journal.entries_where(account, messages.c.digest == digests[index], *within)
        for entry in journal.read(db, same.order_by(messages.c.at.desc()).limit(LOOKALIKES)):
            if (entry.id, index) in followed:
                continue
            roles: list[str] = []
            at: Entry | None = entry
            while at and journal.digest(account, at.role, at.content) == digests.get(
                index - len(roles)
            ):
                followed.add((at.id, index - len(roles)))
                roles.append(at.role)
                at = _parent(db, account, at, stored)
            exchange = ("assistant", "user") in pairwise(roles)
            whole = len(roles) == index + 1
            yield Meeting(entry, index + 1, len(roles), whole, exchange, whole and at is None)


def _parent(db: Connection, account: Account, entry: Entry, seen: dict[str, Entry]) -> Entry | None:
    if entry.parent_id and entry.parent_id not in seen:
        before = messages.c.position.between(entry.position - COMPARED, entry.position)
        nearby = journal.entries_where(account, messages.c.session_id == entry.session_id, before)
        seen.update((found.id, found) for found in journal.read(db, nearby))
        if entry.parent_id not in seen:  # forgetting has left a long gap
            return journal.find(db, account, entry.parent_id)
    return seen.get(entry.parent_id or "")


def _convincing(
    db: Connection, account: Account, meeting: Meeting, length: int, now: datetime
) -> bool:
    entry = meeting.entry
    later = _later(db, account, entry)
    at_the_end = entry.active and "user" not in later
    if meeting.exchange and (meeting.whole or meeting.run >= 4):
        # Two chats that opened alike share only their first message, and are not one chat.
        return entry.active or entry.position > 1
    if not at_the_end:
        return False
    if not (meeting.from_root or meeting.run > 1 or (entry.role == "assistant" and entry.position)):
        return False
    return now - entry.at < RECENT or (not later and meeting.known < length)


def _later(db: Connection, account: Account, entry: Entry) -> list[str]:
    """The roles of the next few messages on the active branch."""
    following = journal.entries_where(
        account,
        messages.c.session_id == entry.session_id,
        messages.c.position > entry.position,
        messages.c.active,
    )
    following = following.order_by(messages.c.position).limit(4)
    return [found.role for found in journal.read(db, following)]
