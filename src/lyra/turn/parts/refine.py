"""Refine: the draft, checked against what was recalled."""

from dataclasses import replace

from lyra.language.text import verbatim
from lyra.llm.protocol import BackendError, Limits, Refused
from lyra.settings import Role
from lyra.turn.context import TurnContext
from lyra.turn.mind import asking
from lyra.turn.mind.confidence import confidence
from lyra.turn.prompting.building import Brief


async def refine(turn: TurnContext) -> None:
    if not (draft := turn.draft):
        return

    def brief(limits: Limits) -> Brief:
        if draft.local_only and not limits.local:
            raise Refused("the draft is local only, and that backend is a cloud")
        return asking.brief(
            "refine", limits, None, [("tool_results", turn.findings), ("draft", draft)]
        )

    checked = asking.prose(await asking.consult(turn, Role.REFINE, brief))
    text = checked.text.removeprefix("<draft>").removesuffix("</draft>").strip()
    if len(draft.text) > 120 and len(text) < len(draft.text) / 4:
        raise BackendError("the model gave a verdict, not the reply")
    # It may put a number right, but has no means to check code or a link.
    kept = all(block.strip() in text for block in verbatim.blocks(draft.text))
    if not kept or verbatim.links(text) != verbatim.links(draft.text):
        raise BackendError("the model altered code or a link")
    sources = list({m.item.ref: m for m in (*draft.sources, *checked.sources)}.values())
    results = turn.findings.text if turn.findings else ""
    sure = confidence(text, turn.message.content, sources, results)
    private = draft.local_only or checked.local_only
    turn.draft = replace(checked, text=text, local_only=private, sources=sources, confidence=sure)
    turn.trace.current.details |= {"changed": text != draft.text, "confidence": sure}
