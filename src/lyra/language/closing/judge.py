"""Whether a message says that an errand is done or called off."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from lyra.language.claims import Embed
from lyra.language.closing import signs
from lyra.language.closing.errands import errand
from lyra.language.closing.mentions import Mention, clauses, mentions


class Closing(NamedTuple):
    which: int  # among the titles
    status: Literal["done", "cancelled"]
    sure: bool  # if not, ask before closing it


def closes(message: str, titles: Sequence[str], embed: Embed | None) -> list[Closing]:
    """The open reminders that the message ends."""
    said, tasks = clauses(message), [errand(title) for title in titles]
    taken = {at for at, c in enumerate(said) if any(task.core & c.terms for task in tasks)}
    return [
        Closing(which, "cancelled" if _off(mention) else "done", mention.fit.share == 1)
        for which, task in enumerate(tasks)
        for mention in list(mentions(task, said, taken))[-1:]
        if _ends(mention)
    ]


def _off(mention: Mention) -> bool:
    return any(sign.search(mention.said) for sign in signs.CANCELS.values())


def _ends(mention: Mention) -> bool:
    if (
        mention.asks
        or mention.fit.rival
        or any(s.search(mention.said) for s in signs.BARS.values())
    ):
        return False
    held = any(sign.search(mention.said) for sign in signs.HOLDS.values())
    return _off(mention) or (not held and any(s.search(mention.said) for s in signs.DONE.values()))
