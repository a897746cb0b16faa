"""Refit the model of what is lasting on our own statements and cases."""

from benchmarks.casefiles import sections
from benchmarks.facts import sets
from benchmarks.linear import refit
from lyra.language.claims import durability
from lyra.language.claims.remarks import remarks
from lyra.language.frames import sincere


def examples() -> dict[str, bool]:
    lines = sections(sets.CASES / "statements.txt")
    found = {said: kind == "lasting" for kind, fields in lines for said in fields}
    for case in sets.cases(sets.CASES / "own.txt"):
        if case.kind == "junk_unreal":
            continue  # told apart by their frame, not by what they say
        for remark in (r for said in case.says for r in remarks(sincere(said)) if not r.over):
            if case.kind == "junk_talk":
                found[remark.words] = False
            elif any(word in remark.words.lower() for word in case.current + case.gone):
                found[remark.words] = True
    return found


if __name__ == "__main__":
    refit(durability.MODEL, examples(), durability.features)
