"""Defining an action. Its handler's signature gives the arguments, and its docstring the
description, so that a model's tool and an MCP tool come from the one definition."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from lyra.actions.run import Question, Result, Run
from lyra.agenda.saying import Saying
from lyra.errors import InvalidInput
from lyra.store.receipts import Receipt

P = ParamSpec("P")
T = TypeVar("T")
Handler = Callable[Concatenate[Run, P], Result[T] | Awaitable[Result[T]]]


class Effect(StrEnum):
    READ = "read"
    ADD = "add"
    CHANGE = "change"
    DESTROY = "destroy"


class Undo(NamedTuple):
    """A kind of receipt, and how to take back what one stands for."""

    kind: str
    run: Callable[[Run, Receipt], None]
    # Where the receipt's words come from, for a reply that shows it again.
    origin: Callable[[Run, Receipt], Saying] = lambda run, receipt: Saying("")


@dataclass(frozen=True, eq=False)
class Action(Generic[P, T]):
    """Calling it runs nothing: it gives a `Call` for the executor.

    Keyword-only arguments are for code. Models and MCP clients are offered the others.
    """

    handler: Handler[P, T]
    effect: Effect
    undo: Undo | None
    ask: Callable[Concatenate[Run, P], Question] | None  # before it destroys
    tool: bool  # the mind's draft may call it
    mcp: bool
    in_project: bool  # it keeps to the project of a token that has one
    may_replace: bool  # what it adds may take the place of something
    standalone: bool  # it is given no transaction, and opens those that it needs

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> "Call[T]":
        named = dict(zip(self._parameters, args, strict=False))
        return Call(self, named | kwargs)

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        return " ".join((self.handler.__doc__ or "").split())

    @cached_property
    def schema(self) -> dict[str, Any]:
        return self._offered.model_json_schema()

    def from_json(self, given: Mapping[str, Any]) -> "Call[T]":
        """From a model or a client."""
        try:
            # Models fill in what they should leave out.
            filled = {name: value for name, value in given.items() if value not in (None, "")}
            return Call(self, dict(self._offered.model_validate(filled)))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            raise InvalidInput(f"Bad arguments. {'; '.join(faults)}.") from None

    def dump(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """As JSON, for a call that waits for a yes."""
        return self._whole(**arguments).model_dump(mode="json", exclude_unset=True)

    def load(self, stored: Mapping[str, Any]) -> "Call[T]":
        return Call(self, dict(self._whole.model_validate(stored)))

    @cached_property
    def _parameters(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.handler).parameters.items())[1:])

    @cached_property
    def _offered(self) -> type[BaseModel]:
        return self._model([p for p in self._parameters.values() if p.kind != p.KEYWORD_ONLY])

    @cached_property
    def _whole(self) -> type[BaseModel]:
        return self._model([*self._parameters.values()])

    def _model(self, parameters: list[inspect.Parameter]) -> type[BaseModel]:
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)
        return create_model(self.name, __config__=config, **fields)


@dataclass(frozen=True)
class Call(Generic[T]):
    action: Action[..., T]
    arguments: Mapping[str, Any]


def action(
    effect: Effect,
    undo: Undo | None = None,
    *,
    ask: Callable[..., Question] | None = None,
    tool: bool = False,
    mcp: bool = False,
    in_project: bool = False,
    may_replace: bool = False,
    standalone: bool = False,
) -> Callable[[Handler[P, T]], Action[P, T]]:
    def define(handler: Handler[P, T]) -> Action[P, T]:
        return Action(handler, effect, undo, ask, tool, mcp, in_project, may_replace, standalone)

    return define
