"""The mind's tools."""

from lyra.turn.tools.toolbox import Result, Toolbox

__all__ = ["Result", "Toolbox"]
