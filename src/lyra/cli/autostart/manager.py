"""What the service managers have in common."""

import shutil
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from lyra.errors import ConfigError, InvalidInput

LOG = "service.log"
WAIT_SECONDS = 120


@dataclass(frozen=True)
class Plan:
    python: str
    home: Path
    options: tuple[str, ...]  # of `lyra serve`

    def __post_init__(self) -> None:
        for part in (self.python, str(self.home), *self.options):
            if not part.isprintable():
                raise InvalidInput(f"A service cannot keep the control character in {part!r}.")

    @property
    def command(self) -> list[str]:
        # -P: a folder named `lyra` where it starts must not be taken for the package.
        return [self.python, "-P", "-m", "lyra", "serve", *self.options]


class Manager(ABC):
    program: str

    @property
    @abstractmethod
    def file(self) -> Path: ...

    @abstractmethod
    def definition(self, plan: Plan) -> bytes: ...

    @abstractmethod
    def start(self) -> None:
        """Now and at each login, in place of an earlier one."""

    @abstractmethod
    def stop(self) -> None:
        """Now and for good."""

    @abstractmethod
    def state(self) -> str:
        """In the manager's own words."""

    def advice(self, plan: Plan) -> str:
        return f"Her log is {plan.home / LOG}"

    def install(self, plan: Plan) -> None:
        definition = self.definition(plan)
        before = self.file.read_bytes() if self.file.exists() else None
        for folder in (plan.home, self.file.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.file.write_bytes(definition)
        try:
            self.start()
        except ConfigError:
            if before is None:
                self.file.unlink()
            else:
                self.file.write_bytes(before)
            raise

    def uninstall(self) -> None:
        self.stop()
        self.file.unlink()

    def ask(self, *args: str) -> subprocess.CompletedProcess[str]:
        if not (found := shutil.which(self.program)):
            raise ConfigError(
                f"{self.program} was not found. Have your system start `lyra serve` another way."
            )
        try:
            return subprocess.run(
                [found, *args],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=WAIT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ConfigError(f"{self.program} gave no answer in {WAIT_SECONDS} s.") from None

    def do(self, *args: str) -> None:
        if (done := self.ask(*args)).returncode:
            why = (done.stderr or done.stdout).strip() or f"status {done.returncode}"
            raise ConfigError(f"`{self.program} {' '.join(args)}` failed: {why}")
