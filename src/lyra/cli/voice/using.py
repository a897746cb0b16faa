"""`lyra voice use`. A running server follows from its next turn."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.opening import opened, whose
from lyra.cli.options import AccountName, EnvFile
from lyra.cli.printing import say
from lyra.cli.voice.training import Downloading, tell
from lyra.errors import InvalidInput, NotFound, StoreError

if TYPE_CHECKING:
    from lyra.voice.shelf import Voice


def use(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(show_default="the newest voice")] = None,
    ab: Annotated[bool, typer.Option("--ab", help="In an A/B test with the usual mouth.")] = False,
    off: Annotated[bool, typer.Option("--off", help="Go back to the usual mouth.")] = False,
    account: AccountName = None,
    env_file: EnvFile = None,
) -> None:
    """Make a trained voice her mouth, or go back."""
    from lyra.voice import choice
    from lyra.voice.shelf import Shelf

    if off and (name or ab):
        raise InvalidInput("--off takes no name and no --ab.")
    with opened(context, env_file) as lyra:
        who = whose(lyra, account)
        if off:
            with lyra.store.write() as db:
                choice.put(db, who, None)
            say("The usual mouth speaks.")
            return
        shelf = Shelf(lyra.settings.home, who.id)
        if not (voices := shelf.all() if name is None else [shelf.get(name)]):
            raise NotFound("There are no voices yet. Make one with: lyra voice train")
        voice = voices[-1]
        file = _converted(voice, lyra.settings.cache)
        with lyra.store.write() as db:
            choice.put(db, who, choice.Choice(voice.name, file.name, not ab, voice.local_only))
    if ab:
        say(f"A coin now picks {voice.name} or the usual mouth, and your thumbs decide the test.")
    else:
        say(f"The voice {voice.name} is now the mouth for the account {who.name}.")
    if not lyra.settings.persona_enabled:
        say("It stays silent while PERSONA_ENABLED is false.")
    if voice.local_only:
        say("It has learnt from what is local only, so its replies are local only too.")
    say(f"Its file: {file}")
    say(f"To go back: lyra voice use --off{f' --account {account}' if account else ''}")


def _converted(voice: "Voice", cache: Path) -> Path:
    from lyra.llm.embedded.convert import ConversionError
    from lyra.voice import base, merging

    try:
        file = voice.folder / merging.file_name(voice.adapter)
        if file.is_file():
            return file
        model = base.find(voice.base, cache)
        if problem := model.why_unconvertible():
            raise ConversionError(f"Lyra {problem}. Convert {voice.adapter} with llama.cpp.")
        weights = model.weights(Downloading())
        tell(f"Converting {voice.name}, once only.")
        merging.merge(model.recipe(), weights, voice.adapter, file)
        file.chmod(0o600)
    except OSError as error:
        raise StoreError(f"The voice {voice.name} could not be converted: {error}") from None
    return file
