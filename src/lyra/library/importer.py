"""Running an import. It commits as it goes, and storing is safe to repeat, so it can be resumed."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from lyra.clock import Clock
from lyra.errors import InvalidInput
from lyra.language.text.clean import clean
from lyra.library import records
from lyra.library.files.reading import read_file
from lyra.library.files.walking import walk
from lyra.library.records import Import, Tally
from lyra.library.shapes import Chat, Document, File, Read, Skipped
from lyra.library.storing.chats import Arrival, arrival, draft_new, keys_taken, store_chats
from lyra.library.storing.documents import store_document
from lyra.library.storing.memories import Understood, store_memory, understood
from lyra.library.storing.shelf import Shelf
from lyra.memory.facts import Facts
from lyra.memory.facts.reader import Reader
from lyra.memory.journal import Journal
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.work.jobs import Jobs

# A batch is one transaction, which a live chat may have to wait for.
BATCH_CHARS, BATCH_THINGS = 150_000, 100
# A writer in another process sleeps between its tries, the longer the longer it has waited.
SHORTEST_GAP, LONGEST_GAP = 0.02, 0.11
NOTHING = "Nothing was found to import."
Batch = list[tuple[File | None, Read]]


class Importer:
    def __init__(
        self, store: Store, jobs: Jobs, journal: Journal, facts: Facts, reader: Reader, clock: Clock
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._journal = journal
        self._facts = facts
        self._reader = reader
        self._clock = clock

    def run(
        self,
        account: Account,
        record: Import,
        path: Path,
        report: Callable[[Import], object] = lambda _: None,
        stop: threading.Event | None = None,
    ) -> Import:
        """Blocking. A refusal ends in the state `failed`; after `stop` it is still `running`."""
        before, tally = Counter[str](record.counts["imported"]), Tally()
        record.log, record.error, record.state = [], None, "running"
        next_turn = 0.0

        def commit(batch: Batch) -> None:
            nonlocal next_turn
            batch = [(file, understood(self._reader, file, thing)) for file, thing in batch]
            chats, rest = self._prepare(account, record, batch)
            time.sleep(max(0, next_turn - time.monotonic()))
            started = time.monotonic()
            with self._store.write() as db:
                self._jobs.lock(db)
                shelf = Shelf(db, account, record, tally, self._clock())
                store_chats(shelf, self._journal, chats)
                for file, thing in rest:
                    self._keep(shelf, file, thing)
                # What an earlier run of this import brought is not "already there".
                whole = replace(
                    tally,
                    imported=tally.imported + before,
                    already_there=tally.already_there - before,
                )
                record.counts, record.updated_at = whole.dump(), shelf.now
                records.save(db, record)
            ended = time.monotonic()
            next_turn = ended + min(SHORTEST_GAP + (ended - started) / 2, LONGEST_GAP)
            report(record)

        try:
            for batch in self._batches(record, path):
                commit(batch)
                if stop and stop.is_set():
                    return record
            if not (+tally.imported or +tally.already_there):
                raise InvalidInput(NOTHING)
            record.state, record.done_bytes = "done", record.total_bytes
        except InvalidInput as error:
            record.state, record.error = "failed", str(error)
        commit([])
        return record

    def _batches(self, record: Import, path: Path) -> Iterator[Batch]:
        with walk(path, record.name if record.uploaded else None) as found:
            record.total_bytes = sum(file.size for file in found if isinstance(file, File))
            batch: Batch = []
            passed = chars = 0
            for file in found:
                if isinstance(file, Skipped):
                    batch.append((None, file))
                    continue
                watched = _Watched(
                    replace(
                        file, source=clean(file.source), folder=file.folder and clean(file.folder)
                    )
                )
                for thing in read_file(watched.file, record.tz):
                    batch.append((watched.file, thing))
                    chars += _size(thing)
                    if chars >= BATCH_CHARS or len(batch) >= BATCH_THINGS:
                        record.done_bytes = passed + watched.position()
                        yield batch
                        batch, chars = [], 0
                passed += file.size
            yield batch

    def _prepare(
        self, account: Account, record: Import, batch: Batch
    ) -> tuple[list[Arrival], Batch]:
        """The chats, read while others can still write, and the rest."""
        chats: list[Arrival] = []
        rest: Batch = []
        for file, thing in batch:
            if not (file and isinstance(thing, Chat)):
                rest.append((file, thing))
                continue
            try:
                chats.append(arrival(account, record, file, thing))
            except InvalidInput as error:
                rest.append((file, Skipped(thing.title or "a chat", str(error), "chats")))
        with self._store.read() as db:
            taken = keys_taken(db, account, chats)
        draft_new(record, chats, taken)
        return chats, rest

    def _keep(self, shelf: Shelf, file: File | None, thing: Read) -> None:
        match thing:
            case Document() if file:
                store_document(shelf, self._jobs, file, thing)
            case Understood() if file:
                store_memory(shelf, self._facts, file, thing)
            case Skipped():
                shelf.tally.skip(thing.unit, clean(thing.reason))
                shelf.record.note(replace(thing, what=clean(thing.what)))


class _Watched:
    """Tells how far a reader has come in a file."""

    def __init__(self, file: File) -> None:
        self._stream: IO[bytes] | None = None

        @contextmanager
        def opened() -> Iterator[IO[bytes]]:
            with file.open() as self._stream:
                yield self._stream

        self.file = replace(file, open=opened)

    def position(self) -> int:
        reading = self._stream and not self._stream.closed
        return (
            min(self._stream.tell(), self.file.size) if self._stream and reading else self.file.size
        )


def _size(thing: Read) -> int:
    if isinstance(thing, Chat):
        return sum(len(said.content) + 100 for said in thing.messages)
    return (
        sum(len(p.text) for p in thing.passages)
        if isinstance(thing, Document)
        else BATCH_CHARS // 20
    )
