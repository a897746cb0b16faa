"""The mind's tools. docs/using/tools.md has the rules."""

from lyra.turn.tools.shapes import Books, Result
from lyra.turn.tools.toolbox import FAMILIES, Toolbox

__all__ = ["FAMILIES", "Books", "Result", "Toolbox"]
