"""How many messages that need an action pass the gate, and how many of the others skip it."""

import argparse
from pathlib import Path
from typing import Any

from benchmarks import casefiles
from benchmarks.act.scoring import NOW
from benchmarks.linear import embedder
from lyra.understand.gate import gate


def needs_action(row: dict[str, Any]) -> bool | None:
    """None for what is neither that, nor small talk or a general question in English."""
    if "needs_action" in row:
        return bool(row["needs_action"])
    if row.get("expect") or row.get("wants") == "set":
        return True
    return False if row.get("wants") == "nothing" and row.get("language", "en") == "en" else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="show them")
    given, embed = parser.parse_args(), embedder()
    for path in given.files:
        figures = []
        for needed, label in ((True, "passes"), (False, "skips")):
            texts = [row["text"] for row in casefiles.rows(path) if needs_action(row) is needed]
            kinds = {text: gate(text, NOW, embed).kind for text in texts}
            wrong = [text for text in texts if (kinds[text] != "none") != needed]
            figures += (
                [f"{label} {1 - len(wrong) / len(texts):.1%} of {len(texts)}"] if texts else []
            )
            for text in wrong if given.misses else ():
                print(f"   {kinds[text]}: {text}")
        print(f"{path.name}: {', '.join(figures)}")


if __name__ == "__main__":
    main()
