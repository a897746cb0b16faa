"""The summary of older talk that can be had at once, whatever a model has got to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection

from lyra.memory.summaries import cache
from lyra.memory.summaries.cache import ROLLING, SHOWN, Kept
from lyra.memory.summaries.summary import Summary
from lyra.memory.summaries.talk import Line, Talk, words

MOST_UNFOLDED = 400  # messages of the user's; any before those wait for the job
FOLD_AFTER = 16  # messages; fewer are not worth a call


@dataclass(frozen=True)
class Shown:
    """What a prompt holds in place of the talk before its history."""

    kept: Kept
    local_only: bool
    tainted: bool  # by a message's own mark, which outlasts the session's setting
    new: bool
    fold: bool  # the rolling summary should be brought up to here


@dataclass(frozen=True)
class Earlier:
    """Read before the turn knows its backend, and so where its history starts."""

    talk: Talk
    rolling: Kept
    shown: Kept | None
    unfolded: Mapping[Line, str]

    @classmethod
    def read(cls, db: Connection, talk: Talk) -> Self:
        kept = cache.load(db, talk)
        rolling = kept.get(ROLLING, Kept(Summary(), ()))
        theirs = [line for line in talk.lines[len(rolling.covers) :] if line.role == "user"]
        return cls(talk, rolling, kept.get(SHOWN), words(db, theirs[-MOST_UNFOLDED:]))

    def before(self, start: int, tokens: int) -> Kept:
        """It may reach past `start`, if that has moved back since the last fold."""
        later = {line: text for line, text in self.unfolded.items() if line.position < start}
        covers = max(self.talk.before(start), self.rolling.covers, key=len)
        return Kept(self.rolling.summary.extended(later, tokens), covers, start)

    def to_show(self, start: int, tokens: int, *, asked: bool) -> Shown | None:
        """The same as last time while `start` is, even if a model has since done better."""
        dropped = len(self.talk.before(start))
        if not dropped:
            return None
        kept = self.shown
        if not kept or kept.history_start != start or kept.summary.tokens > tokens:
            kept = self.before(start, tokens)
        behind = dropped - len(self.rolling.covers)
        return Shown(
            kept,
            local_only=self.talk.private(kept.covers),
            tainted=any(line.local_only for line in kept.covers),
            new=kept is not self.shown,
            fold=behind >= (FOLD_AFTER if self.rolling.covers and not asked else 1),
        )
