"""Windows: a task that starts at logon."""

import csv
import getpass
import os
import subprocess
from html import escape
from pathlib import Path

import platformdirs

from lyra.cli.autostart.manager import Manager, Plan
from lyra.errors import InvalidInput

TASK = "Lyra"
# Left to its defaults, a task stops after three days or on battery, and runs at low priority.
_TEMPLATE = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="User">
      <UserId>{user}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>StopExisting</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
    <RestartOnFailure><Interval>PT1M</Interval><Count>10</Count></RestartOnFailure>
  </Settings>
  <Actions Context="User">
    <Exec><Command>"{python}"</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Manager):
    program = "schtasks"

    @property
    def file(self) -> Path:
        return platformdirs.user_config_path("lyra", False) / "task.xml"

    def definition(self, plan: Plan) -> bytes:
        windowless = Path(plan.python).with_name("pythonw.exe")
        python = str(windowless) if windowless.exists() else plan.python
        args = ["-P", "-m", "lyra.cli.autostart", str(plan.home), *plan.options]
        arguments = subprocess.list2cmdline(args)
        if python.count("%") > 1 or arguments.count("%") > 1:
            raise InvalidInput("A Windows task reads %…% in a path as a variable. Use another.")
        user = "\\".join(filter(None, [os.environ.get("USERDOMAIN"), getpass.getuser()]))
        return _TEMPLATE.format(
            user=escape(user), python=escape(python), arguments=escape(arguments)
        ).encode("utf-16")

    def start(self) -> None:
        self.do("/Create", "/TN", TASK, "/XML", str(self.file), "/F")
        self.do("/Run", "/TN", TASK)

    def stop(self) -> None:
        if self.ask("/Query", "/TN", TASK).returncode == 0:
            self.ask("/End", "/TN", TASK)  # it may not be running
            self.do("/Delete", "/TN", TASK, "/F")

    def state(self) -> str:
        done = self.ask("/Query", "/TN", TASK, "/FO", "CSV", "/NH")
        rows = [*filter(None, csv.reader(done.stdout.splitlines()))]
        return rows[0][-1] if rows and not done.returncode else "not registered"
