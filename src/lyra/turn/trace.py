"""What happened in a turn, one step a part."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from lyra.errors import LyraError
from lyra.llm.protocol import Limits, Prompt

log = logging.getLogger(__name__)


@dataclass
class Step:
    part: str
    ms: float = 0.0
    backend: str | None = None  # set only where a language model was called
    degraded: str | None = None  # what was lost
    details: dict[str, Any] = field(default_factory=dict)


@dataclass
class Trace:
    steps: list[Step] = field(default_factory=list)
    cloud: bool = False  # some text left for one, whether or not it answered

    def note_prompt(self, prompt: Prompt, limits: Limits) -> None:
        """The gateway sends every prompt that is built, unless it is local only."""
        self.cloud |= not (limits.local or any(m.local_only for m in prompt.messages))

    @property
    def current(self) -> Step:
        return self.steps[-1]

    @contextmanager
    def step(self, part: str) -> Iterator[None]:
        """Times a part. One that fails is named here, and the turn goes on without it."""
        step = Step(part)
        self.steps.append(step)
        started = time.perf_counter()
        try:
            yield
        except LyraError as error:
            step.degraded = str(error)
        except Exception as error:
            step.degraded = f"internal error ({type(error).__name__})"
            log.exception("The part %s failed", part)
        except BaseException:
            step.degraded = "stopped before it finished"
            raise
        finally:
            step.ms = round((time.perf_counter() - started) * 1000, 1)
            if step.degraded:
                log.warning("Degraded %s: %s", part, step.degraded)

    def as_json(self) -> list[dict[str, Any]]:
        steps = [asdict(step) for step in self.steps]
        return [step.pop("details") | step for step in steps]
