"""Whether a message says that an errand is done or called off."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from lyra.language.claims import Embed
from lyra.language.closing import standing
from lyra.language.closing.errands import Errand, errand
from lyra.language.closing.mentions import Mention, clauses, mentions

# Logarithms of the odds at which to ask, and to close without asking.
_ASK, _SURE = -0.3, 0.3
# Wording that only implies it ("the episode is live") must be likelier still.
_SURE_IF_IMPLIED = 1.0
_MOST_JUDGED = 12


class Closing(NamedTuple):
    which: int  # among the titles
    status: Literal["done", "cancelled"]
    sure: bool  # if not, ask before closing it


def closes(message: str, titles: Sequence[str], embed: Embed | None) -> list[Closing]:
    """The open reminders that the message ends, in the order of the titles."""
    named = {at: m for at, m in last_mentions(message, titles).items() if not m.fit.rival}
    likely = [at for at in named if not standing.barred(named[at])]
    likely = sorted(likely, key=lambda at: _closeness(named[at]), reverse=True)[:_MOST_JUDGED]
    found = []
    for which in sorted(likely):
        mention = named[which]
        rivals = [
            _closeness(other)
            for at, other in named.items()
            if at != which and other.at == mention.at and other.named & mention.named
        ]
        if any(rival > _closeness(mention) for rival in rivals):
            continue
        odds = _odds(mention, embed)
        if odds > _ASK and standing.tells_of_an_end(mention):
            needed = _needed(mention, errand(titles[which]))
            sure = odds > needed and _closeness(mention) not in rivals
            found.append(
                Closing(which, "cancelled" if standing.called_off(mention) else "done", sure)
            )
    return found


def last_mentions(message: str, titles: Sequence[str]) -> dict[int, Mention]:
    """For each title that is named, its fullest mention; of equals, the last."""
    said = clauses(message)
    everything = frozenset[str]().union(*(clause.terms for clause in said))
    tasks: dict[int, Errand] = {
        at: task for at, task in enumerate(map(errand, titles)) if task.core & everything
    }
    taken = {at for at, c in enumerate(said) if any(t.core <= c.terms for t in tasks.values())}
    return {
        which: max(mentions(task, said, taken), key=lambda m: (not m.fit.rival, len(m.named), m.at))
        for which, task in tasks.items()
    }


def _closeness(mention: Mention) -> tuple[bool, int, bool]:
    return mention.fit.act != "other", len(mention.named), mention.fit.act == "same"


def _needed(mention: Mention, task: Errand) -> float:
    """The odds above which it is closed without asking."""
    if not (
        mention.named & task.heads or mention.fit.act == "same" or standing.called_off(mention)
    ):
        return math.inf  # "finished work" says little of the work laptop
    if standing.finished(mention):
        return _ASK
    return _SURE if standing.plainly_over(mention) else _SURE_IF_IMPLIED


def _odds(mention: Mention, embed: Embed | None) -> float:
    description = standing.described(mention)
    features = standing.features(description)
    odds = standing.MODEL.odds(features, None)
    if embed is None:
        return odds
    return (odds + standing.MODEL.odds(features, embed([description])[0])) / 2
