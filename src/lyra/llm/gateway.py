"""The one way to a language model: a role's chain of backends, tried in order."""

from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace

from lyra.llm.protocol import Backend, BackendError, ContextOverflow, Event, Limits, Prompt, Status
from lyra.settings import Role

# Backends differ in what they can hold, so a prompt is built for the one that will get it.
Build = Callable[[Limits], Prompt]


@dataclass(frozen=True)
class Answering:
    """The first event: this backend has begun to answer the prompt that was built last."""

    backend: str
    local: bool


class Gateway:
    def __init__(
        self, backends: Mapping[str, Backend], roles: Mapping[Role, tuple[str, ...]]
    ) -> None:
        self.backends = backends
        self._roles = roles

    def status(self, role: Role) -> Status:
        statuses = [self.backends[name].status() for name in self._roles[role]]
        advice = "Set LLM_PRIMARY_URL to a model server, or unset LYRA_EMBEDDED_MODEL."
        none = Status("unavailable", detail="No language model is set up.", advice=advice)
        return next((s for s in statuses if s.state != "unavailable"), [*statuses, none][0])

    async def stream(self, role: Role, build: Build) -> AsyncGenerator[Answering | Event, None]:
        """Moves on to the next backend only while nothing has been said."""
        failures = []
        for name in self._roles[role]:
            backend, begun = self.backends[name], False
            try:
                async with aclosing(_fitted(backend, build)) as events:
                    async for event in events:
                        if not begun:
                            begun = True
                            yield Answering(name, backend.local)
                        yield event
                return
            except BackendError as error:
                if begun:
                    raise
                failures.append(str(error))
        raise BackendError("; ".join(failures) or "no language model is set up")

    async def close(self) -> None:
        for backend in self.backends.values():
            await backend.close()


async def _fitted(backend: Backend, build: Build) -> AsyncGenerator[Event, None]:
    limits = await backend.limits()
    for last_try in (False, True):
        try:
            async with aclosing(backend.stream(build(limits))) as events:
                async for event in events:
                    yield event
            return
        except ContextOverflow as error:
            if last_try:
                raise
            limits = replace(limits, context=min(limits.context, error.context or 10**9) // 2)
