"""Reading a query: its words, whom and which days it names, and what kind of thing it wants."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from lyra.language.kinds import questions
from lyra.language.periods import periods
from lyra.language.text.terms import fold, terms, words
from lyra.slicing import span

MAX_CHARS = 1000
MAX_TERMS = 48
CARRIED = 0.6  # the weight of words taken over from the conversation
# Words about the asking, not about the thing asked for.
_ABOUT_TALK = frozenset(
    terms(
        "say tell talk discuss chat mention remember recall remind know suggest recommend advise "
        "advice conversation happen thing anything something earlier please thanks thank hi hey "
        "hello ok okay yes yeah lyra kind type recap"
    )
)

# Beside a date these too only ask what was said; elsewhere they are topics.
_GOING_OVER = frozenset(terms("speak cover go ask summarise summarize summary"))
# A question made only of these, such as "what was the reason?", leaves its subject unsaid.
_VAGUE = frozenset(
    terms(
        "name call number code address date day time price cost much many long old cause reason "
        "result outcome problem answer size exactly else next get make need ask want go use pay"
    )
)
Word = tuple[int, int, tuple[str, ...]]  # start, end and terms


@dataclass(frozen=True)
class Query:
    text: str  # what is embedded
    words: Sequence[Word]  # of `text`
    emphasis: Mapping[str, float]  # each term, and how much it counts
    speakers: frozenset[str]
    period: tuple[float, float] | None
    kinds: frozenset[str]
    now: float
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # a term, and the one it counts as


def read_query(
    asked: str, now: datetime, names: Collection[str] = (), earlier: Sequence[str] = ()
) -> Query:
    """`names` are the speakers in memory. `earlier` is the last exchange, the user's part first."""
    if len(asked) > MAX_CHARS:  # around a paste, the question is at one end
        asked = f"{asked[: MAX_CHARS // 2]} {asked[-MAX_CHARS // 2 :]}"
    asked = questions.spelt_out(asked.replace("’", "'"))
    text, speakers = _as_the_speaker(asked, names)
    days = periods(text, now.date())
    own = [
        word
        for word in _topical(text)
        if not any(period.start <= word[0] < period.end for period in days)
    ]
    kinds = _kinds(asked, named=bool(speakers))
    if days and "lookup" in kinds and all(_GOING_OVER.issuperset(word[2]) for word in own):
        kinds = {"by_date"} | (kinds & {"hers"})
    if questions.is_small_talk(asked):
        kinds.add("small_talk")
    # A date's own words count a little: the message may have spelt it out.
    emphasis = dict.fromkeys(_terms(text), 0.3)
    emphasis |= {term: 1.0 for _, _, found in own for term in found}

    if earlier and not kinds & {"by_date", "small_talk"} and _follows_up(asked, own):
        lead, reply = earlier[0][-200:], " ".join(earlier[1:])[:200]
        text = f"{lead} {text}"
        carried = dict.fromkeys(_terms(reply)[:6], CARRIED / 2) | dict.fromkeys(
            _terms(lead), CARRIED
        )
        emphasis = carried | emphasis
        kinds = (kinds - {"impersonal"}) | {"follow_up"}

    strongest = sorted(emphasis, key=emphasis.__getitem__, reverse=True)[:MAX_TERMS]
    period = None
    if days:
        period = span(min(d.first for d in days), max(d.last for d in days), now.tzinfo)
    return Query(
        text,
        _topical(text)[:MAX_TERMS],
        {term: emphasis[term] for term in strongest},
        speakers,
        period,
        frozenset(kinds),
        now.timestamp(),
    )


def with_other_names(query: Query, names: Mapping[str, str]) -> Query:
    """`names` maps each to the query's word for the same being."""
    stand_ins = {
        term: own
        for name, word in names.items()
        for own in terms(word)[:1]
        for term in terms(name)[:1]
        if own in query.emphasis and term not in query.emphasis
    }
    if not stand_ins:
        return query
    return replace(query, text=f"{query.text} ({', '.join(names)})", stand_ins=stand_ins)


def _follows_up(asked: str, own: Sequence[Word]) -> bool:
    if questions.points_back(asked):
        return len(own) <= 3
    vague = all(_VAGUE.issuperset(word[2]) for word in own)
    return vague and questions.asks(asked) and not re.search(r"(?i)\b(?:my|our|me|your)\b", asked)


def _topical(text: str) -> list[Word]:
    return [word for word in words(text) if not _ABOUT_TALK.issuperset(word[2])]


def _terms(text: str) -> list[str]:
    return [term for _, _, found in _topical(text) for term in found]


def _as_the_speaker(text: str, names: Collection[str]) -> tuple[str, frozenset[str]]:
    """People speak of themselves as "I", so a question about a speaker is put that way."""
    known = {fold(part): name for name in names for part in name.split()[:1]}
    named: list[str] = []

    def first_person(match: re.Match[str]) -> str:
        name = known.get(fold(match[1]))
        if name is None or not terms(match[1]):
            return match[0]
        named.append(name)
        if name != named[0]:
            return "your" if match[2] else "you"
        return "my" if match[2] else "I"

    text = re.sub(r"(\w+)('s\b)?", first_person, text) if known else text
    both = len(set(named)) > 1 and re.search(r"\b(?:I|my) (?:and|or) you|\bboth\b", text)
    return text, frozenset(named if both else named[:1])


def _stance(asked: str, *, named: bool) -> str:
    """A question about the world must match a memory more closely than one about oneself."""
    if not questions.asks(asked) and not questions.wants_advice(asked):
        return "remark"
    personal = named or questions.speaks_of_self(asked) or questions.asks_for_her_words(asked)
    return "personal" if personal else "impersonal"


def _kinds(asked: str, *, named: bool) -> set[str]:
    stance = _stance(asked, named=named)
    if not named and not questions.looks_something_up(asked):
        return {"request", stance}
    tests = {
        stance: True,
        "lookup": True,
        "hers": questions.asks_for_her_words(asked),
        "when": questions.asks_when(asked),
        "how_many": questions.asks_how_many(asked),
        "why": questions.asks_why(asked),
        "present": not named and not questions.about_the_past(asked),
    }
    return {kind for kind, holds in tests.items() if holds}
