"""`lyra service`: start her at login."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from lyra.cli.options import EnvFile, Hosts, Ports
from lyra.cli.printing import say
from lyra.errors import ConfigError

if TYPE_CHECKING:
    from lyra.cli.autostart import Manager

app = typer.Typer(help="Start Lyra whenever you log in.", no_args_is_help=True)
_SETTING = re.compile(
    r"(LYRA|LLM|EMBED|POSTGRES|NEO4J)_\w+|\w+_LLM|(CORTEX|MEMORY|PERSONA)_ENABLED"
    r"|DEBUG_PROMPT|VERBOSE_DEBUG|HF_ENDPOINT"
)
NOT_INSTALLED = "The service is not installed. `lyra service install` does that."


@app.command()
def install(
    context: typer.Context, host: Hosts = None, port: Ports = None, env_file: EnvFile = None
) -> None:
    """Start her now and at each login, with this data folder and these options."""
    from lyra.cli.autostart import Plan
    from lyra.settings import load_settings

    env_file = env_file or context.obj.env_file
    home = load_settings(os.environ, env_file=env_file).home
    load_settings({}, env_file=env_file, home=home)  # as the service will, without this shell
    options = ["--env-file", str(env_file.absolute())] if env_file else []
    if host := host or context.obj.host:
        options += ["--host", host]
    for number in port or context.obj.port or ():
        options += ["--port", str(number)]
    plan = Plan(sys.executable, home, tuple(options))
    with _manager() as manager:
        manager.install(plan)
        say(f"Installed {manager.file}\nLyra starts now and at each login, with the data in {home}")
        say(manager.advice(plan))
    # They are not copied, since they may hold keys.
    if lost := sorted({*filter(_SETTING.fullmatch, os.environ)} - {"LYRA_HOME"}):
        say(f"The service does not see this shell's {', '.join(lost)}.")
        say(f"Put what she needs in {env_file or home / '.env'}, and install again.")


@app.command()
def uninstall() -> None:
    """Stop the service, and no longer start her at login. Her data stays."""
    with _manager() as manager:
        if not manager.file.exists():
            say(NOT_INSTALLED)
            return
        manager.uninstall()
    say("Removed the service. Her data is untouched.")


@app.command()
def status() -> None:
    """Say whether the service is installed, and how it is doing."""
    with _manager() as manager:
        if not manager.file.exists():
            raise ConfigError(NOT_INSTALLED)
        say(f"Installed: {manager.file}\nState: {manager.state()}")


@contextmanager
def _manager() -> Iterator["Manager"]:
    from lyra.cli.autostart import manager_for

    try:
        yield manager_for(sys.platform)
    except OSError as error:
        raise ConfigError(f"Cannot use {error.filename}: {error.strerror}.") from None
