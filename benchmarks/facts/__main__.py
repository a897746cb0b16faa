"""Score facts on our own cases and on the files given, with and without the embedder."""

import argparse
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from benchmarks.facts import sets
from benchmarks.linear import embedder
from lyra.language.claims import Claim, Embed, claims, settle

TODAY = date(2026, 3, 11)
# Facts that no case speaks of, so that none should be retired.
BYSTANDERS = """
    I was born on a leap day. I keep a sourdough starter. My godson Emeka plays the tuba.
    I am allergic to wasp stings. I love Victorian ghost stories.
    My friend Halima lives in Muscat.
    I am writing a field guide to lichens. I hate karaoke. I go kayaking every summer.
    I always sleep with the window open. I have a degree of hearing loss.
    We own a share in an orchard.
"""


def remember(says: Sequence[str], embed: Embed | None, known: Sequence[Claim] = ()) -> list[Claim]:
    facts = list(known)
    for said in says:
        added: list[Claim] = []  # two claims of one message stand side by side
        for claim in claims(said, TODAY, embed):
            verdict = settle(claim, facts)
            if verdict.outcome in ("replaces", "ends"):
                del facts[verdict.which]
            if verdict.outcome == "replaces" or (verdict.outcome == "new" and claim.stands):
                added.insert(0, claim)
        facts = added + facts
    return facts


def passes(case: sets.Case, facts: Sequence[Claim]) -> bool:
    held = "\n".join(fact.text for fact in facts).lower()
    return all(w.lower() in held for w in case.current) and not any(
        w.lower() in held for w in case.gone
    )


def score(path: Path, embed: Embed | None, misses: bool) -> str:
    crowd = remember([BYSTANDERS], embed)
    kinds: dict[str, list[bool]] = {}
    harmed = 0
    for case in sets.cases(path):
        facts = remember(case.says, embed)
        kinds.setdefault(case.kind, []).append(passes(case, facts))
        among = remember(case.says, embed, crowd)
        lost = [fact.text for fact in crowd if fact not in among]
        harmed += bool(lost)
        if misses and (lost or not passes(case, facts)):
            print("  ", case.says, [fact.text for fact in facts], lost or "")
    every = [right for results in kinds.values() for right in results]
    by_kind = ", ".join(f"{kind} {sum(r)}/{len(r)}" for kind, r in sorted(kinds.items()))
    return f"{sum(every) / len(every):.1%} of {len(every)}; {harmed} retire a bystander ({by_kind})"


def junk(path: Path, embed: Embed | None, misses: bool) -> str:
    stated, other = sets.chat(path)
    kept = sum(bool(remember([said], embed)) for said in stated)
    made = [facts for said in other if (facts := remember([said], embed))]
    if misses:
        print(*(f"   {fact.text}" for facts in made for fact in facts), sep="\n")
    return (
        f"{kept} of {len(stated)} preferences kept; "
        f"{sum(map(len, made))} facts from {len(made)} of {len(other)} other messages"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="cases (.jsonl) or preferences (.json)")
    parser.add_argument(
        "--misses", action="store_true", help="show them, but not the set-aside ones"
    )
    given = parser.parse_args()
    aside = sets.CASES / "aside.txt"
    for label, embed in (("embedder", embedder()), ("rules alone", None)):
        for path in (*given.files, sets.CASES / "own.txt", aside):
            measure = junk if path.suffix == ".json" else score
            print(f"{path.name}, {label}: {measure(path, embed, given.misses and path != aside)}")


if __name__ == "__main__":
    main()
