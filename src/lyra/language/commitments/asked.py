"""What a request is for, and when: either may be said before or after the words that ask."""

import re
from dataclasses import replace
from datetime import datetime, time

from lyra.language.commitments.clauses import Clause
from lyra.language.commitments.judging import kind_of
from lyra.language.commitments.message import Message
from lyra.language.commitments.requests import ADDS, TOPIC, request
from lyra.language.commitments.shapes import Commitment, Kind
from lyra.language.commitments.titles import title, undated
from lyra.language.cues import cue
from lyra.language.dates import When
from lyra.language.dates.leads import leads

_WITHDRAWN = cue(r"never ?mind|nvm|forget (?:it|that)|(?:just|already) did it|no need")
_REASON = re.compile(r"\W*(?:because|cos|since|it'?s?|s?he'?s?|they)\b", re.IGNORECASE)
_BULLET = re.compile(r"[-*•] |\d\d?\Z")


def requested(message: Message) -> list[Commitment]:
    found = []
    for clause in message.clauses:
        if clause in message.taken:
            continue
        near = filter(None, (message.beside(clause, -1), clause, message.beside(clause, 1)))
        same = [other for other in near if other.sentence == clause.sentence]
        topics = [(other, topic) for other in same if (topic := TOPIC.search(other.words))]
        timed = any(message.when_in(c) for c in same if c is clause or message.bare(c))
        if not (asks := request(clause.words, timed or bool(topics))):
            continue
        if _WITHDRAWN.search(message.own[clause.end : clause.end + 60]):
            message.taken.add(clause)
            continue
        message.taken.update(other for other, _ in topics[:1])
        commitment, last = _read(message, clause, asks)
        if topics:
            named = topics[0][1]
            commitment = replace(commitment, topic=title(named["a"] or named["b"]) or None)
        found += [commitment, *_further(message, last, commitment.text)]
    return found


def _read(message: Message, clause: Clause, asks: re.Match[str]) -> tuple[Commitment, Clause]:
    when = message.when_in(clause)
    stretch = asks.span("what") if asks.re is ADDS else (asks.end(), len(clause.words))
    words, before = (
        _without_leads(TOPIC.sub("", undated(clause, when, *span)), message.now)
        for span in (stretch, (0, asks.start()))
    )
    if not title(words) and title(before):
        words = before
    following = message.beside(clause, 1)
    goes_on = following and (following.sentence == clause.sentence or clause.closer in ":\n")
    text, source = message.titled(clause, words, when)
    announces = clause.closer == ":" or not text or (following and following.words[:3] == "to ")
    if following and not title(words) and (announces if goes_on else not text):
        if message.bare(following) and (further := message.beside(following, 1)):
            when, following = when or message.when_in(following), further
        if not following.closer.startswith("?") and not request(following.words, False):
            when = when or message.when_in(following)
            text, source = title(undated(following, when)), following
    parts = [clause, source]
    if not when:
        when, where = _nearby(message, clause, source)
        parts.append(where)
        if source.start < clause.start:
            text, _ = message.titled(clause, words, when)
    elif source is not clause and (event := message.when_in(source)) and event is not when:
        message.used.append(event)  # it stays in the title: "dentist is on Friday"
    message.taken.update(parts)
    when = _brought_forward(message.use(when, clause), clause, message.now)
    quote = message.quote(*parts)
    kind: Kind = (
        "birthday" if kind_of(text, False) == "birthday" and len(text.split()) < 5 else "task"
    )
    return Commitment(text, quote, kind, True, when), max(parts, key=lambda part: part.end)


def _nearby(message: Message, clause: Clause, source: Clause) -> tuple[When | None, Clause]:
    if when := message.when_in(source):
        return when, source
    for other in (message.beside(clause, 1), message.beside(clause, -1)):
        free = other and other not in message.taken and message.bare(other)
        if other and free and (when := message.when_in(other)):
            return when, other
    reason = message.beside(clause, 1)  # "…, he's leaving on Friday"
    if (
        reason
        and _REASON.match(f"{reason.opener} {reason.words}")
        and (when := message.when_in(reason))
    ):
        return when, reason
    return None, clause


def _without_leads(words: str, now: datetime) -> str:
    for lead in reversed(leads(words, now.date())):
        words = words[: lead.span[0]] + words[lead.span[1] :]
    return words


def _brought_forward(when: When | None, clause: Clause, now: datetime) -> When | None:
    """For "remind me the day before"."""
    ahead = next(iter(leads(clause.words, now.date())), None)
    if not (ahead and when and when.date) or when.rrule:
        return when
    at = datetime.combine(when.date, when.time or time(23, 59), now.tzinfo) - ahead.length
    if at <= now:
        return when
    if ahead.length.days:
        usual = time(19) if ahead.evening else None
        return replace(when, date=at.date(), time=None, usual=usual)
    return replace(when, date=at.date(), time=at.time()) if when.time else when


def _further(message: Message, last: Clause, text: str) -> list[Commitment]:
    """More under the same request: "… and to book the kennels tomorrow", or the rest of a list."""
    found: list[Commitment] = []
    while (clause := message.beside(last, 1)) and clause not in message.taken:
        when = message.when_in(clause)
        joined = clause.sentence == last.sentence and re.search("and|then|plus|&", clause.opener)
        own_subject = re.match(r"(?:i|we|my|the|s?he|they|it)\b", clause.words, re.IGNORECASE)
        if not (_BULLET.match(clause.words) or (joined and when and not own_subject)):
            break
        if request(clause.words, bool(when)):
            break
        text = title(undated(clause, when)) or text
        found.append(
            Commitment(text, message.quote(clause), "task", True, message.use(when, clause))
        )
        message.taken.add(last := clause)
    return found
