"""The Self: who Lyra is. It calls no model."""

from functools import cache
from importlib.resources import files


@cache
def anchor(*, small: bool) -> str:
    """Her character. A small model loses the thread of a long text, so it gets a short one."""
    name = "anchor_small.md" if small else "anchor.md"
    return files(__name__).joinpath(name).read_text(encoding="utf-8").strip()
