"""Letting each package hear a live message, and gathering what they did and have to say."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lyra.clock import localize
from lyra.errors import LyraError
from lyra.hearing import Earlier, Heard, Listener, Outcome
from lyra.memory.facts import reader
from lyra.memory.journal import SPOKEN, Entry
from lyra.store import Store, receipts
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt

log = logging.getLogger(__name__)
EARLIER = 8  # messages
# A crowd passes here in order of arrival. In step, all would wait for the last, and then reach the
# backend in one burst that stalls the event loop until connections time out.
AT_ONCE = 3  # turns


@dataclass
class Noticed:
    receipts: Sequence[Receipt] = ()
    outcomes: list[Outcome] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def reply(self) -> Outcome | None:
        """Set if code gives the whole reply."""
        return next((outcome for outcome in self.outcomes if outcome.reply), None)

    @property
    def news(self) -> list[str]:
        """What code changed, for a prompt or a plain line. Facts are too many to mention."""
        return [receipt.text for receipt in self.receipts if receipt.kind != reader.RECEIPT]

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
            log.exception("Listening for %s failed", name)


class Listening:
    def __init__(
        self,
        store: Store,
        listeners: Mapping[str, Listener],
        unrecorded: Mapping[str, Listener],
        after_command: Callable[[Heard, Outcome], None],
    ) -> None:
        """Only the `unrecorded` listeners hear talk that is off the record. They store nothing."""
        self._unrecorded = unrecorded
        self._after_command = after_command
        self._store = store
        self._listeners = listeners
        self.seats = asyncio.Semaphore(AT_ONCE)

    def hear(
        self,
        account: Account,
        message: Entry,
        history: Sequence[Entry],
        *,
        local_only: bool,
        answered: bool = False,
        off_the_record: bool = False,
        mode: str | None = None,
    ) -> Noticed:
        """Blocking. A listener that fails is named, and the others still hear."""
        spoken = [e for e in history[-EARLIER:] if e.role in SPOKEN]
        heard = Heard(
            account,
            message.session_id,
            message.id,
            message.content,
            localize(message.at, message.tz),
            [Earlier(e.id, e.role, e.content) for e in spoken],
            local_only or message.local_only,
            answered,
            mode if off_the_record else None,
        )
        noticed = Noticed()
        for name, listen in (self._unrecorded if off_the_record else self._listeners).items():
            with noticed.failure_of(name):
                noticed.outcomes += filter(None, [listen(heard)])
            if noticed.reply:
                break
        if noticed.reply and not off_the_record:
            with noticed.failure_of("facts"):
                self._after_command(heard, noticed.reply)
        noticed.receipts = self.receipts_of(account, message)
        return noticed

    def receipts_of(self, account: Account, message: Entry) -> list[Receipt]:
        with self._store.read() as db:
            return [r for r in receipts.of_message(db, account, message.id) if not r.undone]
