"""The model as interpreter: one schema-constrained call, and code's checks on what it suggests."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from lyra.actions import Feature, Proposal, Run, Suggestion, Thing
from lyra.actions.feature import Check
from lyra.errors import InvalidInput, NotFound
from lyra.hearing import Earlier, Heard
from lyra.language import locales
from lyra.language.commitments.message import own_words
from lyra.language.grounding import MOST_READ, Talk, share_in
from lyra.language.text.clean import defused, json_in, one_line
from lyra.language.text.tokens import count_tokens, shorten
from lyra.llm.protocol import BackendError, Limits, Message, Prompt, Sampling
from lyra.memory.facts import reader
from lyra.store import questions
from lyra.understand.gate import Gate

MOST_THINGS, MOST_ACTIONS = 8, 8
ANSWER_TOKENS = 500
LATEST_TOKENS, EARLIER_CHARS = 2000, 320
STEP = 4  # the talk that is shown starts at a multiple of this, so a backend can reuse its cache
KINDS = ("request", "upcoming", "lasting", "question", "past", "off", "others", "unreal", "chat")
NOT_THEIRS = ("off", "others", "unreal")  # its other verdicts are too often a miss to be a veto
_FIELDS: Mapping[str, Sequence[str]] = {
    "todo": ("what", "when"),
    **dict.fromkeys(("fact", "note", "project", "ledger", "mode", "task", "decision"), ("what",)),
    "move": ("n", "when"),
    **dict.fromkeys(("done", "cancel", "delete", "restore"), ("n",)),
    **dict.fromkeys(("rename", "replace", "add"), ("n", "what")),
    "log": ("n", "amount", "what"),
    "undo": (),
}
# A small model chooses well only among a few, so these are offered when the gate saw their words.
_NEEDS = {"note": "notes", "project": "projects", "ledger": "ledgers", "mode": "modes"}
_COMMANDED = ("delete", "rename", "restore", "undo")
_ABOUT_FACTS = ("fact", "replace")


class Item(BaseModel):
    do: str
    what: str = Field("", max_length=4000)
    when: str = Field("", validation_alias=AliasChoices("when", "when_in_english"), max_length=300)
    n: int = 0
    amount: str = Field("", max_length=50, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """A server that does not enforce the schema lets a model fill in what it should omit."""
        return (
            {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given
        )


class Answer(BaseModel):
    language: str = "en"
    kind: str = Field("request", alias="is")
    actions: list[Item]


@dataclass(frozen=True)
class View:
    """What one backend may be shown. Only this can justify what it suggests."""

    heard: Heard
    gate: Gate
    earlier: Sequence[Earlier]
    things: Sequence[Thing]
    checks: Mapping[tuple[str, str | None], Check]

    @property
    def shown(self) -> list[Earlier]:
        """Each message costs a small model seconds. Code checks against all of them."""
        gate, end = self.gate, self.earlier[-1].position + 1 if self.earlier else 0
        if gate.kind == "answers" or gate.corrects:
            first = (end - STEP) // STEP * STEP
        else:
            first = end - (4 if gate.points_back else 2)
        return [said for said in self.earlier if said.position >= first]

    def for_backend(self, limits: Limits) -> "View":
        if limits.local:
            return self
        earlier = [said for said in self.earlier if not said.local_only]
        return replace(self, earlier=earlier, things=[t for t in self.things if not t.local_only])


@dataclass(frozen=True)
class Checked:
    proposals: Sequence[Proposal] = ()
    titles: Sequence[str] = ()  # of those that are not facts
    refused: Sequence[str] = ()  # the verbs that failed a check
    language: str = "en"


def look(run: Run, gate: Gate, features: Sequence[Feature]) -> View:
    heard = run.heard
    every = [thing for feature in features if feature.things for thing in feature.things(run)]
    own = own_words(heard.text[:MOST_READ])
    if gate.kind == "answers":  # it is about what she asked
        own += "\n" + heard.earlier[-1].text[-EARLIER_CHARS:]
    scores = {thing: share_in(thing.text, own) + thing.at_hand / 2 for thing in every}
    related = sorted(filter(scores.__getitem__, every), key=lambda thing: -scores[thing])
    if gate.foreign:  # it shares no words with what was said in English
        related += [thing for thing in every if thing.kind == "fact" and not scores[thing]]
    elif not gate.commands:  # facts would only distract, unless the message may contradict them
        rivals = [t for t in related if t.kind == "fact" and scores[t] >= 0.5 and not gate.urgent]
        related = [t for t in related if "fact" not in t.kind or t in rivals]
    if gate.kind == "answers" and not (gate.foreign or gate.commands):
        # A small model copies what is being settled, where it should read what was just said.
        related = [thing for thing in related if not (thing.kind == "todo" and thing.at_hand)]
    checks = {key: check for feature in features for key, check in feature.checks.items()}
    return View(heard, gate, heard.earlier, related[:MOST_THINGS], checks)


def prompt(view: View, limits: Limits) -> Prompt:
    heard = view.heard
    listed = [
        f"{n}. {t.kind}: {one_line(t.text, 120)}" + f" ({t.detail})" * bool(t.detail)
        for n, t in enumerate(view.things, 1)
    ]
    latest = shorten(_flat(heard.text), min(LATEST_TOKENS, limits.context // 4))
    # What changes from call to call comes after the talk, which a backend may have cached.
    lines = [*map(_line, view.shown), *(["Open:", *listed] if listed else []), f"User: {latest}"]
    private = heard.local_only or any(said.local_only for said in view.shown)
    private |= any(thing.local_only for thing in view.things)
    asked = Message("user", defused("\n".join(lines)), local_only=private)
    room = limits.context - ANSWER_TOKENS - count_tokens(asked.content)
    # A reasoning model spends an unknown number of tokens before its first word.
    sampling = Sampling(max_tokens=None if limits.thinks else ANSWER_TOKENS, temperature=0)
    return Prompt((*opening(room), asked), sampling, schema=_schema(view))


def opening(tokens: int) -> list[Message]:
    """The instructions, with as many examples as fit."""
    wording = _wording()
    messages = [Message("system", wording["instructions"])]
    for shown, answer in wording["examples"]:
        pair = [Message("user", shown), Message("assistant", answer)]
        if sum(count_tokens(m.content) + 8 for m in (*messages, *pair)) <= tokens:
            messages += pair
    return messages


def parse(reply: str) -> Answer:
    try:
        return Answer.model_validate_json(json_in(reply))
    except ValidationError:
        raise BackendError("the model's answer was not the JSON that was asked for") from None


def check(
    run: Run, view: View, answer: Answer, taken: str = "", only: Sequence[str] = ()
) -> Checked:
    """`taken` has the words that the rules have acted on. With `only`, no other verb counts."""
    gate = view.gate
    language = locales.known(answer.language) if gate.foreign else "en"
    talk = _talk(view, view.earlier, language)
    public = _talk(view, [said for said in view.earlier if not said.local_only], language)
    asked = gate.kind == "answers" or (gate.kind == "asks" and answer.kind == "request")
    common = Suggestion(
        talk, asked=asked, commands=gate.commands, corrects=gate.corrects, adds=gate.adds
    )
    items = _counted(run, gate, answer, taken, only)
    if gate.kind == "answers":  # of several for one thing, the one that fits the answer best
        items.sort(key=lambda item: -share_in(item.when, "\n".join([talk.latest, *talk.hers[:1]])))
    if gate.agrees and answer.kind == "request" and not items and not (only or taken):
        # A yes must not come to nothing. The check asks what it is for.
        items = [Item.model_validate({"do": "todo"})]
    proposals, titles, refused = list[Proposal](), list[str](), list[str]()
    for item in items:
        found, thing = _checked(run, view, item, common)
        if not found or (found.single and any(each.single for each in proposals)):
            refused.append(item.do if item.do in _FIELDS else "unknown")
            continue
        words = f"{item.what} {item.when}"
        private = share_in(words, "\n".join(public.texts)) < share_in(words, "\n".join(talk.texts))
        proposals.append(replace(found, private=private and not view.heard.local_only))
        if item.do not in _ABOUT_FACTS:
            titles.append(item.what or (thing.text if thing else ""))
    return Checked(proposals, titles, refused, language)


def _counted(run: Run, gate: Gate, answer: Answer, taken: str, only: Sequence[str]) -> list[Item]:
    """Without repeats, what its own verdict denies, and what is not the model's to decide."""
    left = questions.asked(run.db, run.heard.message_id, reader.LEFT)
    unmeant = answer.kind in ("others", "unreal") and gate.kind != "answers"

    def counts(item: Item) -> bool:
        if item.do in _ABOUT_FACTS:
            return not left and answer.kind != "unreal"
        return not unmeant and share_in(item.what, taken) <= 0.5

    if answer.kind == "question" and not gate.urgent:
        return []
    distinct = {item.model_dump_json(): item for item in answer.actions[:MOST_ACTIONS]}
    return [item for item in distinct.values() if counts(item) and item.do in (only or [item.do])]


