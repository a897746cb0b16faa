"""Every question's candidates, gathered from real stores, ready to be ranked with any weights."""

import argparse
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.recall import sets
from benchmarks.recall.sets import Conversation, Question
from lyra.llm.embedders.protocol import EmbedderUnavailable, Embedding
from lyra.memory.recall import Effort, Recall
from lyra.memory.recall.pool import Pool
from lyra.store import accounts

PROFILES = ("tokens", "vectors", "keywords")
SMALL = "small stores"  # our own cases again, in stores of 1 to 10 messages


@dataclass
class Trial:
    data_set: str
    conversation: str
    question: Question
    pool: Pool


def arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("files", nargs="*", type=Path, help="data sets in LoCoMo's format")
    parser.add_argument("--stores", type=Path, help="keep the stores here, to embed only once")
    return parser.parse_args()


class _Reduced:
    """The built-in embedder, giving only what a remote one would, or nothing at all."""

    def __init__(self, whole, profile: str) -> None:
        self._whole, self._profile = whole, profile

    def __getattr__(self, name: str):
        return getattr(self._whole, name)

    async def ready(self) -> None:
        if self._profile == "keywords":
            raise EmbedderUnavailable("none")

    async def embed(self, passages, *, live: bool) -> list[Embedding]:
        made = await self._whole.embed(passages, live=live)
        return made if self._profile == "tokens" else [Embedding(e.plain) for e in made]


async def gather(files: list[Path], stores: Path | None) -> dict[str, list[Trial]]:
    """By profile."""
    own = sets.own_cases()
    # Not the unanswerable questions about one's own life: these speakers may well answer them.
    unrelated = [q for case in own for q in case.questions if q.category == "nothing"]
    work = [("own", case.name, [case]) for case in own]
    work += [(SMALL, case.name, sets.beginnings(case)) for case in own]
    for file in files:
        for number, talk in enumerate(sets.load(file)):
            asked = talk.questions + unrelated[number % 2 :: 2]
            work.append((file.stem, talk.name, [replace(talk, questions=asked)]))
    trials = {profile: [] for profile in PROFILES}
    with tempfile.TemporaryDirectory() as scratch:
        for data_set, name, talks in work:
            async for profile, question, pool in _ask(talks, stores or Path(scratch)):
                trials[profile].append(Trial(data_set, name, question, pool))
    return trials


async def _ask(talks: list[Conversation], stores: Path):
    """They share one data folder, with an account each."""
    home = stores / talks[0].name
    new = not home.exists()
    async with sets.open_app(home).running() as app:
        people = [app.owner, *(accounts.ensure(app.store, t.name, t.now) for t in talks[1:])]
        for account, talk in zip(people, talks, strict=True):
            if new:
                sets.save(app, talk, account)
        await app.settle(3600)
        for profile in PROFILES:
            recall = Recall(app.store, _Reduced(app.embedder, profile), app.indexer)
            for account, talk in zip(people, talks, strict=True):
                for q in talk.questions:
                    pool, _ = await recall.candidates(
                        account, q.text, talk.now, Effort(), earlier=q.earlier
                    )
                    yield profile, q, pool
