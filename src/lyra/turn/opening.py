"""The start of a turn: placing the user's message in the journal, exactly once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby

from sqlalchemy import Connection

from lyra.memory import branches, continuation, journal, privacy, sessions
from lyra.memory.journal import Entry, Journal, NewMessage
from lyra.store.accounts import Account
from lyra.turn.request import Said, TurnRequest

HISTORY = 400  # messages
DISTINCTIVE_CHARS = 20  # a shorter message that matches a local-only one is a coincidence


@dataclass(frozen=True)
class Opening:
    message: Entry
    history: Sequence[Entry]
    local_only: bool
    answered: Entry | None  # the reply that a retried request was given already


def _talk(request: TurnRequest) -> list[Said]:
    return [*(request.earlier or ()), request.message]


def find_session(
    db: Connection, account: Account, request: TurnRequest, now: datetime
) -> continuation.Meeting | None:
    """For a request that names no session: the one whose history it re-sends."""
    if request.earlier is None:
        return None
    return continuation.meet(db, account, [(s.role, s.content) for s in _talk(request)], None, now)


def local_copies(db: Connection, account: Account, talk: Sequence[tuple[str, str]]) -> list[bool]:
    """For each (role, text), whether it is a copy of a local-only message."""
    digests = [journal.digest(account, role, text) for role, text in talk]
    local = privacy.local_digests(db, account, digests)
    sizes = [len(text) * (d in local) for d, (_, text) in zip(digests, talk, strict=True)]
    # Short messages that match one after another are no coincidence either.
    runs = [list(run) for _, run in groupby(sizes, key=bool)]
    return [sum(run) >= DISTINCTIVE_CHARS for run in runs for _ in run]


def open_turn(
    db: Connection,
    log: Journal,
    account: Account,
    session_id: str,
    request: TurnRequest,
    now: datetime,
    tz: str,
) -> Opening:
    log.lock(db, account, session_id)
    talk = _talk(request)
    pairs = [(said.role, said.content) for said in talk]
    stored = journal.branch(db, account, session_id, last=3)
    resume: Entry | None
    was_local = False
    if request.replaces:
        old = branches.said(db, account, session_id, request.replaces)
        resume = old if old.content == request.message.content else None
        known, was_local = int(resume is not None), old.local_only
        if not resume:
            log.rewind(db, account, session_id, old.position)
    elif len(talk) > 1:
        meeting = continuation.meet(db, account, pairs, session_id, now)
        known, resume = (meeting.known, meeting.entry) if meeting else (0, None)
    else:
        resume = _sent_before(stored, request)
        known = int(resume is not None)
        if not resume and request.sends_all and stored:
            _branch_if_first_edited(db, log, account, session_id, request.message.content)

    answered = None
    if resume and known == len(talk) and request.retry:
        answered = next((e for e in stored if e.parent_id == resume.id and not e.cut), None)
    if resume and not answered:
        log.resume_at(db, account, resume)
    if known < len(talk):
        copies = local_copies(db, account, pairs[known:])
        # With no id for the chat, a regeneration cannot be told from the same words typed anew.
        copies[-1] &= request.earlier is not None and not request.session_id
        copies[-1] |= was_local
        by_code = journal.by_code_in(db, account, pairs[known:])
        said = partial(NewMessage, at=now, tz=tz)
        new = [
            said(role=s.role, content=s.content, name=s.name, local_only=local, by_code=added)
            for s, local, added in zip(talk[known:], copies, by_code, strict=True)
        ]
        log.append(db, account, session_id, new)
    session = sessions.get(db, account, session_id)
    if request.local_only and not session.local_only:
        privacy.set_local_only(db, account, session_id, True)

    entries = journal.branch(db, account, session_id, last=HISTORY + 1)
    *history, message = [e for e in entries if not answered or e.position < answered.position]
    local_only = session.local_only or request.local_only
    if request.unfinished and local_copies(db, account, [("assistant", request.unfinished)])[0]:
        message = replace(message, local_only=True)
    return Opening(message, history, local_only, answered)


def _sent_before(latest: Sequence[Entry], request: TurnRequest) -> Entry | None:
    """The stored copy of a lone message, unless the user is simply saying it again."""
    last = next((entry for entry in reversed(latest) if entry.role == "user"), None)
    if last is None or last.content.split() != request.message.content.split():
        return None
    unanswered = last is latest[-1] or latest[-1].cut
    regenerating = request.earlier is not None and last.parent_id is None
    going_on = request.unfinished or request.message.tool_rounds
    return last if unanswered or regenerating or going_on or request.retry else None


def _branch_if_first_edited(
    db: Connection, log: Journal, account: Account, session_id: str, text: str
) -> None:
    """Only a message like the first counts, since a proxy may have trimmed the history away."""
    first = journal.first(db, account, session_id)
    if (
        first
        and SequenceMatcher(None, first.content[:500].split(), text[:500].split()).ratio() > 0.6
    ):
        log.rewind(db, account, session_id, 0)
