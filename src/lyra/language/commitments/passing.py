"""What may be a commitment said in passing: a clause with a date, or with something owed."""

import re

from lyra.language.commitments.clauses import Clause
from lyra.language.commitments.judging import Candidate, kind_of
from lyra.language.commitments.message import Message
from lyra.language.commitments.shapes import Commitment
from lyra.language.commitments.signs import APPOINTMENT, OWED
from lyra.language.commitments.titles import leans, shortened, substance, title, undated
from lyra.language.commitments.vetoes import ruled_out
from lyra.language.dates import When

_CONTEXT = 90  # characters on each side that may take it back or make it unreal
_VAGUE = re.compile(r"(?:this|next) (?:week|month|year)|daily|every minute", re.IGNORECASE)
_NAMES = re.compile(r"(?:the|with|for) \w+(?: \w+)?", re.IGNORECASE)
_REFERS = re.compile(r"(?:it|its|that|thats|they|s?he|due|deadline)\b", re.IGNORECASE)
_MOVED_BY = re.compile(
    r"(?P<who>[\w']+(?: [\w']+)??) (?:ha(?:s|ve) |just )?(?:moved|pushed|rescheduled|bumped"
    r"|changed) (?:my|our|the) (?P<what>\w+(?: \w+){0,2})",
    re.IGNORECASE,
)


def candidates_in(message: Message) -> list[Candidate]:
    """Call it after `requested`, which takes the clauses that ask."""
    found: list[Candidate | None] = []
    for when in message.whens:
        homes = [clause for clause in message.clauses if clause.names(when)]
        if homes and when not in message.used and not message.taken.intersection(homes):
            found.append(_dated(message, when, homes))
    for clause in message.clauses:
        if clause not in message.taken and OWED.search(clause.words):
            found.append(_owed(message, clause))
    return [each for each in found if each and each.commitment.text and not _ruled_out(each)]


def _ruled_out(candidate: Candidate) -> bool:
    when, said = candidate.commitment.when, candidate.said
    vague = when and _VAGUE.fullmatch(when.text) and candidate.commitment.kind == "task"
    return bool(vague and not OWED.search(said)) or ruled_out(said, candidate.after)


def _dated(message: Message, when: When, homes: list[Clause]) -> Candidate:
    clause = next((home for home in homes if not message.bare(home)), homes[0])
    following = message.beside(homes[-1], 1)
    opens = not (before := message.beside(clause, -1)) or before.sentence != clause.sentence
    heads = following and (following.sentence == clause.sentence or not before)
    if following and message.bare(clause) and not message.when_in(following):
        owed = OWED.search(following.words) and heads
        if (owed or (opens and heads)) and not _REFERS.match(clause.words):
            clause = following
    text, source = message.titled(clause, undated(clause, when), when)
    if (moved := _MOVED_BY.fullmatch(text)) and APPOINTMENT.search(moved["what"]):
        text = f"{moved['what']} with {moved['who']}" if substance(moved["who"]) else moved["what"]
    named = message.beside(homes[-1], 1)
    if named and named.opener == "," and substance(text) < 3 and _NAMES.fullmatch(named.words):
        text = shortened(f"{text}, {named.words}")  # "table's booked for 7, the thai place"
    message.taken.update([clause, source, *homes])
    return _candidate(message, text, [source, clause, *homes], when)


def _owed(message: Message, clause: Clause) -> Candidate | None:
    text, source = message.titled(clause, clause.words, None)
    own = title(clause.words)
    before = message.beside(clause, -1)
    dated = before and before.sentence == clause.sentence and any(map(before.names, message.whens))
    if dated or ((not own or leans(own)) and before in message.taken):
        return None  # more about the same thing: "…on Friday, so I have to be there"
    message.taken.update([clause, source])
    return _candidate(message, text, [source, clause], None)


def _candidate(message: Message, text: str, parts: list[Clause], when: When | None) -> Candidate:
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    said = message.own[start:end]
    for a, b in sorted(when.spans, reverse=True) if when else ():
        if start <= a < end:
            by = re.match(r"(?:by|before) ", said[a - start :], re.IGNORECASE)
            said = f"{said[: a - start]}{by[0] if by else ''}THEDAY{said[b - start :]}"
    kind = kind_of(said, bool(when.time)) if when else "task"
    commitment = Commitment(text, message.quote(*parts), kind, when=message.use(when, parts[1]))
    before, after = message.own[max(0, start - _CONTEXT) : start], message.own[end : end + _CONTEXT]
    return Candidate(commitment, " ".join(said.split()), before, after, after.startswith("?"))
