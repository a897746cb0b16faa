"""What code adds to her reply, word for word."""

from lyra.language.cues import cue
from lyra.llm.protocol import Text
from lyra.turn.context import TurnContext
from lyra.turn.prompts import render

ANGUISH = -0.75  # of sentiment; a merely low mood still hears of its errands
_POINTS_TO_HELP = cue(r"988|116 ?123|findahelpline\.com")


def add_asides(turn: TurnContext) -> None:
    answer, noticed = turn.answer, turn.noticed
    lines = []
    if not any(receipt.kind == "reminder" for receipt in noticed.receipts):
        lines += [outcome.review(answer.text) for outcome in noticed.outcomes if outcome.review]
    if not (turn.request.shows_receipts or answer.notice):
        lines.append(" ".join(f"[{news}]" for news in noticed.news))
    # Errands wait while someone is hurting.
    hurting = turn.moment.distress or (
        turn.moment.kind == "emotional" and turn.moment.sentiment < ANGUISH
    )
    outcomes = [o for o in noticed.outcomes if not (hurting and o.given)]
    lines += [outcome.aside for outcome in outcomes]
    lately = [answer.text, *(e.content for e in turn.history[-4:] if e.role == "assistant")]
    if turn.moment.distress and not any(map(_POINTS_TO_HELP.search, lately)):
        lines.append(render("help"))
    text = "".join(f"\n\n{line}" for line in lines if line)
    # A client that asked for JSON, or has a tool to run, could not read the reply with them.
    if not text or answer.tool_calls or answer.cut or turn.request.options.schema:
        return
    if answer.notice:
        answer.notice += text
    elif answer.text:
        answer.text += text
        answer.added = len(text)
    else:
        return  # stopped before her first word
    turn.asides_given = outcomes
    turn.emit(Text(text))
