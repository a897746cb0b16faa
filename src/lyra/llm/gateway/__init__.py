"""The one way to a model: a role's chain of backends, tried in order."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

from lyra.clock import Clock
from lyra.llm.gateway.lane import Lane
from lyra.llm.protocol import (
    Backend,
    BackendError,
    ContextOverflow,
    Finish,
    Limits,
    Prompt,
    Refused,
    Retract,
    Silent,
    Status,
    Text,
    ToolCall,
    Unsupported,
)
from lyra.settings import Role, Settings

BRIEF_SECONDS = 5.0  # a longer Retry-After is a reason to move on
IMAGE_LEFT_OUT = "(An image was here, which you cannot see.)"
# Backends differ in what they can hold, so a prompt is built for the one that will get it.
Build = Callable[[Limits], Prompt]
Chain = Role | tuple[str, ...]  # a role's backends, or these by name


@dataclass(frozen=True)
class Answering:
    """The first event: this backend has begun to answer the prompt that was built last."""

    backend: str
    local: bool
    setbacks: tuple[str, ...] = ()  # backends passed over, and what was left out


Said = Answering | Text | Retract | ToolCall | Finish


class NoAnswer(BackendError):
    """Every backend in the chain failed."""

    def __init__(self, failures: Sequence[BackendError]) -> None:
        causes = "; ".join(str(failure).rstrip(".") for failure in failures)
        super().__init__(causes or "no language model is set up")
        self.refused = bool(failures) and all(isinstance(f, Refused) for f in failures)


class NoCapableModel(BackendError):
    """Not an outage: trying again would change nothing."""


def _admit(backend: Backend, *, local_only: bool) -> None:
    """The local-only rule. Every prompt and every text to embed passes here on its way out."""
    if local_only and not backend.local:
        raise Refused(f"this is local only, and {backend.name} is a cloud")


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
                        async with aclosing(_attempt(lane, build, failures)) as events:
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
                    return await lane.when_free(partial(_collected, lane, build))
                except BackendError as error:
                    failures.append(error)
        if capable and not failures:
            raise NoCapableModel("no model that may do this is set up")
        raise NoAnswer(failures)

    async def embed(
        self, name: str, model: str | None, texts: Sequence[str], *, local_only: bool, live: bool
    ) -> list[list[float]]:
        lane = self._lanes[name]
        _admit(lane.backend, local_only=local_only)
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


async def _collected(lane: Lane, build: Build) -> str:
    text = ""
    async with aclosing(_attempt(lane, build, ())) as events:
        async for event in events:
            if isinstance(event, Text | Retract):
                text = text + event.text if isinstance(event, Text) else ""
    return text


async def _attempt(
    lane: Lane, build: Build, earlier: Sequence[BackendError]
) -> AsyncGenerator[Said, None]:
    """One backend's answer. Each kind of trouble that can be mended is mended once."""
    backend, setbacks = lane.backend, [str(failure) for failure in earlier]
    trimmed = waited = begun = no_old_images = False
    try:
        limits = await backend.limits()
        no_tools = f"{backend.name} is too small to be given tools" if limits.small else None
        while True:
            prompt = build(replace(limits, tools=not no_tools))
            if prompt.tools and no_tools:
                prompt = replace(prompt, tools=(), tool_choice=None)
                setbacks = list(dict.fromkeys([*setbacks, no_tools]))
            if no_old_images:
                prompt = _without_old_images(prompt)
            _admit(backend, local_only=any(message.local_only for message in prompt.messages))
            try:
                async with aclosing(lane.stream(prompt, limits)) as events:
                    async for event in events:
                        if not begun:
                            _check_not_empty(backend, event)
                            begun = True
                            lane.answered()
                            yield Answering(backend.name, backend.local, tuple(setbacks))
                        yield event
                return
            except BackendError as error:
                wait = error.retry_after
                if begun:
                    raise
                if isinstance(error, ContextOverflow) and not trimmed:
                    limits, trimmed = _smaller(limits, error), True
                elif isinstance(error, Unsupported) and error.feature == "tools" and prompt.tools:
                    no_tools = str(error)
                elif isinstance(error, Refused) and _without_old_images(prompt) != prompt:
                    # A client sends an image again with every turn, so it would block them all.
                    no_old_images = True
                    setbacks.append(f"earlier images were left out for {backend.name}")
                elif wait is not None and wait <= BRIEF_SECONDS and not waited:
                    waited = True
                    await asyncio.sleep(wait)
                else:
                    raise
    except Refused:
        raise
    except BackendError as error:
        lane.failed(error)
        raise


def _without_old_images(prompt: Prompt) -> Prompt:
    """Those that came before the user's last message."""
    last = max((i for i, m in enumerate(prompt.messages) if m.role == "user"), default=0)
    earlier = [
        replace(m, content=f"{m.content}\n{IMAGE_LEFT_OUT}".strip(), images=()) if m.images else m
        for m in prompt.messages[:last]
    ]
    return replace(prompt, messages=(*earlier, *prompt.messages[last:]))


def _check_not_empty(backend: Backend, first: Said) -> None:
    # With `length` the caller's own max_tokens may be the cause, so the backend is not blamed.
    if isinstance(first, Finish):
        causes = {
            "length": "ran out of tokens before it had said anything",
            "content_filter": "declined to answer",
        }
        raise Refused(f"{backend.name} {causes.get(first.reason, 'sent an empty reply')}")


def _smaller(limits: Limits, overflow: ContextOverflow) -> Limits:
    """Well below what failed, since there is only one more try."""
    real = overflow.context or limits.context
    if overflow.prompt_tokens:  # the estimate was off by at least this ratio
        real = min(real, limits.context * real // overflow.prompt_tokens)
    return replace(limits, context=min(real, limits.context) // 2)
