"""Score the date grammar on our own cases and on the files given."""

import argparse
from pathlib import Path

from benchmarks.dates import sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="JSON lines of text, now, date, time")
    parser.add_argument("--misses", action="store_true", help="show them, except those set aside")
    args = parser.parse_args()
    named = {name: list(sets.own(name)) for name in ("aside", "own")}
    named |= {path.name: list(sets.public(path)) for path in args.files}
    for name, cases in named.items():
        misses = [case for case in cases if case.found() != case.expected]
        right = len(cases) - len(misses)
        print(f"{name}: {right} of {len(cases)}, {100 * right / len(cases):.1f}%")
        for case in misses if args.misses and name != "aside" else []:
            print(f"  {case.text}: {case.found()}, not {case.expected}")


if __name__ == "__main__":
    main()
