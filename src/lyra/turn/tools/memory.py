"""Searching memory, and adding to it."""

from typing import TYPE_CHECKING

from lyra.agenda.saying import Saying
from lyra.errors import InvalidInput
from lyra.memory.facts import extraction, reader
from lyra.turn.prompting.quotes import quote
from lyra.turn.tools.shapes import Arguments, Result, Spec, Use, Words, quoted

if TYPE_CHECKING:
    from lyra.turn.context import TurnContext

SEARCHED, SHOWN = 40, 8


class Search(Arguments):
    """Search past talk, facts and notes."""

    query: Words


class Remember(Arguments):
    """Keep a lasting fact. `quote` is the user's exact words for it, from their last message."""

    fact: Words
    quote: Words


async def _search(turn: "TurnContext", given: Search, local: bool) -> Result:
    found = await turn.services.recall.search(
        turn.account,
        given.query,
        SEARCHED,
        now=turn.now,
        without=[turn.message.id],
        local_only=turn.local_only or turn.mind_is_private,
    )
    allowed = [m for m in found.memories if not m.muted and (local or not m.item.local_only)]
    shown = [memory for memory in allowed if memory.relevant][:SHOWN]
    text = "\n".join(quote(memory, turn.now) for memory in shown) or "Nothing was found."
    if found.degraded:
        text += "\nOnly exact words could be searched, so something may have been missed."
    return Result(text, local_only=any(m.item.local_only for m in shown), memories=shown)


def _remember(use: Use, given: Remember) -> Saying:
    heard = use.heard
    if not (proposal := extraction.believed(given.fact, given.quote, heard.text)):
        raise InvalidInput("The user's last message does not state that. Nothing was kept.")
    change = use.books.reader.add(use.db, heard.account, heard.message_id, proposal)
    return Saying(f"{'Remembered' if change else 'Known already'}: {quoted(proposal.text)}")


TOOLS = (
    Spec("search_memory", Search, search=_search),
    Spec("remember", Remember, _remember, "adds", reader.RECEIPT),
)
