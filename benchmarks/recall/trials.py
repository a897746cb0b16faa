"""Every question's candidates, gathered from real stores, ready to be ranked with any weights."""

import argparse
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.recall import sets
from benchmarks.recall.sets import Conversation, Question
from lyra.llm.embedder import EmbedderUnavailable, Embedding
from lyra.memory.recall import Effort, Recall
from lyra.memory.recall.pool import Pool

PROFILES = ("tokens", "vectors", "keywords")
STRANGERS = "unrelated"  # our queries about nothing, put to the larger public stores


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
    unrelated = [q for case in own for q in case.questions if not q.evidence]
    work = [("own", case) for case in own]
    for file in files:
        for number, talk in enumerate(sets.load(file)):
            extra = [replace(q, category=STRANGERS) for q in unrelated[number::4]]
            work.append((file.stem, replace(talk, questions=talk.questions + extra)))
    trials = {profile: [] for profile in PROFILES}
    with tempfile.TemporaryDirectory() as scratch:
        for data_set, talk in work:
            await _ask(data_set, talk, (stores or Path(scratch)) / talk.name, trials)
    return trials


async def _ask(data_set: str, talk: Conversation, home: Path, trials: dict) -> None:
    new = not home.exists()
    async with sets.open_app(home).running() as app:
        if new:
            sets.save(app, talk)
        await app.settle(3600)
        for profile in PROFILES:
            recall = Recall(app.store, _Reduced(app.embedder, profile), app.indexer)
            for q in talk.questions:
                pool, _ = await recall.candidates(
                    app.owner, q.text, talk.now, Effort(), earlier=q.earlier
                )
                trials[profile].append(Trial(data_set, talk.name, q, pool))
