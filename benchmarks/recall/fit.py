"""Refit the weights on the given data sets and our own cases, and write `weights.json`."""

import asyncio
import json
from dataclasses import asdict
from pathlib import Path

from benchmarks.recall import fitting, quality, trials
from lyra.memory import recall


def main() -> None:
    given = trials.arguments(__doc__)
    by_profile = asyncio.run(trials.gather(given.files, given.stores))
    weights = {profile: fitting.fit(fitting.examples(ts)) for profile, ts in by_profile.items()}
    stored = {profile: asdict(each) for profile, each in weights.items()}
    target = Path(recall.__file__).with_name("weights.json")
    target.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    quality.report(by_profile, weights)


if __name__ == "__main__":
    main()
