"""What the Windows task runs, with HOME and serve's options. A task has no variables or log."""

import os
import sys
from pathlib import Path

from lyra.cli import main
from lyra.cli.autostart.manager import LOG

if __name__ == "__main__":
    os.environ["LYRA_HOME"] = home = sys.argv[1]
    sys.argv[1] = "serve"
    sys.stdout = sys.stderr = Path(home, LOG).open("a", buffering=1, encoding="utf-8")  # noqa: SIM115
    main()