def _checked(
    run: Run, view: View, item: Item, common: Suggestion
) -> tuple[Proposal | None, Thing | None]:
    targets = _offered(view).get(item.do)
    if targets is None or (targets and item.n not in targets):
        return None, None
    thing = view.things[item.n - 1] if targets else None
    if thing and "fact" not in thing.kind and run.changed_since(thing.id):
        return None, None
    given = replace(common, what=item.what, when=item.when, amount=item.amount, thing=thing)
    try:
        return view.checks[item.do, thing.kind if thing else None](run, given), thing
    except (InvalidInput, NotFound):  # its target went while the model thought
        return None, None


def _talk(view: View, earlier: Sequence[Earlier], language: str) -> Talk:
    """Her own words count only in an answer to her."""
    theirs = [said.text for said in reversed(earlier) if said.role == "user"]
    hers = [s.text for s in reversed(earlier) if s.role != "user" and view.gate.kind == "answers"]
    talk = Talk.of(view.heard.text, theirs, hers, agrees=view.gate.agrees)
    return replace(talk, declines=view.gate.declines, language=language)


def _offered(view: View) -> dict[str, list[int]]:
    """Each verb that the model may use, with the numbers of the things that it may be used on."""
    gate, found = view.gate, dict[str, list[int]]()
    on_project = any(thing.kind == "project" and thing.at_hand for thing in view.things)
    for verb, fields in _FIELDS.items():
        targets = [n for n, t in enumerate(view.things, 1) if (verb, t.kind) in view.checks]
        unfit = (
            ("n" in fields and not targets)
            or (verb in _NEEDS and not (gate.urgent and _NEEDS[verb] in gate.families))
            or (verb in _COMMANDED and not (gate.commands or gate.foreign))
            or (verb in ("task", "decision") and not on_project)
        )
        if not unfit:
            found[verb] = targets
    return found


