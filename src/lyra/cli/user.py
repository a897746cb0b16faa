"""`lyra user`: people, and their tokens."""

from typing import Annotated

import typer

from lyra.cli.opening import opened
from lyra.cli.options import EnvFile
from lyra.cli.printing import agreed_or_exit, has_id, say, short
from lyra.errors import InvalidInput, NotFound

app = typer.Typer(help="Add people, and make and revoke tokens.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="The owner's is `me`.")]
SHOWN_ONCE = "It is shown only this once:"


@app.command()
def add(context: typer.Context, name: str, env_file: EnvFile = None) -> None:
    """Add a person, with a memory of their own, and print their first token."""
    from lyra.store import accounts, tokens

    with opened(context, env_file) as lyra:
        account = accounts.add(lyra.store, name, lyra.clock())
        with lyra.store.write() as db:
            issued = tokens.issue(db, account, "token", lyra.clock())
            owners = tokens.of(db, lyra.owner, lyra.clock())
            if all(each.read_only or each.project_id for each in owners):
                say("From now on everyone logs in. For your own token, run: lyra user token me")
    say(f"Added {name}, with a token. {SHOWN_ONCE}\n{issued.secret}")


@app.command()
def token(
    context: typer.Context,
    name: Name,
    label: Annotated[str, typer.Option(help="What it is for.")] = "",
    read_only: Annotated[bool, typer.Option("--read-only", help="It changes nothing.")] = False,
    project: Annotated[str | None, typer.Option(help="It reaches only this project.")] = None,
    env_file: EnvFile = None,
) -> None:
    """Make a token, and print it."""
    from lyra.agenda.projects import queries as projects
    from lyra.language.text.clean import clean
    from lyra.store import accounts, tokens

    with opened(context, env_file) as lyra:
        account = accounts.named(lyra.store, name)
        with lyra.store.write() as db:
            its = None if project is None else projects.get(db, account, clean(project)).id
            issued = tokens.issue(
                db, account, "token", lyra.clock(), label=label, read_only=read_only, project_id=its
            )
    say(f"Made token {short(issued.token.id)} for {account.name}. {SHOWN_ONCE}\n{issued.secret}")


@app.command("list")
def list_(context: typer.Context, env_file: EnvFile = None) -> None:
    """List people, with their tokens and the browsers that they are logged in to."""
    from lyra.agenda.projects import queries as projects
    from lyra.store import accounts, tokens

    with opened(context, env_file) as lyra, lyra.store.read() as db:
        for account in accounts.everyone(lyra.store):
            say(f"{account.name} (owner)" if account.owner else account.name)
            for each in tokens.of(db, account, lyra.clock()):
                only = each.project_id and f"only {projects.get(db, account, each.project_id).name}"
                more = ", ".join(filter(None, [each.label, "read-only" * each.read_only, only]))
                say(f"  {short(each.id)}  {each.kind}  {each.created_at:%Y-%m-%d}  {more}".rstrip())


@app.command()
def revoke(
    context: typer.Context,
    name: Name,
    which: Annotated[str | None, typer.Argument(help="A token, or its id in the list.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every token and login.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Revoke a token, and the logins made with it."""
    from lyra.store import accounts, tokens

    if (which is not None) == everything:
        raise InvalidInput("Name one token, or give --all. `lyra user list` shows them.")
    with opened(context, env_file) as lyra:
        account = accounts.named(lyra.store, name)
        with lyra.store.write() as db:
            if which is None:
                tokens.revoke_all(db, account)
            else:
                whole = tokens.find(db, which, lyra.clock())
                every = tokens.of(db, account, lyra.clock())
                chosen = [each for each in every if each == whole or has_id(each.id, which)]
                if len(chosen) != 1:
                    raise NotFound(f"That is no one token of {account.name}'s. See: lyra user list")
                tokens.revoke(db, account, chosen[0].id)
    say("Revoked.")


@app.command()
def remove(
    context: typer.Context,
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Delete a person's account, with all that it holds."""
    from lyra.store import accounts

    with opened(context, env_file) as lyra:
        account = accounts.named(lyra.store, name)
        if not (yes or account.owner):
            agreed_or_exit(f"Delete {account.name} and all their data, for good?")
        lyra.remove_account(account)
    say(f"Removed {account.name}. Backups made before now still hold their data.")
