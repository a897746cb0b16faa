"""Starting real `lyra` processes. They inherit no model and no database."""

import os
import socket
import subprocess
import sys
from pathlib import Path

_KEPT = ("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "PYTHON", "HF_", "XDG_")


def free_port() -> int:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


def launch(home: Path | str, command: str, *args: str) -> subprocess.Popen:
    """Its output goes to COMMAND.log in the home."""
    env = {name: value for name, value in os.environ.items() if name.startswith(_KEPT)}
    env |= {"LYRA_HOME": str(home), "LYRA_EMBEDDED_MODEL": "none", "LYRA_TZ": "UTC"}
    with Path(home, f"{command}.log").open("wb") as log:
        whole = [sys.executable, "-m", "lyra", command, *args]
        return subprocess.Popen(whole, env=env, stdout=log, stderr=log)
