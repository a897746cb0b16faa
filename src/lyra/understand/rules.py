"""The interpreter that needs no model: each feature's English rules, in order."""

from lyra.actions import Feature, Proposal, Question, Reading, Run
from lyra.actions.run import UNCHANGED
from lyra.agenda.saying import Saying
from lyra.features.facts import actions as facts
from lyra.hearing import Heard
from lyra.language.kinds import answers
from lyra.memory.facts.reader import Reader


def answer(heard: Heard, question: Question | None) -> Reading | None:
    """A plain yes or no to what she asked. Nothing else confirms, and no model reads it."""
    if not (question and question.yes) or heard.answered:
        return None
    if answers.agrees(heard.text):
        return Reading(question.yes, failure=question.lapsed or UNCHANGED)
    return Reading(reply=Saying(question.no)) if answers.declines(heard.text) else None


def command(run: Run, feature: Feature, question: Question | None) -> Reading | None:
    return feature.commands(run, question.about if question else {}) if feature.commands else None


def facts_in(run: Run) -> list[Proposal]:
    reader, heard = run.use(Reader), run.heard
    if not reader.is_unread(run.db, heard.message_id):
        return []
    enabled = run.services.settings().memory_enabled
    found = reader.claims(heard.text, heard.at.date()) if enabled else []
    return [Proposal(facts.keep_claims(claims=found), sure=True)]
