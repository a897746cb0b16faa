"""macOS: a launchd agent."""

import os
import plistlib
import re
import sys
import time
from pathlib import Path

from lyra.cli.autostart.manager import LOG, WAIT_SECONDS, Manager, Plan

LABEL = "lyra.server"


class Launchd(Manager):
    program = "launchctl"

    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"

    def definition(self, plan: Plan) -> bytes:
        return plistlib.dumps(
            {
                "Label": LABEL,
                "ProgramArguments": plan.command,
                "EnvironmentVariables": {"LYRA_HOME": str(plan.home)},
                "RunAtLoad": True,
                "KeepAlive": {"SuccessfulExit": False},
                "ProcessType": "Interactive",  # or macOS throttles her, and the model with her
                "StandardOutPath": str(plan.home / LOG),
                "StandardErrorPath": str(plan.home / LOG),
            }
        )

    def start(self) -> None:
        self.stop()
        self.do("bootstrap", _domain(), str(self.file))

    def stop(self) -> None:
        if self._described() is None:
            return
        self.do("bootout", f"{_domain()}/{LABEL}")
        # That returns before she has ended, and until then she cannot be loaded again.
        deadline = time.monotonic() + WAIT_SECONDS
        while self._described() is not None and time.monotonic() < deadline:
            time.sleep(0.2)

    def state(self) -> str:
        found = re.search(r"\bstate = (.+)", self._described() or "")
        return found[1] if found else "not loaded"

    def _described(self) -> str | None:
        done = self.ask("print", f"{_domain()}/{LABEL}")
        return None if done.returncode else done.stdout


def _domain() -> str:
    if sys.platform == "win32":  # which has no getuid
        raise NotImplementedError
    return f"gui/{os.getuid()}"
