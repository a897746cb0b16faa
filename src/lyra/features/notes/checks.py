"""What the model is shown of notes, and the checks on what it suggests for them."""

from lyra.actions import Proposal, Run, Suggestion, Thing
from lyra.actions.feature import Check
from lyra.agenda.notes import queries
from lyra.features.notes import actions
from lyra.language.grounding import share_in

HER_REPLY = 0.7  # a note with this share of its words from her last reply is that reply


def things(run: Run) -> list[Thing]:
    lately = set[str]().union(*run.lately_changed(1))
    return [
        Thing("note", id_, title, "", local, id_ in lately)
        for id_, title, local in queries.titles(run.db, run.account)
    ]


def _save(run: Run, given: Suggestion) -> Proposal | None:
    if not given.asked:
        return None
    hers = next((said for said in run.heard.earlier[-1:] if said.role == "assistant"), None)
    text = given.talk.title(given.what, longest=None)
    if text and text.is_new:
        return Proposal(actions.save_note("", text.text), text.quote)
    if hers and share_in(given.what, hers.text) >= HER_REPLY:  # whole, and not as retold
        return Proposal(actions.save_note("", hers.text, sources=[hers.id]), run.heard.text)
    return Proposal(actions.save_note("", text.text), text.quote) if text else None


def _append(run: Run, given: Suggestion) -> Proposal | None:
    if not (text := given.talk.title(given.what, longest=None)) or not given.asked:
        return None
    return Proposal(actions.append_note(given.id, text.text), text.quote)


def _rename(run: Run, given: Suggestion) -> Proposal | None:
    if not (title := given.talk.title(given.what)) or not given.asked:
        return None
    call = actions.edit_note(given.id, base=None, values={"title": title.text})
    return Proposal(call, title.quote)


def _delete(run: Run, given: Suggestion) -> Proposal | None:
    return Proposal(actions.delete_note(given.id)) if given.asked else None


CHECKS: dict[tuple[str, str | None], Check] = {
    ("note", None): _save,
    ("add", "note"): _append,
    ("rename", "note"): _rename,
    ("delete", "note"): _delete,
}
