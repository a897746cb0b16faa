import signal
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="It needs a timer of processor time")
def test_no_regular_expression_blows_up():
    command = [sys.executable, "-m", "tests.bad_input.sweep"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    *blown, count = done.stdout.splitlines()
    assert blown == []
    assert int(count) > 700
