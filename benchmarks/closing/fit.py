"""Refit the model of whether an errand is over, on our own cases."""

from benchmarks.closing import sets
from benchmarks.linear import refit
from lyra.language.closing import judge, standing


def examples() -> dict[str, bool]:
    return {
        standing.described(mention): case.closed
        for case in sets.cases(sets.CASES / "own.txt")
        for mention in judge.last_mentions(case.message, [case.title]).values()
        if not (mention.fit.rival and not case.closed)  # told apart by their things
    }


if __name__ == "__main__":
    refit(standing.MODEL, examples(), standing.features)
