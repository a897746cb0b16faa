"""How often a simulated user's register wins, and what unrelated ratings do to recall."""

import asyncio
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.recall import sets, trials
from lyra.identity.learning import experiments, weights
from lyra.identity.learning.weights import Lesson
from lyra.language.moments import Moment
from lyra.memory.recall import Effort
from lyra.memory.recall.ranker import fitted, rank
from lyra.turn.routing import rules

MOMENTS = [
    *(Moment(kind) for kind in ("casual", "strategic", "emotional", "existential", "meta")),
    *(Moment("emotional", -0.8), Moment(tilt=0.9), Moment("emotional", -1, distress=True)),
]
USERS = {
    "rates every reply": (0.0, False),
    "only thumbs down": (0.0, True),
    "1 in 10 mistaken": (0.1, False),
    "1 in 5 mistaken": (0.2, False),
    "only thumbs down, 1 in 10 mistaken": (0.1, True),
}


def wins(moment, liked, noise, only_down, chance, replies=20) -> bool:
    lessons = []
    for _ in range(replies):
        register = rules.register_for(moment, weights.learned(lessons))
        pleased = (register == liked) != (chance.random() < noise)
        if not (pleased and only_down):
            lessons.append(Lesson("up" if pleased else "down", rules.situation(moment), register))
    return rules.register_for(moment, weights.learned(lessons)) == liked


def win_rate(noise: float, only_down: bool, runs: int) -> float:
    chance = random.Random(0)
    tastes = [(moment, liked) for moment in MOMENTS for liked in rules.registers(moment)]
    return mean(wins(*taste, noise, only_down, chance) for taste in tastes * runs)


async def questions(stores: Path) -> list[trials.Trial]:
    """The answerable ones of our own cases."""
    own = []
    for case in sets.own_cases():
        async with sets.open_app(stores / case.name).running() as app:
            sets.save(app, case)
            await app.settle(3600)
            for q in (q for q in case.questions if q.evidence):
                pool, _ = await app.recall.candidates(
                    app.owner, q.text, case.now, Effort(), earlier=q.earlier
                )
                own.append(trials.Trial("own", case.name, q, pool))
    return own


def recall(own: list[trials.Trial], worth: dict[str, float]) -> tuple[float, float]:
    """Recall@10, and how often evidence comes first."""
    found, first = [], []
    for trial in own:
        hits = rank(trial.pool, fitted()[trial.pool.profile], 10, None, worth=worth)
        places = [(hit.item.session_id, hit.item.position) for hit in hits]
        evidence = set(trial.question.evidence)
        found.append(len(evidence & set(places)) / len(evidence))
        first.append(bool(evidence & set(places[:1])))
    return 100 * mean(found), 100 * mean(first)


def rated(own: list[trials.Trial], up: float, chance: random.Random) -> dict[str, float]:
    """After 1,000 thumbs by chance, each on the memories that a question brings up."""
    given = defaultdict(list)
    brought = [rank(trial.pool, fitted()[trial.pool.profile], 10, None) for trial in own]
    for hits in chance.choices(brought, k=1000):
        verdict = "up" if chance.random() < up else "down"
        for hit in hits:
            given[hit.item.ref] += [verdict] * hit.relevant
    return {ref: weights.worth(verdicts) for ref, verdicts in given.items()}


def false_winner(chance: random.Random) -> bool:
    """Between equal arms, for someone who looks after each of 200 ratings."""
    results = {"a": [], "b": []}
    for _ in range(200):
        results[chance.choice("ab")].append(chance.random() < 0.6)
        both = [experiments.score(arm, sum(won), len(won)) for arm, won in results.items()]
        if experiments.verdict(both) != experiments.TOO_EARLY:
            return True
    return False


if __name__ == "__main__":
    for user, habits in USERS.items():
        print(f"{user}: {100 * win_rate(*habits, runs=100):.1f}%")
    chance = random.Random(0)
    print(f"false winners: {100 * mean(false_winner(chance) for _ in range(1000)):.1f}%")
    with tempfile.TemporaryDirectory() as scratch:
        own = asyncio.run(questions(Path(scratch)))
    print(f"{len(own)} questions; recall@10 and evidence first")
    print("no ratings: {:.1f}, {:.1f}".format(*recall(own, {})))
    for up in (0.5, 1.0, 0.0):
        runs = [recall(own, rated(own, up, random.Random(seed))) for seed in range(5)]
        print("{:.0%} up: {:.1f}, {:.1f}".format(up, *map(mean, zip(*runs, strict=True))))
