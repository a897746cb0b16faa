"""Reading the files that cases are kept in."""

import json
from pathlib import Path
from typing import Any


def rows(path: Path) -> list[dict[str, Any]]:
    """JSON lines. `splitlines` would also cut at U+2028, which JSON may hold unescaped."""
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def sections(path: Path) -> list[tuple[str, list[str]]]:
    """Each line's section, and its fields."""
    found, section = [], ""
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1]
        elif line.strip() and not line.startswith("#"):
            found.append((section, [field.strip() for field in line.split("|")]))
    return found
