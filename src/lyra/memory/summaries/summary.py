"""A summary: a model's account, the user's own sentences, or the one followed by the other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from lyra.language.text.gist import PER_SENTENCE, opening, salient, sentences
from lyra.language.text.tokens import count_tokens
from lyra.memory.summaries.talk import Line


@dataclass(frozen=True)
class Summary:
    account: str = ""  # one line
    quotes: tuple[str, ...] = ()  # of talk that the account does not cover

    @classmethod
    def parse(cls, stored: str) -> Self:
        account, *quotes = stored.split("\n")
        return cls(account, tuple(quotes))

    @property
    def stored(self) -> str:
        return "\n".join([self.account, *self.quotes])

    @property
    def text(self) -> str:
        return self.stored.strip()

    @property
    def tokens(self) -> int:
        return sum(count_tokens(s) + PER_SENTENCE for s in (self.account, *self.quotes) if s)

    def extended(self, later: Mapping[Line, str], tokens: int, most: int = 60) -> "Summary":
        """With the user's sentences from later talk, and within `tokens`. Needs no model."""
        theirs = (text for line, text in later.items() if line.role == "user")
        said = [*self.quotes, *(sentence for text in theirs for sentence in sentences(text))]
        account = opening(self.account, (tokens * 3 // 4 if said else tokens) - PER_SENTENCE)
        return Summary(account, tuple(salient(said, tokens - Summary(account).tokens, most)))
