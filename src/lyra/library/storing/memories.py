"""Memories from another product, as facts."""

from dataclasses import dataclass

from sqlalchemy import select

from lyra.clock import localize
from lyra.language.claims import Claim
from lyra.language.text.clean import clean
from lyra.library.shapes import File, Read, Remembered
from lyra.library.storing.shelf import Shelf
from lyra.memory import forgotten
from lyra.memory.facts import Facts, Scope, Source
from lyra.memory.facts.reader import Reader
from lyra.memory.facts.shapes import MAX_FACT_CHARS
from lyra.store.schema import statements


@dataclass(frozen=True, kw_only=True)
class Understood(Remembered):
    claim: Claim


def understood(reader: Reader, file: File | None, thing: Read) -> Read:
    """A memory with its claim. That takes the embedder, so no transaction should be open."""
    if not (file and isinstance(thing, Remembered)):
        return thing
    text = clean(thing.text).strip()
    claim = reader.claim_of(text[:MAX_FACT_CHARS], (thing.at or file.modified).date())
    return Understood(text, thing.at, thing.details, claim=claim)


def store_memory(shelf: Shelf, facts: Facts, file: File, memory: Understood) -> None:
    db, account, record, claim = shelf.db, shelf.account, shelf.record, memory.claim
    if not 0 < len(memory.text) <= MAX_FACT_CHARS:
        reason = f"longer than {MAX_FACT_CHARS:,} characters" if memory.text else "no text"
        shelf.tally.skip("memories", reason)
        return
    digest = forgotten.memory_key(account, claim.text)
    copy = select(statements.c.id, statements.c.local_only).filter_by(digest=digest)
    if known := db.execute(copy.filter_by(account_id=account.id)).first():
        if record.local_only and not known.local_only:
            facts.seal(db, account, known.id)
        shelf.tally.already_there["memories"] += 1
        return
    if forgotten.known(db, account, [digest]):
        shelf.tally.skip("memories", "forgotten earlier")
        return

    source = Source(
        "import",
        min(localize(memory.at or file.modified, record.tz), shelf.now),
        details=memory.details,
        import_id=record.id,
        digest=digest,
        local_only=record.local_only,
    )
    scope = Scope.of_chat(account)
    # One with no date may be older than its file, so it replaces nothing.
    if not (memory.at and facts.learn(db, account, scope, claim, source)):
        facts.add(db, account, scope, claim, source)
    shelf.tally.imported["memories"] += 1
