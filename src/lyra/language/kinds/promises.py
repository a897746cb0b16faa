"""Whether a model's reply claims a reminder, which only code can set."""

import re

from lyra.language.cues import cue, plain

_CLAIMS = cue(
    r"i(?:'ll| will|'m going to| am going to)(?: \w+ly| be sure to| make sure to)?"
    r" (?:remind|ping|nudge|notify|alert|send you a reminder|set (?:up )?(?:a|the|that) reminder)"
    r"|i(?:'ve| have)?(?: just| now| gone ahead and)? (?:set|created|scheduled|added|made)(?: up)?"
    r" (?:you )?(?:an?|the|your|that)(?: \w+)? (?:reminder|alarm)"
    r"|(?<!no )(?:reminder|alarm)(?: is|'s| has been| was)?(?: now)? (?:set|created|scheduled"
    r"|added)|(?:added|put) (?:it|that|this) (?:to|in|on) your (?:calendar|reminders|agenda"
    r"|schedule)|you(?:'ll| will) (?:get|receive) a reminder|consider yourself reminded"
)
_OFFER = cue(r"if|whether|want|would|should|shall|once|not|never")


def claims_a_reminder(reply: str) -> str | None:
    """The sentence in which a model says that it has set one."""
    for sentence in re.findall(r"[^.!?\n]+[.!?]?", plain(reply[:20_000])):
        if _CLAIMS.search(sentence) and "?" not in sentence and not _OFFER.search(sentence):
            return str(sentence)
    return None
