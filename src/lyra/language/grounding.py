"""Whether what a model wrote is borne out by the talk, and by which of the user's words."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Self, TypeVar

from lyra.errors import InvalidInput
from lyra.language.commitments.message import own_words
from lyra.language.commitments.titles import LONGEST, shortened
from lyra.language.dates import dates
from lyra.language.dates.plain import Plain
from lyra.language.locales import joined
from lyra.language.text.clean import clean
from lyra.language.text.terms import fold, terms

T = TypeVar("T")
MOST_READ = 8000  # characters of a message
STEM = 4  # letters that two forms of a word share, in a language that the stemmer does not know
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|(?<=\d)\.(?=\d)|\.(?=\w))+[.!?。！？]*")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NAME = re.compile(r"(?<=\s)[A-Z][a-z]+")
_SHORT_FOR = {"bday": "birthday", "appt": "appoint", "dr": "doctor", "doc": "doctor"}


class Title(NamedTuple):
    text: str
    quote: str  # the user's own words for it
    is_new: bool  # the latest message has some of them


@dataclass(frozen=True)
class Talk:
    """The words that may justify an action. What was pasted, quoted or played is blanked out."""

    latest: str
    earlier: Sequence[str] = ()  # the user's, the latest first
    hers: Sequence[str] = ()  # likewise; none unless the message answers her
    agrees: bool = False  # it takes up what she offered
    declines: bool = False  # it turns that down, so only its own words count
    language: str = "en"

    @classmethod
    def of(
        cls,
        latest: str,
        earlier: Iterable[str] = (),
        hers: Iterable[str] = (),
        *,
        agrees: bool = False,
    ) -> Self:
        own = [own_words(joined(text[:MOST_READ])) for text in (latest, *earlier)]
        return cls(own[0], own[1:], [text[:MOST_READ] for text in hers], agrees)

    @property
    def texts(self) -> list[str]:
        return [self.latest, *self.earlier, *self.hers]

    def title(self, what: str, longest: int | None = LONGEST) -> Title | None:
        """None unless most of its words, and all of its names and numbers, were said."""
        what, whole = " ".join(clean(what).split()).strip(" ,"), "\n".join(self.texts)
        said = set(_stems(whole))
        names = [name for name in _NAME.findall(what) if not _among(_stems(name), said)]
        if not what or names or not _figures(what) <= _figures(whole):
            return None
        if share_in(what, whole) < 0.5 or (longest and longest > LONGEST and len(what) > longest):
            return None
        is_new = share_in(what, self.latest) > 0
        if self.declines and not is_new:
            return None
        text = shortened(what) if longest == LONGEST else what
        return Title(text, self.source_of(what), is_new)

    def source_of(self, what: str) -> str:
        """The user's sentence that has most of these words. The latest message comes first."""
        for text in (self.latest, *self.earlier):
            best = max(_SENTENCE.findall(text), key=lambda s: share_in(what, s), default="")
            if share_in(what, best):
                return str(best.strip())
        return " ".join(self.latest.split())

    def figure(self, amount: str) -> str | None:
        """The amount as the latest message has it."""
        wanted = _figures(amount)
        said = re.findall(r"-?\d+(?:[.,]\d+)*k?", self.latest)
        return next((each for each in said if wanted and _figures(each) == wanted), None)

    def day(self, now: datetime) -> date | None:
        """The past day that the latest message tells of, if it names one."""
        return next((when.date for when in dates(self.latest, now) if when.past), None)

    def asks_in(self, quote: str) -> bool:
        return quote.rstrip().endswith(("?", "？"))


def share_in(words: str, text: str) -> float:
    """How many of the words that carry meaning are in the text."""
    wanted, said = _stems(words), set(_stems(text))
    return sum(_among([stem], said) for stem in wanted) / len(wanted) if wanted else 0.0


def same(one: str, other: str) -> bool:
    return set(terms(one) or [one]) == set(terms(other) or [other])


def alike(one: str, other: str) -> bool:
    """Whether most of the shorter one's words are in the other."""
    ones, others = set(terms(one) or [one]), set(terms(other) or [other])
    return 2 * len(ones & others) > min(len(ones), len(others))


def named_by(words: str, among: Sequence[T], text_of: Callable[[T], str]) -> T | None:
    """The one with that text, or else with those words in it. It raises if there are several."""
    wanted = set(terms(words))
    found = [each for each in among if fold(text_of(each)) == fold(words)]
    found = found or [each for each in among if wanted and wanted <= set(terms(text_of(each)))]
    if len(found) > 1:
        raise InvalidInput(f"{len(found)} have those words. It must be one.")
    return found[0] if found else None


def _stems(text: str) -> list[str]:
    return [_SHORT_FOR.get(term, term) for term in terms(joined(text))]


def _among(stems: Sequence[str], said: set[str]) -> bool:
    starts = {stem[:STEM] for stem in said if len(stem) >= STEM}
    return all(stem in said or (stem.isalpha() and stem[:STEM] in starts) for stem in stems)


def _figures(text: str) -> set[str]:
    return {re.sub(r"[.,]", "", number) for number in _NUMBER.findall(Plain(text).text)}
