"""A role's chain of backends, tried in order."""

from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager
from copy import copy
from functools import partial

from lyra.clock import Clock
from lyra.llm.gateway.attempt import BRIEF_SECONDS, Build, Said, admit, attempt, collected
from lyra.llm.gateway.lane import Lane
from lyra.llm.protocol import (
    Backend,
    BackendError,
    Limits,
    Refused,
    Silent,
    Status,
)
from lyra.settings import Role, Settings

Chain = Role | tuple[str, ...]  # a role's backends, or these by name


class NoAnswer(BackendError):
    """Every backend in the chain failed."""

    def __init__(self, failures: Sequence[BackendError]) -> None:
        causes = "; ".join(str(failure).rstrip(".") for failure in failures)
        super().__init__(causes or "no language model is set up")
        self.refused = bool(failures) and all(isinstance(f, Refused) for f in failures)


class NoCapableModel(BackendError):
    """Not an outage: trying again would change nothing."""


class Gateway:
    def __init__(self, backends: Mapping[str, Backend], settings: Settings, clock: Clock) -> None:
        self._clock = clock
        self._lanes: dict[str, Lane] = {}
        self._holds: set[object] = set()
        self._retired: dict[Lane, set[object]] = {}  # with the holds that may still need each
        self.change(backends, settings)

    def change(self, backends: Mapping[str, Backend], settings: Settings) -> None:
        """Work that is under way goes on with the backends that it began with."""
        timeouts = {name: backend.timeout for name, backend in settings.backends.items()}
        lanes = {name: Lane(b, timeouts.get(name), self._clock) for name, b in backends.items()}
        for name, lane in self._lanes.items():
            if backends.get(name) is lane.backend:
                lanes[name] = lane
            else:
                self._retired[lane] = set(self._holds)
        self.backends, self._roles, self._lanes = backends, settings.roles, lanes

    def pinned(self) -> "Gateway":
        """A view that no later change reaches. Use it inside `held`."""
        return copy(self)

    def including(self, lane: Lane) -> "Gateway":
        """A view with one more backend, which is in no role. Its owner closes it."""
        view, name = copy(self), lane.backend.name
        view.backends = {**self.backends, name: lane.backend}
        view._lanes = {**self._lanes, name: lane}
        return view

    @contextmanager
    def held(self) -> Iterator[None]:
        """No backend that is in service meanwhile is closed before this ends."""
        self._holds.add(hold := object())
        try:
            yield
        finally:
            self._holds.remove(hold)

    async def close_retired(self) -> None:
        for lane in [lane for lane, holds in self._retired.items() if not holds & self._holds]:
            if self._retired.pop(lane, None) is not None:
                await lane.backend.close()

    def status_of(self, name: str) -> Status:
        return self._lanes[name].status()

    def status(self, role: Role) -> Status:
        statuses = [self._lanes[name].status() for name in self._roles[role]]
        advice = "Add one in Settings, or set LLM_PRIMARY_URL to a model server."
        none = Status("unavailable", detail="No language model is set up.", advice=advice)
        return next((s for s in statuses if s.state != "unavailable"), [*statuses, none][0])

    async def limits(self, role: Role) -> Limits | None:
        """Of the backend that would be asked first. None if the role has none that is ready."""
        failures: list[BackendError] = []
        for lane in self._chain(role, failures):
            try:
                if lane.backend.status().state == "ok":
                    return await lane.backend.limits()
            except BackendError as error:
                lane.failed(error)
                failures.append(error)
        if failures:
            raise NoAnswer(failures)
        return None

    async def stream(self, role: Chain, build: Build) -> AsyncGenerator[Said, None]:
        """For someone who is waiting. Moves to the next backend only while nothing is said."""
        failures: list[BackendError] = []
        with self.held():
            for lane in self._chain(role, failures):
                begun = False
                try:
                    with lane.live():
                        async with aclosing(attempt(lane, build, failures)) as events:
                            async for event in events:
                                begun = True
                                yield event
                    return
                except BackendError as error:
                    if begun:
                        raise
                    failures.append(error)
        raise NoAnswer(failures)

    async def complete(
        self, role: Role, build: Build, *, capable: bool = False, local_only: bool = False
    ) -> str:
        """A whole reply for background work, which gives way to live turns.

        With `capable`, small models are passed over, and so are clouds if it is `local_only`.
        """
        failures: list[BackendError] = []
        with self.held():
            for lane in self._chain(role, failures):
                try:
                    if capable and local_only and not lane.backend.local:
                        continue
                    if capable and (await lane.backend.limits()).small:
                        continue
                    return await lane.when_free(partial(collected, lane, build))
                except BackendError as error:
                    failures.append(error)
        if capable and not failures:
            raise NoCapableModel("no model that may do this is set up")
        raise NoAnswer(failures)

    async def embed(
        self, name: str, model: str | None, texts: Sequence[str], *, local_only: bool, live: bool
    ) -> list[list[float]]:
        lane = self._lanes[name]
        admit(lane.backend, local_only=local_only)
        work = partial(lane.backend.embed, model, texts)
        return await (work() if live else lane.when_free(work))

    async def close(self) -> None:
        for lane in [*self._lanes.values(), *self._retired]:
            await lane.backend.close()

    def _chain(self, role: Chain, failures: list[BackendError]) -> Iterator[Lane]:
        """One that is cooling down is a last resort, and only if its failure cost no wait."""
        resting = []
        names = self._roles[role] if isinstance(role, Role) else role
        for lane in [self._lanes[name] for name in names]:
            if (failure := lane.resting()) is None:
                yield lane
                continue
            failures.append(failure)
            if not isinstance(failure, Silent) and (failure.retry_after or 0) <= BRIEF_SECONDS:
                resting.append((lane, failure))
        for lane, failure in resting:
            failures.remove(failure)
            yield lane
