"""The question that she has open in a chat. Only the next message can answer it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from lyra.actions.definition import Action
from lyra.actions.executor import Confirmed
from lyra.actions.run import Question
from lyra.agenda.saying import Saying
from lyra.hearing import Heard, Outcome
from lyra.store import questions


def asking(heard: Heard, question: Question) -> Outcome:
    """It is stored only once it has been shown, or a yes would be to something else."""

    def keep(db: Connection) -> None:
        old = questions.asked(db, heard.message_id, questions.OPEN) or {}
        calls = [
            [
                c.action.name,
                c.action.dump(c.arguments),
                c.preview if isinstance(c, Confirmed) else "",
            ]
            for c in question.yes
        ]
        new = {
            "yes": [*old.get("yes", ()), *calls],
            "no": question.no,
            "lapsed": question.lapsed,
            "about": old.get("about", {}) | question.about,
        }
        questions.ask(db, heard.account, heard.message_id, questions.OPEN, new)

    return replace(question.said.as_aside(), given=keep, asks=True)


def waiting(
    db: Connection, heard: Heard, actions: Mapping[str, Action[..., Any]]
) -> Question | None:
    """What she asked after the user's message before this one."""
    before = heard.previous
    if not (stored := questions.asked(db, before.id, questions.OPEN) if before else None):
        return None
    yes: Sequence[Confirmed[Any]] = [
        Confirmed(actions[name], actions[name].load(arguments).arguments, preview)
        for name, arguments, preview in stored["yes"]
    ]
    return Question(Saying(""), yes, stored["no"], stored["lapsed"], about=stored["about"])
