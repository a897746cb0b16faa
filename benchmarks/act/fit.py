"""Refit the gate's classifiers on our own cases."""

from functools import partial
from pathlib import Path

from benchmarks.act.scoring import NOW
from benchmarks.casefiles import sections
from benchmarks.linear import refit
from lyra.understand import gate


def main() -> None:
    cases = sections(Path(__file__).with_name("cases") / "gate.txt")
    classes = {fields[0]: section.partition(":")[0] for section, fields in cases}
    features = partial(gate.features, now=NOW)
    refit(gate.NEEDED, {text: its != "none" for text, its in classes.items()}, features)
    refit(
        gate.ASKED,
        {text: its == "asks" for text, its in classes.items() if its != "none"},
        features,
    )


if __name__ == "__main__":
    main()
