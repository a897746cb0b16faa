"""What a trace must hold for the mouth's own words to be taken from the reply again."""

from typing import Any

from lyra.language.text import verbatim
from lyra.turn.context import TurnContext


def voiced(turn: TurnContext) -> dict[str, Any] | None:
    """None unless the reply is the mouth's whole answer, in prose, to a prompt of text alone."""
    answer, request = turn.answer, turn.request
    if not (turn.composed and answer.finish) or answer.finish.reason != "stop":
        return None
    unkept = any(m.images or m.tool_calls for m in turn.composed.prompt.messages)
    if unkept or request.unfinished or request.options.schema:
        return None
    drafted = [block.strip() for block in verbatim.blocks(turn.draft.text)] if turn.draft else []
    given = [b.strip() for b in verbatim.blocks(answer.own)]
    return {
        "added": answer.added,
        # A summary retells earlier talk, and so may a draft, whose prompt is not kept.
        "retold": bool(turn.composed.summary or turn.draft),
        "stand_ins": [drafted.index(block) + 1 if block in drafted else 0 for block in given],
    }
