"""A message while it is read: its clauses and dates, and which of them are spoken for."""

import re
from dataclasses import replace
from datetime import datetime

from lyra.language.commitments.clauses import Clause, clauses
from lyra.language.commitments.requests import commands, request
from lyra.language.commitments.titles import joined, leans, substance, title, undated
from lyra.language.cues import cue, plain
from lyra.language.dates import When, dates
from lyra.language.frames import sincere

MAX_CLAUSES = 200
# Words that would open a frame of play, where they do not: "I have to proofread the report".
_HARMLESS = cue(
    r"(?:(?<=me to )|(?<=have to )|(?<=need to )|(?<=gotta )|(?<=must )|(?<=i'd )|(?<=meaning to ))"
    r"(?:translate|proofread|paraphrase|rewrite|summari[sz]e|correct|fix|edit|check)"
    r"|(?<=me to )(?:write|imagine)|not really(?= \w)|(?<=\w )(?:worksheet|rp|role-?play)(?= (?:is"
    r"|by|on|due))"
)
_DICTATED = re.compile(r'^[^"\n]{0,30}remind me [^"\n]{1,80}"[^"\n]{1,200}"', re.IGNORECASE)
_COMMENT = re.compile(r"(?://|#|/\*|<!--) ?(?:TODO|FIXME|XXX|HACK)\b[^\n]*")


class Message:
    def __init__(self, text: str, now: datetime) -> None:
        self.text, self.now = text, now
        self.own = own_words(text)
        self.dates = tuple(dates(text, now))
        found = self.dates if self.own == plain(text) else dates(self.own, now)
        self.clauses = clauses(self.own, found)[:MAX_CLAUSES]
        if commands(self.own):
            self.clauses = [c for c in self.clauses[1:] if c.sentence or request(c.words, False)]
        self.whens = [when for when in found if not when.past]
        self.taken: set[Clause] = set()
        self.used: list[When] = []

    def when_in(self, clause: Clause) -> When | None:
        return next((w for w in self.whens if clause.names(w) and w not in self.used), None)

    def beside(self, clause: Clause, step: int) -> Clause | None:
        """A neighbour, unless something pasted lies between them."""
        at = self.clauses.index(clause) + step
        if not 0 <= at < len(self.clauses):
            return None
        other = self.clauses[at]
        gap = self.own[min(clause.end, other.end) : max(clause.start, other.start)]
        return None if gap.count("\n") > 4 else other

    def bare(self, clause: Clause) -> bool:
        """Whether it gives no more than a date, as "it's on the 12th" does."""
        return not substance(undated(clause, next(filter(clause.names, self.whens), None)))

    def antecedent(self, clause: Clause) -> Clause | None:
        """The nearest clause before it that is about something."""
        near = (self.beside(clause, -step) for step in (1, 2, 3))
        return next((c for c in near if c and c not in self.taken and not self.bare(c)), None)

    def titled(self, clause: Clause, words: str, when: When | None) -> tuple[str, Clause]:
        """The title and the clause that it starts in, which is an earlier one for "fix it"."""
        own = title(words)
        if (own and not leans(own)) or not (earlier := self.antecedent(clause)):
            return own, clause
        if not own:
            return self.titled(earlier, undated(earlier, when), when)
        return joined(title(undated(earlier, when)), own), earlier

    def use(self, when: When | None, clause: Clause) -> When | None:
        """Claim a date. A time alone takes the day said before it in the same sentence."""
        if not when:
            return None
        first = next(c for c in self.clauses if c.sentence == clause.sentence)
        days = [w for w in self.used if w.dated and first.start <= w.spans[0][0] < clause.start]
        self.used.append(when)
        if days and days[-1].date and not (when.dated or when.rrule or days[-1].rrule):
            return replace(when, date=days[-1].date, dated=True)
        return when

    def quote(self, *parts: Clause) -> str:
        return self.text[min(c.start for c in parts) : max(c.end for c in parts)]


def own_words(text: str) -> str:
    """With what is pasted, quoted or played blanked out."""
    text = plain(text)
    masked = _HARMLESS.sub(lambda found: "x" * len(found[0]), text)
    masked = sincere(_DICTATED.sub(lambda found: found[0].replace('"', "x"), masked))
    masked = _COMMENT.sub(lambda found: "\n" * len(found[0]), masked)
    return re.sub(r"[^\n]+", lambda kept: text[kept.start() : kept.end()], masked)
