"""What was done about a message, and what code has to say of it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lyra.actions import Proposal, Question
from lyra.errors import LyraError
from lyra.hearing import Outcome
from lyra.memory.facts import reader
from lyra.store.receipts import Receipt

log = logging.getLogger(__name__)


@dataclass
class Noticed:
    receipts: Sequence[Receipt] = ()
    outcomes: list[Outcome] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)  # the words that the rules have acted on
    held: list[Proposal] | None = None  # the rules', while a model is asked first
    deferred: list[Proposal] = field(default_factory=list)  # likewise, but until after the reply
    by_model: set[str] = field(default_factory=set)  # the ids of the receipts that came of it
    language: str = "en"  # of the message, by the model's word
    consulted: bool = False  # the model has had its chance
    later: bool = False  # a job has the model read it after the reply

    @property
    def reply(self) -> Outcome | None:
        """Set if code gives the whole reply."""
        return next((outcome for outcome in self.outcomes if outcome.reply), None)

    @property
    def news(self) -> list[str]:
        """For a prompt or a plain line. The facts that rules find are too many to mention."""
        return [r.text for r in self.receipts if r.kind != reader.RECEIPT or r.id in self.by_model]

    @property
    def local_only(self) -> bool:
        return any(outcome.local_only for outcome in self.outcomes)

    @contextmanager
    def failure_of(self, name: str) -> Iterator[None]:
        try:
            yield
        except LyraError as error:
            self.failures.append(f"{name}: {error}")
        except Exception as error:
            self.failures.append(f"{name}: internal error ({type(error).__name__})")
            log.exception("Acting on %s failed", name)
