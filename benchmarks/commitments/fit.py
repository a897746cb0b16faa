"""Refit the judge of commitments on our own cases."""

from benchmarks.commitments import sets
from benchmarks.linear import refit
from lyra.language.commitments import judging
from lyra.language.commitments.asked import requested
from lyra.language.commitments.message import Message
from lyra.language.commitments.passing import candidates_in


def main() -> None:
    labelled, features = {}, {}
    for case in sets.cases(sets.CASES / "own.txt"):
        message = Message(case.text, case.now)
        requested(message)
        marked = [each["about"][0] for each in case.expect]
        for candidate in candidates_in(message):
            quote = candidate.commitment.quote
            meant = any(word in quote for word in marked)
            if meant or not marked or case.kind in ("buried", "two"):
                labelled[quote], features[quote] = meant, judging.features(candidate)
    refit(judging.MODEL, labelled, features.__getitem__, vector=1.5)


if __name__ == "__main__":
    main()
