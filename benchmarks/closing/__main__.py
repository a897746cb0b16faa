"""How often a later message leaves a reminder rightly open or closed."""

import argparse
import random
from collections import Counter
from pathlib import Path

from benchmarks.closing import sets
from benchmarks.linear import embedder
from lyra.language.claims import Embed
from lyra.language.closing import closes
from lyra.language.text.terms import terms

CROWD = 12


def unrelated(case: sets.Case, titles: list[str]) -> list[str]:
    """Titles of other cases that share at most their first word, the verb, with this one."""
    used = set(terms(f"{case.title} {case.message}"))
    free = [title for title in titles if not used & set(terms(title)[1:] or terms(title))]
    return random.Random(case.message).sample(free, CROWD)


def measure(cases: list[sets.Case], embed: Embed | None, crowd: list[str], misses: bool) -> str:
    count: Counter[str] = Counter()
    for case in cases:
        found = closes(case.message, [case.title, *(crowd and unrelated(case, crowd))], embed)
        closed = [one for one in found if one.sure and one.which == 0]
        count["right"] += bool(closed) == case.closed
        count["wrongly closed"] += bool(closed) and not case.closed
        count["wrong status"] += case.closed and any(one.status != case.kind for one in closed)
        count["asked"] += any(not one.sure for one in found)
        count["others closed"] += any(one.sure and one.which for one in found)
        if misses and bool(closed) != case.closed:
            print("   ", *case, found, sep=" | ")
    right = count.pop("right") / len(cases)
    return f"{right:.1%} of {len(cases)}, " + ", ".join(f"{k} {n}" for k, n in count.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="more cases, as JSONL")
    parser.add_argument("--misses", action="store_true", help="show them, but not those set aside")
    args = parser.parse_args()
    embed, own, aside = embedder(), sets.CASES / "own.txt", sets.CASES / "aside.txt"
    titles = sorted({case.title for case in sets.cases(own)})
    for path in (own, aside, *args.paths):
        cases = sets.cases(path, embed)
        print(f"{path.name}: {measure(cases, embed, [], args.misses and path != aside)}")
        print(f"  among {CROWD} others: {measure(cases, embed, titles, False)}")
        print(f"  without the embedder: {measure(cases, None, [], False)}")


if __name__ == "__main__":
    main()
