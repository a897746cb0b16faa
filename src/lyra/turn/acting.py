"""Acting on a message: which interpreter reads which words, and what comes of it for the reply.

A command that the rules read whole is theirs. Otherwise a message that asks or answers goes to the
model first, and one that only tells goes to the rules now and to the model afterwards.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from lyra.actions import Call, Caller, Effect, Proposal, Question, Reading, Run, Thing, pending
from lyra.actions.executor import Executor, Report
from lyra.actions.feature import NOT_STORED
from lyra.agenda.saying import Saying
from lyra.clock import localize
from lyra.features.facts import FEATURE as FACTS
from lyra.features.facts import actions as facts
from lyra.hearing import Earlier, Heard, Outcome
from lyra.language.grounding import share_in
from lyra.memory import journal
from lyra.memory.facts import reader
from lyra.memory.journal import SPOKEN, Entry
from lyra.settings import Role
from lyra.store import questions
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.store.work.jobs import Jobs
from lyra.turn import late
from lyra.turn.noticed import Noticed
from lyra.understand import model, rules
from lyra.understand.gate import Gate, gate

EARLIER = 14  # messages
# A crowd passes here in order of arrival. In step, all would wait for the last, and then reach the
# backend in one burst that stalls the event loop until connections time out.
AT_ONCE = 3  # turns
NOT_CONFIRMED = 'The change that waited for a plain "yes" was not made.'


def heard_of(
    account: Account, message: Entry, history: Sequence[Entry], *, local_only: bool
) -> Heard:
    earlier = [
        Earlier(e.id, e.role, e.content, e.local_only, position)
        for position, e in [*enumerate(history, message.position - len(history))][-EARLIER:]
        if e.role in SPOKEN
    ]
    at, private = localize(message.at, message.tz), local_only or message.local_only
    return Heard(account, message.session_id, message.id, message.content, at, earlier, private)


def caller_of(heard: Heard) -> Caller:
    return Caller(heard.account, heard.at, "talk", heard)


class Acting:
    """Blocking. A feature that fails is named, and the others still have their turn."""

    def __init__(self, executor: Executor, jobs: Jobs, on_message: Callable[[Heard], None]) -> None:
        self.executor = executor
        self.jobs = jobs
        self._on_message = on_message
        self.model_works = False  # its last answer was usable. Until then no remark waits for it
        self.overtaken: set[str] = set()  # messages that a turn reads now, in place of their job
        self.seats = asyncio.Semaphore(AT_ONCE)

    @property
    def has_model(self) -> bool:
        return bool(self.executor.services.settings().roles[Role.ACT])

    def gate(self, heard: Heard) -> Gate:
        hers = [said.text for said in heard.earlier[-1:] if said.role != "user"]
        with self.executor.reading(caller_of(heard)) as run:
            before = heard.previous
            return gate(
                heard.text,
                heard.at,
                run.services.embed(),
                hers=hers[0] if hers else "",
                asked=bool(before and questions.asked(run.db, before.id, questions.OPEN)),
                changed=bool(
                    before and any(r.kind != reader.RECEIPT for r in run.receipts(before.id))
                ),
                titles=lambda: [t.text for t in self._open_things(run)],
            )

    def begin(
        self, heard: Heard, gate: Gate, *, may_wait: bool, tell_later: bool = False
    ) -> Noticed:
        """All that the rules may do at once. If the result has proposals `held`, call `finish`."""
        noticed = Noticed()
        if not heard.off_the_record:
            with noticed.failure_of("dream"):
                self._on_message(heard)
        with self.executor.reading(caller_of(heard)) as run:
            question = pending.waiting(run.db, heard, self.executor.actions)
            again = [r for r in run.receipts() if r.kind != reader.RECEIPT]
            stale = questions.asked(run.db, heard.message_id, questions.OPEN)
        if stale and stale["yes"]:  # the reply that asked is being regenerated
            with self.executor.services.store.write() as db:
                questions.drop(db, heard.message_id, questions.OPEN)
        noticed.consulted = bool(again)  # a regenerated reply does nothing anew
        model_first = may_wait and self.has_model and not (again or heard.off_the_record)
        reading = self._commands(heard, noticed, question, again, model_first and gate.urgent)
        if heard.off_the_record:
            if not reading:
                self._contexts(heard, noticed)
            return noticed
        if reading:
            self._after_command(heard, reading, noticed)
        else:
            self._remarks(heard, gate, noticed, again, model_first, tell_later)
        if heard.answered:  # nothing can be said back
            noticed.outcomes.clear()
        noticed.receipts = self.receipts_of(heard)
        return noticed

    def look(self, heard: Heard, gate: Gate) -> model.View:
        with self.executor.reading(caller_of(heard)) as run:
            return model.look(run, gate, self.executor.features)

    def finish(
        self,
        noticed: Noticed,
        view: model.View,
        answer: model.Answer | None,
        *,
        only: Sequence[str] = (),
        begin: Callable[[Run], bool] | None = None,
    ) -> model.Checked:
        """What the model suggested and code has checked, and the rules' for the other words."""
        heard, checked, held = view.heard, model.Checked(), noticed.held
        if answer:
            self.model_works = True
            with noticed.failure_of("checks"), self.executor.reading(caller_of(heard)) as run:
                # What was forgotten while the model thought can justify nothing.
                left = [s for s in view.earlier if journal.find(run.db, run.account, s.id)]
                view = replace(view, earlier=left)
                checked = model.check(run, view, answer, "\n".join(noticed.taken), only)
        spare = [
            each
            for each in (*(held or ()), *noticed.deferred)
            if _stands(each, view, answer, checked)
        ]
        before = {receipt.id for receipt in self.receipts_of(heard)}
        requested = answer and answer.kind == "request" and checked.titles
        first = [Proposal(facts.drop_claims(about=checked.titles))] if requested else []
        self._propose(heard, noticed, [*first, *checked.proposals, *spare], checked.language, begin)
        noticed.receipts, noticed.held, noticed.deferred = self.receipts_of(heard), None, []
        noticed.language = checked.language
        noticed.by_model |= {receipt.id for receipt in noticed.receipts} - before
        if held is not None and not noticed.reply:
            self._contexts(heard, noticed)
        return checked

    def receipts_of(self, heard: Heard) -> list[Receipt]:
        with self.executor.reading(caller_of(heard)) as run:
            return [receipt for receipt in run.receipts() if not receipt.undone]

    def remarks(self, heard: Heard, noticed: Noticed) -> list[Proposal]:
        found = list[Proposal]()
        with self.executor.reading(caller_of(heard)) as run:
            for feature in self.executor.features:
                with noticed.failure_of(feature.name):
                    found += feature.remarks(run) if feature.remarks else ()
        return found

    def _commands(
        self,
        heard: Heard,
        noticed: Noticed,
        question: Question | None,
        again: Sequence[Receipt],
        model_first: bool,
    ) -> Reading | None:
        """The first reading that gives the whole reply, carried out."""
        if reading := rules.answer(heard, question):
            self._obey(heard, reading, noticed, again, NOT_STORED)
            return reading
        for feature in self.executor.features:
            reading = None
            with noticed.failure_of(feature.name):
                with self.executor.reading(caller_of(heard)) as run:
                    found = rules.command(run, feature, question)
                if found and not (found.unsure and model_first and not again):
                    self._obey(heard, found, noticed, again, feature.off_the_record)
                    reading = found
            if reading and not reading.more:
                break
        whole = reading if reading and not reading.more else None
        if question and question.yes and not heard.answered and not noticed.questions:
            destroys = any(call.action.effect is Effect.DESTROY for call in question.yes)
            told = NOT_CONFIRMED if destroys and not whole else None
            noticed.outcomes.append(Outcome(aside=question.lapsed or None, refused=told))
        return whole

    def _obey(
        self, heard: Heard, reading: Reading, noticed: Noticed, again: Sequence[Receipt], off: str
    ) -> None:
        speak = Saying.as_aside if reading.more else Saying.as_reply
        if heard.off_the_record and reading.steps:
            noticed.outcomes.append(speak(Saying(off)))
            return
        caller, report = caller_of(heard), Report()
        if reading.steps and not again:
            report = self.executor.carry_out(caller, reading.steps)
        with self.executor.reading(caller) as run:
            done = self.executor.told_again(run, again) if again else report.done
            last = reading.after(run) if reading.after and not report.refusals else None
        if last:
            noticed.outcomes.append(last)
            return
        failed = [replace(r, text=f"{reading.failure} {r.text}".strip()) for r in report.refusals]
        done = [replace(each, text="") for each in done] if reading.more else done
        reply = [] if again else [*filter(None, [reading.reply])]
        asked = [question.said for question in report.questions]
        said = Saying.joined([*reply, *done, *failed, *report.remarks, *asked]) or Saying("")
        unkept = any(question.unkept for question in report.questions)
        noticed.outcomes.append(replace(speak(said), kept=not unkept))
        noticed.questions += report.questions
        for question in report.questions:  # the reply has its words
            noticed.outcomes.append(replace(pending.asking(heard, question), aside=None))

    def _after_command(self, heard: Heard, reading: Reading, noticed: Noticed) -> None:
        with noticed.failure_of("facts"):
            steps: Sequence[Call[None] | Question] = [facts.disregard_message()]
            if reading.tells:
                with self.executor.reading(caller_of(heard)) as run:
                    steps = [each.step for each in rules.facts_in(run)]
            self.executor.carry_out(caller_of(heard), steps, _still_there)

    def _remarks(
        self,
        heard: Heard,
        gate: Gate,
        noticed: Noticed,
        again: Sequence[Receipt],
        model_first: bool,
        tell_later: bool,
    ) -> None:
        found = [] if again else self.remarks(heard, noticed)
        now = [each for each in found if each.sure]
        noticed.taken = [each.quote for each in now if each.quote]
        rest = _without(heard.text, noticed.taken)
        left = self.gate(replace(heard, text=rest, earlier=())) if noticed.taken else gate
        unclear = gate.points_back and heard.previous and any(each.leans for each in found)
        if model_first and ((left.urgent and (noticed.taken or not now)) or unclear):
            noticed.held = [each for each in found if not each.sure]
        else:
            noticed.deferred = [p for p in found if p.passing and model_first and self.model_works]
            now = [each for each in found if each not in noticed.deferred]
            noticed.taken = [each.quote for each in now if each.quote]
        wanted = left.kind != "none" or bool(noticed.held or noticed.deferred)
        noticed.later = self.has_model and not again and wanted
        with noticed.failure_of("facts"), self.executor.reading(caller_of(heard)) as run:
            now = [*now, *rules.facts_in(run)]
            noticed.outcomes += [
                replace(said, text="").as_aside() for said in self.executor.told_again(run, again)
            ]

        def plan(run: Run) -> bool:
            if not _still_there(run):
                return False
            if self.has_model and not again:
                late.plan(run, self.jobs, noticed, tell=tell_later)
            return True

        self._propose(heard, noticed, now, "en", plan)
        if noticed.held is None and not noticed.reply:
            self._contexts(heard, noticed)

    def _propose(
        self,
        heard: Heard,
        noticed: Noticed,
        proposals: Sequence[Proposal],
        language: str,
        begin: Callable[[Run], bool] | None,
    ) -> None:
        private = any(each.private for each in proposals)
        caller = replace(caller_of(heard), local_only=private, language=language)
        with noticed.failure_of("actions"):
            report = self.executor.carry_out(
                caller, [p.step for p in proposals], begin or _still_there
            )
            # The words of what was done are in the receipts.
            done = [replace(said, text="") for said in report.done]
            if said := Saying.joined([*done, *report.remarks]):
                noticed.outcomes.append(replace(said.as_aside(), private=private))
            for refusal in report.refusals:
                noticed.outcomes.append(
                    Outcome(refused=refusal.text, local_only=refusal.local_only)
                )
            # One short question, but one yes may confirm several things.
            to_confirm = all(question.yes for question in report.questions)
            for question in report.questions[: None if to_confirm else 1]:
                asked = pending.asking(heard, question)
                if any(p.bare and p.step is question for p in proposals) and not any(
                    r.receipt for r in report.results
                ):
                    asked = replace(asked, reply=asked.aside, aside=None)
                noticed.questions.append(question)
                noticed.outcomes.append(asked)

    def _contexts(self, heard: Heard, noticed: Noticed) -> None:
        opened = self.executor.reading if heard.off_the_record else self.executor.writing
        with noticed.failure_of("context"), opened(caller_of(heard)) as run:
            run.questions += noticed.questions
            if not (heard.off_the_record or _still_there(run)):
                return
            for feature in self.executor.features:
                if feature.context:
                    with noticed.failure_of(feature.name), run.db.begin_nested():
                        noticed.outcomes += feature.context(run)

    def _open_things(self, run: Run) -> list[Thing]:
        features = [f for f in self.executor.features if f is not FACTS]
        return [thing for feature in features if feature.things for thing in feature.things(run)]


def _stands(
    found: Proposal, view: model.View, answer: model.Answer | None, checked: model.Checked
) -> bool:
    """Whether what the rules found still counts, now that the model has read the same words."""
    if not answer:
        return True
    if view.gate.kind == "answers":  # while something is being settled, a date is no new errand
        return False
    if found.passing:
        return not checked.titles and answer.kind not in model.NOT_THEIRS
    if isinstance(found.step, Question):
        return not checked.titles
    return not any(share_in(title, found.quote) >= 0.5 for title in checked.titles)


def _still_there(run: Run) -> bool:
    entry = journal.find(run.db, run.account, run.heard.message_id)
    return bool(entry and entry.active)


def _without(text: str, quotes: Sequence[str]) -> str:
    for quote in quotes:
        text = text.replace(quote, "\n", 1)
    return text
