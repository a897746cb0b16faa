"""What a feature registers: its actions, and how interpreters may propose them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from lyra.actions.definition import Action, Call
from lyra.actions.run import Question, Run
from lyra.agenda.saying import Saying
from lyra.hearing import Outcome
from lyra.language.grounding import Talk

NOT_STORED = "Nothing was changed, since this chat is off the record."


@dataclass(frozen=True)
class Proposal:
    """What an interpreter would do or ask, with the user's words that justify it."""

    step: Call[Any] | Question
    quote: str = ""
    bare: bool = False  # the message has nothing else, so a question about it is the whole reply
    sure: bool = False  # the rules read these words whole, so they need no model
    leans: bool = False  # its words point back at something that the rules cannot follow
    passing: bool = False  # nobody asked for it, so a model that works is the better judge
    single: bool = False  # the talk is settling one thing, so only the first of these counts
    private: bool = False  # it draws on talk that is local only


@dataclass(frozen=True)
class Reading:
    """A command that the rules understand whole. What comes of it is her reply."""

    steps: Sequence[Call[Any] | Question] = ()
    reply: Saying | None = None
    tells: bool = False  # beside the command, the message has words that may hold a fact
    more: bool = False  # beside the command, it has something that she must answer herself
    failure: str = ""  # said before the cause, if a step fails
    after: Callable[[Run], Outcome] | None = None  # gives the reply, once the steps are taken
    unsure: bool = False  # it found nothing to act on, so a model may do better


@dataclass(frozen=True)
class Thing:
    """Something open that a message may be about, as the model is shown it."""

    kind: str
    id: str
    text: str
    detail: str = ""
    local_only: bool = False
    at_hand: bool = False  # the chat is on it, so it need not be named


@dataclass(frozen=True)
class Suggestion:
    """One item of the model's answer, with the talk that must bear it out."""

    talk: Talk
    what: str = ""
    when: str = ""
    amount: str = ""
    thing: Thing | None = None
    asked: bool = False  # the message asks for something, or answers her
    commands: bool = False  # it has words for changing or removing something
    corrects: bool = False  # it amends what was just said
    adds: bool = False  # it says "also" or "another"

    @property
    def id(self) -> str:
        assert self.thing
        return self.thing.id


Check = Callable[[Run, Suggestion], Proposal | None]


@dataclass(frozen=True)
class Feature:
    name: str  # a mode allows tools by it
    actions: Sequence[Action[..., Any]]
    # The English rules. `commands` is also given what her open question was about.
    commands: Callable[[Run, Mapping[str, Any]], Reading | None] | None = None
    remarks: Callable[[Run], Sequence[Proposal]] | None = None
    # For the model: what it is shown, and the check for each verb on each kind of thing.
    things: Callable[[Run], Sequence[Thing]] | None = None
    checks: Mapping[tuple[str, str | None], Check] = field(default_factory=dict)
    # After acting: it notes what the message touched, and gives its state for the prompt.
    context: Callable[[Run], Sequence[Outcome]] | None = None
    off_the_record: str = NOT_STORED


def actions_in(module: ModuleType) -> list[Action[..., Any]]:
    return [each for each in vars(module).values() if isinstance(each, Action)]
