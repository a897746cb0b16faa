"""Whether two titles name one errand, and whether a message is on a title's topic."""

from collections.abc import Sequence
from itertools import pairwise

from lyra.language.claims import Embed
from lyra.language.closing.errands import Errand, errand
from lyra.language.closing.lexicon import ACTS, DUE, akin, read
from lyra.language.closing.mentions import LONGEST_MESSAGE
from lyra.language.cues import cue
from lyra.language.text.terms import terms

# Cosines between whole texts.
_SAME_ERRAND, _SAME_TOPIC = 0.72, 0.45
_MOST_EMBEDDED = 8
# A bare thing stands for what is usually done with it: "rent is due", "pay the rent".
_IMPLIED = frozenset([DUE, *terms("pay renew submit file hand see attend")])
# With these, the longer title is more than the shorter said more fully.
_WIDENS = cue(r"and|\w+'s|for")


def same_thing(title: str, titles: Sequence[str], embed: Embed | None) -> int | None:
    """Which of the titles this one repeats. Booking a visit is not the visit."""
    new = errand(title)
    known = {at: old for at, old in enumerate(map(errand, titles)) if _may_repeat(new, old)}
    for at, old in known.items():
        if old.core == new.core or _named(old) == _named(new):
            return at
    if len(known) != 1:
        return None  # "call the bank" could be either of two calls to it
    [(at, old)] = known.items()
    if _WIDENS.search(title) or _WIDENS.search(titles[at]):
        return None
    if embed is None:
        return at if (new.act and old.act) or len(new.core & old.core) > 1 else None
    one, other = embed([title, titles[at]])
    return at if one @ other >= _SAME_ERRAND else None


def _named(task: Errand) -> frozenset[str]:
    return (task.core | {task.act}) - {""}


def _may_repeat(new: Errand, old: Errand) -> bool:
    if not (new.core and old.core):
        return False
    if _named(new) == _named(old):
        return True
    nested = new.core <= old.core or old.core <= new.core
    if new.act and old.act:
        return nested and akin(new.act, old.act)
    act = new.act or old.act
    return nested and (not act or act in _IMPLIED)


def touches(message: str, topics: Sequence[str], embed: Embed | None) -> list[int]:
    """The titles or topics that the message talks about."""
    message = message[:LONGEST_MESSAGE]
    said = {word.term for word in read(message)}
    found, partly = [], {}
    for at, task in enumerate(map(errand, topics)):
        named = task.core & said
        telling = named - ACTS.keys()
        whole_of_it = named and named == task.core and (telling or _as_noun(message, named))
        if whole_of_it or len(telling) > 1:
            found.append(at)
        elif telling:
            partly[at] = len(named) / len(task.core)
    if embed and partly:
        best = sorted(partly, key=partly.__getitem__, reverse=True)[:_MOST_EMBEDDED]
        whole, *each = embed([message, *(topics[at] for at in best)])
        found += [at for at, one in zip(best, each, strict=True) if whole @ one >= _SAME_TOPIC]
    return sorted(found)


def _as_noun(message: str, named: frozenset[str]) -> bool:
    """Whether a word such as "book" or "paint" is used for a thing."""
    words = read(message)
    return any(
        word.term in named and before.text in ("the", "my", "our", "that")
        for before, word in pairwise(words)
    )


def names_it(words: str, title: str) -> bool:
    """Whether the words have all that the title is about."""
    core = errand(title).core
    return bool(core) and core <= {word.term for word in read(words[:LONGEST_MESSAGE])}
