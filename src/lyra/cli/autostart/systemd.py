"""Linux: a systemd user unit."""

import os
import re
from pathlib import Path

from lyra.cli.autostart.manager import Manager, Plan
from lyra.errors import InvalidInput

UNIT = "lyra.service"
_TEMPLATE = """\
[Unit]
Description=Lyra

[Service]
Environment={home}
ExecStart={command}
Restart=on-failure
RestartSec=10

[Install]
WantedBy=default.target
"""


class Systemd(Manager):
    program = "systemctl"

    @property
    def file(self) -> Path:
        config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        return Path(config, "systemd", "user", UNIT)

    def definition(self, plan: Plan) -> bytes:
        python, *args = plan.command
        if re.search(r"""["'\\$]""", python):
            raise InvalidInput(f"systemd cannot run {python}: its path has a quote, \\ or $.")
        words = [python, *(arg.replace("$", "$$") for arg in args)]
        return _TEMPLATE.format(
            home=_quoted(f"LYRA_HOME={plan.home}"), command=" ".join(map(_quoted, words))
        ).encode()

    def start(self) -> None:
        self.do("--user", "daemon-reload")
        self.do("--user", "enable", UNIT)
        self.do("--user", "restart", UNIT)

    def stop(self) -> None:
        self.do("--user", "disable", "--now", UNIT)

    def uninstall(self) -> None:
        super().uninstall()
        self.do("--user", "daemon-reload")

    def state(self) -> str:
        done = self.ask("--user", "is-active", UNIT)
        return (done.stdout or done.stderr).strip()

    def advice(self, plan: Plan) -> str:
        return (
            f"Her log: journalctl --user -u {UNIT}\n"
            "To keep her running while you are logged out: loginctl enable-linger"
        )


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
