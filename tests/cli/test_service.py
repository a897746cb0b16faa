"""`lyra service`. The service managers are stand-ins, which note how they were called."""

import os
import plistlib
import shlex
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.etree import ElementTree

import httpx2
import pytest

from lyra.cli.autostart import Plan, manager_for
from lyra.errors import InvalidInput
from tests.support.environment import environment
from tests.support.programs import free_port, require_program, wait_until
from tests.support.servers import run_lyra

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The stand-ins are for Linux")
AWKWARD = 'Zoë & <co> "100%h" $USER'
STAND_IN = """#!/bin/sh
echo "$*" >> "$HOME/calls"
[ -z "$REFUSE" ] || { echo "$REFUSE" >&2; exit 1; }
case "$*" in
  *is-active*) echo active ;;
  bootstrap*) : > "$HOME/loaded" ;;
  bootout*) /bin/rm "$HOME/loaded" ;;
  print*) [ -e "$HOME/loaded" ] && echo "  state = running" ;;
  *CSV*) echo '"Lyra","N/A","Running"' ;;
esac
"""


@pytest.fixture
def calls(tmp_path, home):
    """Leaves only the stand-ins on PATH. Gives the calls made since it was last asked."""
    for name in ("systemctl", "launchctl", "schtasks"):
        (tmp_path / name).write_text(STAND_IN)
        (tmp_path / name).chmod(0o755)
    os.environ["PATH"] = str(tmp_path)  # `home` restores the environment

    def taken():
        noted = Path.home() / "calls"
        lines = noted.read_text().splitlines()
        noted.unlink()
        return lines

    return taken


@pytest.fixture
def analyze():
    return require_program("systemd-analyze", "systemd")


@pytest.fixture
def plan(tmp_path):
    return Plan(sys.executable, tmp_path / AWKWARD, ("--port", str(free_port())))


@contextmanager
def serving(command, env, plan):
    def up():
        assert process.poll() is None
        with suppress(httpx2.TransportError):
            return httpx2.get(f"http://127.0.0.1:{plan.options[1]}/health", trust_env=False)

    with subprocess.Popen(command, env=environment(env)) as process:
        try:
            assert wait_until(up, "Lyra to start").is_success
            yield
        finally:
            process.kill()


def test_a_systemd_unit_from_install_to_uninstall(analyze, calls, tmp_path):
    data, unit = tmp_path / AWKWARD, manager_for("linux").file
    (tmp_path / "my $keys.env").write_text("LYRA_TZ=Europe/Lisbon\n")
    done = run_lyra(
        *("--env-file", "my $keys.env", "service", "install"),
        *("--host", "::1", "--port", 8001, "--port", 8002),
        env={"LYRA_HOME": data, "LYRA_NOTIFY": "json://127.0.0.1/hunter2"},
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    assert "LYRA_NOTIFY" in done.stdout
    assert "hunter2" not in done.stdout + unit.read_text()
    assert [call.split()[1] for call in calls()] == ["daemon-reload", "enable", "restart"]

    # At this level, systemd prints the unit as it understood it.
    checked = subprocess.run(
        [analyze, "--user", "--man=no", "verify", unit],
        env=environment({"XDG_RUNTIME_DIR": tmp_path, "SYSTEMD_LOG_LEVEL": "debug"}),
        capture_output=True,
        encoding="utf-8",
    )
    assert checked.returncode == 0, checked.stderr
    assert f"Environment: LYRA_HOME={data}\n" in checked.stdout
    command = checked.stdout.partition("Command Line: ")[2].splitlines()[0]
    assert shlex.split(command.replace("\\$", "$")) == [
        *(sys.executable, "-P", "-m", "lyra", "serve", "--env-file", f"{tmp_path}/my $$keys.env"),
        *("--host", "::1", "--port", "8001", "--port", "8002"),
    ]

    before = unit.read_text()
    refused = run_lyra("service", "install", env={"REFUSE": "Failed to connect to bus"})
    assert "Failed to connect to bus" in refused.stderr
    assert unit.read_text() == before

    assert "State: active" in run_lyra("service", "status").stdout
    assert run_lyra("service", "uninstall").returncode == 0
    assert "--user disable --now lyra.service" in calls()
    assert data.is_dir()
    assert "not installed" in run_lyra("service", "status").stderr


def test_without_a_service_manager_nothing_is_left(tmp_path):
    done = run_lyra("service", "install", env={"PATH": tmp_path})
    assert done.returncode == 1
    assert "systemctl was not found" in done.stderr
    assert not manager_for("linux").file.exists()


def test_a_launchd_agent_starts_her(calls, plan):
    launchd = manager_for("darwin")
    launchd.install(plan)
    launchd.install(plan)
    changes = [call.split()[0] for call in calls() if not call.startswith("print")]
    assert changes == ["bootstrap", "bootout", "bootstrap"]
    assert launchd.state() == "running"

    agent = plistlib.loads(launchd.file.read_bytes())
    assert agent["RunAtLoad"]
    with serving(agent["ProgramArguments"], agent["EnvironmentVariables"], plan):
        assert [*plan.home.glob("*.db")]
    launchd.uninstall()
    assert launchd.state() == "not loaded"
    assert not launchd.file.exists()


def test_a_windows_task_starts_her(calls, plan):
    scheduler = manager_for("win32")
    scheduler.install(plan)
    assert calls() == [f"/Create /TN Lyra /XML {scheduler.file} /F", "/Run /TN Lyra"]
    assert scheduler.state() == "Running"

    task = ElementTree.parse(scheduler.file)
    assert task.findtext(".//{*}LogonTrigger/{*}UserId")
    assert task.findtext(".//{*}ExecutionTimeLimit") == "PT0S"
    line = " ".join(task.findtext(f".//{{*}}{part}") for part in ("Command", "Arguments"))
    with serving(shlex.split(line), {}, plan):
        assert str(plan.home) in (plan.home / "service.log").read_text(encoding="utf-8")
    scheduler.uninstall()
    assert calls()[-1] == "/Delete /TN Lyra /F"


@pytest.mark.parametrize(
    ("platform", "python", "folder", "cause"),
    [
        ("linux", "/bin/python", "/two\nlines", "control character"),
        ("linux", "/it's/python", "/data", "has a quote"),
        ("win32", "python.exe", "%TEMP%", "as a variable"),
    ],
)
def test_a_path_that_would_be_misread_is_refused(platform, python, folder, cause):
    with pytest.raises(InvalidInput, match=cause):
        manager_for(platform).definition(Plan(python, Path(folder), ()))
