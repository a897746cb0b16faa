"""Every part of one Lyra, wired from settings."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from lyra.actions import Call, Caller, Result
from lyra.actions import run as actions
from lyra.actions.executor import Executor
from lyra.agenda.notebook import Notebook
from lyra.agenda.parts import Agenda
from lyra.app.features import FEATURES
from lyra.clock import Clock, localize
from lyra.custody import Forgetting, nightly
from lyra.dream import dreamer, waking
from lyra.dream.forgettable import ForgettableThoughts
from lyra.features.facts.actions import FactEraser
from lyra.identity.forgettable import ForgettableCharacter
from lyra.identity.learning import lessons
from lyra.identity.modes.forgettable import ForgettableModes
from lyra.library.forgettable import ForgettableLibrary
from lyra.library.gathering import Gathering
from lyra.library.importer import Importer
from lyra.library.library import Library
from lyra.llm.embedded import EmbeddedBackend
from lyra.llm.embedded.supervisor import Supervise
from lyra.llm.embedders.minilm import MiniLM
from lyra.llm.embedders.protocol import Embedder
from lyra.llm.embedders.remote import RemoteEmbedder
from lyra.llm.lineup import Lineup
from lyra.memory import privacy, summaries
from lyra.memory.facts import Facts
from lyra.memory.facts.overturning import Overturning
from lyra.memory.facts.reader import Reader
from lyra.memory.facts.submissions import Submissions
from lyra.memory.indexer import Indexer
from lyra.memory.journal import Journal
from lyra.memory.mirror import keeping
from lyra.memory.recall import Recall
from lyra.settings import Settings
from lyra.store import Store, accounts
from lyra.store.accounts import Account
from lyra.store.work.events import Events
from lyra.store.work.jobs import Jobs
from lyra.turn.acting import Acting
from lyra.turn.context import Services
from lyra.turn.plain import Plain
from lyra.turn.recording import Recorder
from lyra.turn.runner import Runner
from lyra.turn.unrecorded.talks import OwnTalks, Talks
from lyra.voice import warning
from lyra.voice.mouths import Mouths

T = TypeVar("T")


class Parts:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        on_battery: Callable[[], bool],
        supervise: Supervise,
        talks: Talks | None,
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.store = Store.open(settings.home, settings.database_url)
        self.owner = accounts.ensure(self.store, accounts.FIRST, clock())
        self.jobs = Jobs(self.store, clock)
        self.events = Events(self.store)

        self._lineup = Lineup(settings, clock, supervise)
        self.gateway = self._lineup.gateway
        self.mouths = Mouths(self.store, settings, clock, supervise)
        self.minilm = MiniLM(settings.cache)  # code's own judgements are fitted to this one
        self.embedder: Embedder = self.minilm
        if name := settings.embed_backend:
            model = settings.embed_model or settings.backends[name].model
            self.embedder = RemoteEmbedder(self.gateway, name, model, clock)

        self.facts = Facts(self.store, self.jobs, clock)
        self.reader = Reader(
            self.store, self.jobs, self.facts, self.gateway, self.minilm.at_hand, settings, clock
        )
        self.submissions = Submissions(
            self.store, self.jobs, self.facts, self.reader, settings, clock
        )
        self.agenda = Agenda(self.store, self.jobs, settings, self.now, clock)
        overturning = Overturning(self.facts, self.reader)
        self.notebook = Notebook(self.store, self.jobs, privacy.seal, overturning, clock)
        voice_warning = partial(warning.about, settings.home)
        services = actions.Services(
            self.store, clock, lambda: self.settings, self.minilm.at_hand, voice_warning
        )
        self.actions = Executor(services, FEATURES)
        self.journal = Journal(
            self.store,
            self.jobs,
            [self.actions.take_back, self.facts.withdraw],
            self.notebook.is_private,
            self.notebook.any_private,
        )
        self.forgetting = Forgetting(
            self.store,
            self.jobs,
            self.facts,
            self.reader,
            clock,
            [
                ForgettableThoughts(self.store),
                *self.agenda.forgettable,
                ForgettableCharacter(self.store),
                *self.notebook.forgettable,
                ForgettableLibrary(self.store),
                ForgettableModes(),
            ],
            voice_warning,
        )
        self.nightly = nightly.Nightly(self.store, self.jobs, self.owner, settings, clock)
        importer = Importer(self.store, self.jobs, self.journal, self.facts, self.reader, clock)
        discard = self.forgetting.discard_sessions
        self.library = Library(
            self.store, self.jobs, importer, self.facts, discard, settings, clock
        )
        self.indexer = Indexer(self.store, self.embedder)
        self.recall = Recall(self.store, self.embedder, self.indexer, lessons.worth)
        self.mirror = keeping.Mirror(self.store, self.jobs, self.owner, settings.neo4j, clock)
        self.gathering = Gathering(self.store, self.recall, self.notebook.projects)
        self.dreamer = dreamer.Dreamer(
            self.store, self.jobs, self.gateway, settings, self.now, on_battery
        )
        agenda, notebook = self.agenda, self.notebook
        services.add(agenda.reminders, agenda.overview, agenda.briefing, agenda.outbox)
        services.add(notebook, notebook.projects, notebook.notes, notebook.ledgers)
        services.add(self.facts, self.reader, self.recall, self.journal, self.forgetting)
        services.add(FactEraser(lambda who, id_: self.forgetting.delete_facts(who, [id_]).warning))
        self.acting = Acting(self.actions, self.jobs, self.dreamer.listen)
        self.intake = summaries.Intake(self.store, self.jobs, self.journal, self.gateway, settings)
        for_turns = Services(
            settings,
            self.store,
            self.acting,
            self.recall,
            self.gateway.pinned(),
            self.intake,
            self.minilm.at_hand,
            waking.musings,
            waking.profile,
            self.mouths.of,
        )
        self.turns = Runner(
            self.store, self.jobs, self.journal, for_turns, talks or OwnTalks(), clock
        )
        self.plain = Plain(self.store, self.gateway)
        self.recorder = Recorder(self.store, self.journal, self.turns, self.acting, clock)

    @property
    def embedded(self) -> EmbeddedBackend | None:
        """The built-in model, if it speaks."""
        return self._lineup.speaking_embedded

    def now(self, account: Account, tz: str | None = None) -> datetime:
        """In the zone given, or else the account's. Blocking."""
        return localize(self.clock(), tz or self.turns.zone(account, None))

    def do(self, account: Account, call: Call[T], tz: str | None = None) -> Result[T]:
        """An action by the user's own hand: from REST, the page or a command. Blocking."""
        return self.actions.run(Caller(account, self.now(account, tz)), call)

    def _take_up(self, settings: Settings) -> None:
        """Nothing is awaited, so no turn sees some parts with them and some without."""
        self._lineup.change(settings)
        self.settings = self.reader.settings = self.submissions.settings = settings
        self.library.settings = self.library.extracting.settings = settings
        self.dreamer.settings = self.intake.settings = settings
        self.turns.services = replace(
            self.turns.services, settings=settings, gateway=self.gateway.pinned()
        )