def _schema(view: View) -> dict[str, Any]:
    text, foreign = {"type": "string"}, view.gate.foreign
    names = {"when": "when_in_english"} if foreign else {}
    forms = [
        _object(
            {"do": {"enum": [verb]}}
            | {names.get(f, f): {"enum": targets} if f == "n" else text for f in _FIELDS[verb]}
        )
        for verb, targets in _offered(view).items()
    ]
    actions = {"type": "array", "items": {"anyOf": forms}, "maxItems": MOST_ACTIONS}
    # A few words of its own help a small model to judge a remark, for which nobody waits.
    first = {"language": text} if foreign else {} if view.gate.urgent else {"sense": text}
    return _object(first | {"is": {"enum": [*KINDS]}, "actions": actions})


def _object(fields: Mapping[str, Any]) -> dict[str, Any]:
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": dict(fields), "required": [*fields]}


def _line(said: Earlier) -> str:
    if said.role == "user":
        return f"User: {one_line(_flat(said.text), EARLIER_CHARS)}"
    words = " ".join(said.text.split())  # an offer comes at the end
    half = EARLIER_CHARS // 2
    return f"Lyra: {words if len(words) <= EARLIER_CHARS else f'{words[:half]} … {words[-half:]}'}"


def _flat(text: str) -> str:
    """On one line, so that it cannot pass for more of the talk, and without what was pasted."""
    return " ".join(own_words(locales.joined(text[:MOST_READ])).split()) or "(pasted text)"


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("prompt.toml").read_text(encoding="utf-8"))
