"""Markdown files, whose names and text come from the user."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path

_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\w")  # Windows opens these in place of a file


def slug(title: str) -> str:
    """Letters, digits and hyphens, so that it is a name on every system and never a path."""
    text = unicodedata.normalize("NFKC", title[:200]).casefold()
    encoding = sys.getfilesystemencoding()  # a legacy locale cannot name every letter
    words = re.findall(r"[^\W_]+", text.encode(encoding, "replace").decode(encoding))
    name = "-".join(words).encode()[:100].decode(errors="ignore").strip("-") or "untitled"
    return f"{name}-file" if _DEVICE.fullmatch(name) else name


def free(folder: Path, title: str, suffix: str = "") -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    name = slug(title)
    path, number = folder / f"{name}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{name}-{number}{suffix}"
    return path


def page(folder: Path, name: str, title: str, blocks: Iterable[str]) -> None:
    path = free(folder, name, ".md")
    path.touch(mode=0o600)
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.write(f"# {line(title)}\n\n")
        file.writelines(f"{block}\n" for block in blocks)


def inert(text: str) -> str:
    """A viewer runs no HTML in it, and fetches no picture."""
    return re.sub(r"<(?=[a-zA-Z/!?])", "&lt;", text).replace("![", "!\\[")


def line(value: object) -> str:
    return inert(" ".join(str(value).split())).replace("|", "\\|")


def quoted(text: str) -> str:
    return "".join(f"> {part}\n" for part in inert(text).splitlines())
