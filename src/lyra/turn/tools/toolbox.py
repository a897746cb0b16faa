"""Which tools a turn may use, and calling them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lyra.llm.protocol import Tool
from lyra.memory.recall import Memory

if TYPE_CHECKING:
    from lyra.turn.context import TurnContext


@dataclass(frozen=True)
class Result:
    text: str
    failed: bool = False
    local_only: bool = False
    memories: Sequence[Memory] = ()  # what it drew on


class Toolbox:
    def offered(self, turn: "TurnContext") -> Sequence[Tool]:
        return ()

    async def call(self, turn: "TurnContext", name: str, arguments: str, *, local: bool) -> Result:
        """`arguments` is JSON as the model wrote it; `local` says where the result will go."""
        return Result("There is no such tool.", failed=True)
