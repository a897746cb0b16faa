"""What the talk so far adds to a moment: pace, repetition, a run of bad news."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from lyra.language.moments.features import excerpt
from lyra.language.moments.shapes import Moment
from lyra.language.moments.words import from_words
from lyra.language.text.terms import terms

LOOK_BACK, LATELY = 4, timedelta(hours=2)
BURST = timedelta(seconds=45)  # three messages within this are a flurry
BAD = -0.3  # of sentiment


class Before(NamedTuple):
    """An earlier message of the user's."""

    text: str
    ago: timedelta


def in_session(moment: Moment, text: str, earlier: Sequence[Before]) -> Moment:
    """The session deepens what the words show. Quick or repeated calm talk stays calm."""
    recent = [before for before in earlier[-LOOK_BACK:] if before.ago <= LATELY]
    if not recent or moment.sentiment > -BAD:
        return moment
    # By cues alone, so that a turn embeds only its own message.
    past = [from_words(excerpt(before.text), None) for before in recent]
    bad_news = sum(one.sentiment < BAD for one in past)
    repeats = sum(_alike(text, before.text) for before in recent)
    flurry = sum(before.ago <= BURST for before in recent) >= 2
    sore = moment.sentiment < BAD
    # Grief is a run of bad news too, so it takes some heat for a run to become tilt.
    heated = max(one.tilt for one in (moment, *past)) >= 0.2
    pressure = 0.1 * bad_news + 0.15 * repeats + 0.1 * flurry + 0.3 * past[-1].tilt
    return replace(
        moment,
        sentiment=round(max(-1.0, moment.sentiment - 0.1 * bad_news), 2),
        tilt=_raised(moment.tilt, pressure if heated and (sore or moment.tilt >= 0.2) else 0.0),
        urgency=_raised(moment.urgency, 0.1 * min(repeats, 2) + 0.05 if flurry else 0.0),
    )


def _alike(one: str, other: str) -> bool:
    these, those = set(terms(excerpt(one))), set(terms(excerpt(other)))
    return len(these & those) > 0.6 * len(these | those)


def _raised(level: float, by: float) -> float:
    return round(min(1.0, level + by), 2)
