"""What code adds to her reply, word for word."""

from collections.abc import Iterable

from lyra.language.cues import cue
from lyra.llm.protocol import Text
from lyra.turn.context import TurnContext
from lyra.turn.prompts import render

ANGUISH = -0.75  # of sentiment; a merely low mood still hears of its errands
_POINTS_TO_HELP = cue(r"988|116 ?123|findahelpline\.com")


def add_asides(turn: TurnContext) -> None:
    answer, noticed = turn.answer, turn.noticed
    lines: list[str | None] = []
    if not (turn.request.shows_receipts or answer.notice):
        lines.append(bracketed(noticed.news))
    # Errands wait while someone is hurting.
    hurting = turn.moment.distress or (
        turn.moment.kind == "emotional" and turn.moment.sentiment < ANGUISH
    )
    outcomes = [
        o
        for o in noticed.outcomes
        if not (hurting and o.given and not (o.asks and turn.gate.urgent))
    ]
    lines += [outcome.aside for outcome in outcomes]
    lately = [answer.text, *(e.content for e in turn.history[-4:] if e.role == "assistant")]
    if turn.moment.distress and not any(map(_POINTS_TO_HELP.search, lately)):
        lines.append(render("help"))
    if append(turn, lines):
        turn.asides_given = outcomes


def bracketed(receipts: Iterable[str]) -> str:
    return " ".join(f"[{text}]" for text in receipts)


def append(turn: TurnContext, lines: Iterable[str | None]) -> bool:
    """Whether there was a reply to add them to."""
    answer = turn.answer
    text = "".join(f"\n\n{line}" for line in lines if line)
    # A client that asked for JSON, or has a tool to run, could not read the reply with them.
    if not text or answer.tool_calls or answer.cut or turn.request.options.schema:
        return False
    if answer.notice:
        answer.notice += text
    elif answer.text:
        answer.text += text
        answer.added += len(text)
    else:
        return False  # stopped before her first word
    turn.emit(Text(text))
    return True
