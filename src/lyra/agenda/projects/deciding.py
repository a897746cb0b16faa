"""Which standing decision a new one replaces."""

from collections.abc import Sequence

from lyra.agenda.projects.shapes import Decision, Project
from lyra.language.claims import Embed
from lyra.language.talk.projects import Decided, aspect
from lyra.language.text.terms import terms

LATEST = 0.1  # added to the cosine of the decision made last


def replaced(
    new: Decided, standing: Sequence[Decision], project: Project, embed: Embed | None
) -> Decision | None:
    """`standing` has the oldest first."""
    own = set(terms(" ".join(project.names)))
    if dropped := set(terms(new.instead_of)) - own:
        return next((old for old in reversed(standing) if dropped & set(terms(old.text))), None)
    about = aspect(new.text) - own
    same = [old for old in standing if about and aspect(old.text) - own == about]
    if same or not new.revises:
        return same[-1] if same else None
    rivals = [old for old in standing if not (about and aspect(old.text) - own)]
    if len(rivals) < 2 or not embed:
        return rivals[-1] if rivals else None
    vectors = embed([new.text, *(old.text for old in rivals[-20:])])
    likeness = vectors[1:] @ vectors[0]
    likeness[-1] += LATEST
    return rivals[-20:][int(likeness.argmax())]
