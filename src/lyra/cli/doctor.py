"""`lyra doctor`."""

import os

import typer

from lyra.cli.options import EnvFile
from lyra.cli.printing import show


def doctor(context: typer.Context, env_file: EnvFile = None) -> None:
    """Test the settings, the store, the embedder and each backend."""
    from lyra import logs
    from lyra.doctor import examine
    from lyra.settings import load_settings

    settings = load_settings(os.environ, env_file=env_file or context.obj.env_file)
    logs.configure(verbose=settings.verbose, quiet=True)
    failures = 0
    for finding in examine(settings):
        failures += finding.state == "failed"
        state = "FAILED" if finding.state == "failed" else finding.state
        show(f"{state:<7}{finding.subject}: {finding.detail}\n")
        if finding.mend:
            show(f"{'':<7}To mend: {finding.mend}\n")
    print(f"{failures} failed." if failures else "Nothing failed.")
    raise typer.Exit(1 if failures else 0)
