"""Starting Lyra at login, through each system's own service manager."""

from lyra.cli.autostart.launchd import Launchd
from lyra.cli.autostart.manager import Manager, Plan
from lyra.cli.autostart.systemd import Systemd
from lyra.cli.autostart.windows import TaskScheduler
from lyra.errors import ConfigError

__all__ = ["Manager", "Plan", "manager_for"]


def manager_for(platform: str) -> Manager:
    match platform:
        case "linux":
            return Systemd()
        case "darwin":
            return Launchd()
        case "win32":
            return TaskScheduler()
    raise ConfigError(f"`lyra service` knows Linux, macOS and Windows, not {platform}.")
