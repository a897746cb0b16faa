"""What the model is shown of facts, and the checks on what it suggests for them."""

from lyra.actions import Proposal, Question, Run, Suggestion, Thing
from lyra.actions.feature import Check
from lyra.agenda.saying import Saying
from lyra.features.facts import actions
from lyra.language.claims import in_earnest, may_last
from lyra.memory.facts import Scope, queries
from lyra.memory.facts.reader import Reader

SHOWN = 3
LONGEST = 400  # characters of a fact


def things(run: Run) -> list[Thing]:
    """Those that the message may contradict."""
    if not run.services.settings().memory_enabled:
        return []
    keys = {*run.use(Reader).claim_of(run.heard.text[:2000], run.now.date()).keys}
    known = queries.related(run.db, run.account, Scope.of_chat(run.account), keys)
    known = [f for f in known if f.message_id != run.message_id and f.id not in run.muted]
    known.sort(key=lambda fact: -len(keys & {*fact.claim.keys}))
    return [
        Thing("old fact" if f.true_until else "fact", f.id, f.text, "", f.local_only, rival)
        for f in known[:SHOWN]
        for rival in [any(key.startswith("slot:") for key in keys & {*f.claim.keys})]
    ]


def _keep(run: Run, given: Suggestion) -> Proposal | None:
    talk = given.talk
    fact = talk.title(given.what, longest=LONGEST)
    if not (fact and fact.is_new and run.services.settings().memory_enabled):
        return None
    if not in_earnest(run.heard.text, fact.quote):
        return None
    if talk.language == "en" and not (given.thing or may_last(fact.text, run.services.embed())):
        return None
    old = given.thing.id if given.thing else None
    return Proposal(actions.remember(fact.text, quote=fact.quote, replaces=old), fact.quote)


def _end(run: Run, given: Suggestion) -> Proposal | None:
    """A true fact that is marked untrue misleads every later answer, so she asks."""
    fact = queries.get(run.db, run.account, given.id)
    asked = Saying.of(f"Is “{fact.text}” no longer true?", fact)
    return Proposal(Question(asked, [actions.end_fact(fact.id)])) if given.asked else None


def _restore(run: Run, given: Suggestion) -> Proposal | None:
    fact = queries.get(run.db, run.account, given.id)
    asked = Saying.of(f"Is “{fact.text}” still true?", fact)
    return Proposal(Question(asked, [actions.take_back_fact(fact.id)])) if given.asked else None


def _delete(run: Run, given: Suggestion) -> Proposal | None:
    return Proposal(actions.delete_fact(given.id)) if given.asked else None


CHECKS: dict[tuple[str, str | None], Check] = {
    ("fact", None): _keep,
    ("replace", "fact"): _keep,
    ("cancel", "fact"): _end,
    ("delete", "fact"): _delete,
    ("restore", "old fact"): _restore,
}
