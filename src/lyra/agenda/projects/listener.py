"""Projects in live talk."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import Connection

from lyra.agenda.overview import listed
from lyra.agenda.projects import book, deciding, offering, queries
from lyra.agenda.projects.book import Projects
from lyra.agenda.projects.shapes import Project, Task
from lyra.agenda.projects.standing import NotesOf, only_asks, standing
from lyra.agenda.saying import Saying
from lyra.agenda.source import Source
from lyra.errors import LyraError
from lyra.hearing import Heard, Outcome
from lyra.language.claims import Embed
from lyra.language.closing import closes, names_it
from lyra.language.kinds import answers
from lyra.language.talk import projects as project_talk
from lyra.language.talk.projects import STATUSES, Command
from lyra.language.text.terms import terms
from lyra.store import Store, questions, receipts

NOT_STORED = "Nothing was changed, since this chat is off the record."


class ProjectListener:
    def __init__(
        self, store: Store, projects: Projects, notes_of: NotesOf, embed: Callable[[], Embed | None]
    ) -> None:
        self._store = store
        self._projects = projects
        self._notes_of = notes_of
        self._embed = embed

    def obey(self, heard: Heard) -> Outcome | None:
        """Commands and questions, to which code gives the whole reply."""
        commands = project_talk.commands(heard.text)
        if not (commands or answers.agrees(heard.text) or answers.declines(heard.text)):
            return None
        try:
            with self._store.write() as db:
                self._projects.lock(db)
                said = _done_before(db, heard) or self._answer(db, heard)
                for command in commands:
                    said = (
                        said
                        or self._shown(db, heard, command)
                        or self._carried_out(db, heard, command)
                    )
        except LyraError as error:
            said = Saying(str(error))
        return said.as_reply() if said and not heard.answered else None

    def listen(self, heard: Heard) -> Outcome | None:
        """Ordinary talk: links, decisions and finished tasks."""
        embed, account = self._embed(), heard.account
        with self._store.write() as db:
            self._projects.lock(db)
            every = queries.every(db, account)
            named = queries.named_in(every, heard.text)
            project = queries.at_hand(db, account, heard.session_id, heard.text, heard.at)
            owner = queries.of_session(db, account, heard.session_id)
            to_do = [t for t in queries.tasks(db, account, status="open") if t.at <= heard.at]
            guessed = _guessed(heard.text, every, to_do, project)
            for each in [p for p in every if p in named or p in guessed or p.id == owner]:
                self._projects.link(db, account, each, [heard.message_id])
                if not only_asks(heard.text):
                    self._projects.touch(db, each.id, heard.at)
            touched: list[Saying] = []
            if _done_before(db, heard):
                touched += _touched_before(db, heard)
            else:
                if project:
                    touched += self._note_decisions(db, heard, project, project in named, embed)
                touched += self._close_tasks(db, heard, every, to_do, embed)
            if not project:
                aside = None if heard.answered else offering.offer(self._store, db, heard)
                changed = Saying.joined(touched) or Saying("")
                return replace(changed.as_aside(), aside=aside)
            if project.local_only and touched:  # or another's task would take its place at hand
                self._projects.link(db, account, project, [heard.message_id])
            return self._background(db, heard, project, touched)

    def off_the_record(self, heard: Heard) -> Outcome | None:
        with self._store.read() as db:
            for command in project_talk.commands(heard.text):
                if said := self._shown(db, heard, command, link=False):
                    return said.as_reply()
                if command.act == "start" or queries.find(db, heard.account, command.project):
                    return Outcome(NOT_STORED)
            named = queries.named_in(queries.every(db, heard.account), heard.text)
        return Outcome(private=True) if any(project.local_only for project in named) else None

    def _background(
        self, db: Connection, heard: Heard, project: Project, touched: list[Saying]
    ) -> Outcome:
        state = standing(db, heard.account, project, self._notes_of)
        decided = [d for d in state.decisions if not d.replaced_by][-8:]
        to_do = [task for task in state.tasks if task.status == "open"][-8:]
        lines = [f"Project: {project.name}"]
        lines += [f"Decided: {d.text}" for d in decided] + [f"To do: {t.text}" for t in to_do]
        drawn = Saying.joined([Saying.of("", *decided, *to_do), *touched]) or Saying("")
        talk = db.scalars(queries.talk_of(heard.account, project.id)).all()
        passages = db.scalars(queries.passages_of(project.id).limit(5000))
        return Outcome(
            background="\n".join(f"- {' '.join(line.split())}" for line in lines),
            favoured=[*talk[-5000:], *passages, *(note.id for note in state.notes)],
            local_only=project.local_only or drawn.local_only,
            sources=drawn.sources,
        )

    def _which(self, db: Connection, heard: Heard, command: Command) -> Project | None:
        if command.project.lower() in ("", "it", "this", "that", "project"):
            loose = (
                command.project and command.act != "resume" and "project" not in heard.text.lower()
            )
            return (
                None
                if loose
                else queries.at_hand(db, heard.account, heard.session_id, "", heard.at)
            )
        return queries.find(db, heard.account, command.project)

    def _shown(
        self, db: Connection, heard: Heard, command: Command, *, link: bool = True
    ) -> Saying | None:
        if command.act == "list":
            every = [p for p in queries.every(db, heard.account) if p.status != "archived"]
            text = listed("Projects", [f"{p.name} ({p.status})" for p in every])
            return Saying.of(
                text or 'You have no projects. Say "start a project called …".', *every
            )
        if command.act != "resume" or not (project := self._which(db, heard, command)):
            return None
        if link:
            self._projects.link(db, heard.account, project, [heard.message_id])
        return standing(db, heard.account, project, self._notes_of).in_words(heard.at)

    def _carried_out(self, db: Connection, heard: Heard, command: Command) -> Saying | None:
        by, projects = _source(db, heard), self._projects
        if command.act == "start":
            if len(command.project.split()) > 6 or not terms(command.project):
                return None
            return Saying(projects.start(by, command.project, local_only=heard.local_only)[1].text)
        if command.act in ("list", "resume") or not (project := self._which(db, heard, command)):
            return None
        match command.act:
            case "task":
                receipt = projects.add_task(by, project, command.text)[1]
            case "status":
                receipt = projects.change(by, project, status=STATUSES[command.text.lower()])[1]
            case "alias":
                aliases = [*project.aliases, project_talk.trimmed(command.text)]
                receipt = projects.change(by, project, aliases=aliases)[1]
            case "rename":
                receipt = projects.change(by, project, name=command.text)[1]
            case "seal":
                projects.link(db, heard.account, project, [heard.message_id])
                project, receipt = projects.change(by, project, local_only=True)
            case _:
                receipt = projects.adopt(by, project, heard.session_id)
        return Saying.of(receipt.text, project)

    def _answer(self, db: Connection, heard: Heard) -> Saying | None:
        """To her offer."""
        before = heard.previous
        about = questions.asked(db, before.id, offering.QUESTION) if before else None
        if not (before and about):
            return None
        if answers.declines(heard.text):
            return Saying("All right. I won't ask again.")
        if not answers.agrees(heard.text):
            return None
        name = before.text[slice(*about["name"])]
        project, receipt = self._projects.start(
            _source(db, heard), name, local_only=heard.local_only
        )
        said = offering.mentions(self._store, db, heard.account, name, 0)
        self._projects.link(db, heard.account, project, [message_id for message_id, _, _ in said])
        return Saying(receipt.text)

    def _note_decisions(
        self, db: Connection, heard: Heard, project: Project, named: bool, embed: Embed | None
    ) -> list[Saying]:
        touched = []
        for new in project_talk.decided(heard.text):
            made = queries.decisions(db, heard.account, project_id=project.id)
            stand = [d for d in made if not d.replaced_by and d.message_id != heard.message_id]
            if new.everyday and not named:
                continue
            if any(terms(d.text) == terms(new.text) for d in stand):
                # Linked, so that a fact made of it ends with the decision.
                self._projects.link(db, heard.account, project, [heard.message_id])
                continue
            old = deciding.replaced(new, [d for d in stand if d.at <= heard.at], project, embed)
            self._projects.decide(_source(db, heard), project, new.text, new.quote, old)
            touched += [Saying.of("", old)] if old else []
        return touched

    def _close_tasks(
        self,
        db: Connection,
        heard: Heard,
        every: list[Project],
        to_do: list[Task],
        embed: Embed | None,
    ) -> list[Saying]:
        touched = []
        for closing in closes(heard.text, [task.text for task in to_do], embed) if to_do else ():
            task = to_do[closing.which]
            if closing.sure:
                project = next(p for p in every if p.id == task.project_id)
                self._projects.change_task(_source(db, heard), project, task, None, closing.status)
                touched.append(Saying.of("", task))
        return touched


def _speaks_of(text: str, task: Task) -> bool:
    """A task about one word, as "book a van" is, would claim too much talk."""
    return len(terms(task.text)) > 2 and names_it(text, task.text)


def _guessed(
    text: str, every: list[Project], to_do: list[Task], at_hand: Project | None
) -> list[Project]:
    """Those whose task it speaks of. A guess neither starts nor ends local-only talk."""
    if at_hand and at_hand.local_only:
        return []
    ids = {task.project_id for task in to_do if _speaks_of(text, task)}
    return [p for p in every if p.id in ids and not p.local_only]


def _source(db: Connection, heard: Heard) -> Source:
    return Source(db, heard.account, heard.message_id, heard.at)


def _touched_before(db: Connection, heard: Heard) -> list[Saying]:
    """What this message's receipts name. A regenerated reply is shown them again."""
    account, touched = heard.account, list[Saying]()
    for receipt in receipts.of_message(db, account, heard.message_id):
        if receipt.kind == book.RECEIPT:
            replaced = queries.decisions(db, account, replaced_by=receipt.ref)
            touched.append(Saying.of("", *replaced, *queries.tasks(db, account, id=receipt.ref)))
    return touched


def _done_before(db: Connection, heard: Heard) -> Saying | None:
    """A regenerated reply changes nothing again."""
    given = [
        r
        for r in receipts.of_message(db, heard.account, heard.message_id)
        if r.kind == book.RECEIPT
    ]
    lines = [f"Undone: {r.text}" if r.undone else r.text for r in given]
    return Saying("\n\n".join(lines), local_only=heard.local_only) if given else None
