"""From a message to its commitments: requests are found by rule, and the rest is judged."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from lyra.language.claims.shapes import Embed
from lyra.language.commitments import judging
from lyra.language.commitments.asked import requested
from lyra.language.commitments.message import Message
from lyra.language.commitments.passing import candidates_in
from lyra.language.commitments.shapes import Commitment, Noticing

MAX_CHARS = 8000
MAX_COMMITMENTS = 8
MAX_JUDGED = 24
SURE = 0.2  # the logarithm of the odds


def notice(text: str, now: datetime, embed: Embed | None) -> Noticing:
    """`now` is in the writer's zone. Without an embedder, the judge goes by the words alone."""
    message = Message(text[:MAX_CHARS], now)
    asked = requested(message)
    sure = [*asked, *(found for found, odds in _judged(message, embed) if odds > SURE)]
    sure.sort(key=lambda commitment: text.find(commitment.quote))
    return Noticing(message.dates, bool(asked), _distinct(sure))


def _judged(message: Message, embed: Embed | None) -> Iterator[tuple[Commitment, float]]:
    candidates = candidates_in(message)[:MAX_JUDGED]
    vectors = (
        embed([each.commitment.quote for each in candidates]) if embed and candidates else None
    )
    for n, each in enumerate(candidates):
        vector = None if vectors is None else vectors[n]
        yield each.commitment, judging.MODEL.odds(judging.features(each), vector)


def _distinct(commitments: list[Commitment]) -> tuple[Commitment, ...]:
    """Without repetitions, and without a bare request beside one that says what."""
    worded = [each for each in commitments if each.text] or commitments[:1]
    if len(worded) == 1 and any(each.explicit and not each.text for each in commitments):
        worded = [replace(worded[0], explicit=True)]
    found: dict[object, Commitment] = {}
    for each in worded:
        when = each.when and (each.when.date, each.when.time)
        found.setdefault((each.text.lower(), when), each)
    return tuple(found.values())[:MAX_COMMITMENTS]
