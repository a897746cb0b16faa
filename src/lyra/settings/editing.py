"""Changes to backends and roles, as the settings page makes them. Blocking."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from lyra.errors import ConfigError, Conflict, InvalidInput, NotFound
from lyra.settings import EMBEDDED, BackendSettings, Role, Settings, envfile
from lyra.settings.backends import FIELDS, OPENAI, VARIABLE, Declared
from lyra.settings.envfile import parse_env, read_if_there
from lyra.settings.roles import NONE

EMBEDDED_MODEL = "LYRA_EMBEDDED_MODEL"
MAX_BACKENDS = 50
_NAME = re.compile(r"[A-Z][A-Z0-9_]{0,31}")


@dataclass(frozen=True)
class Draft:
    """A backend as it was typed. An empty field is left to its default."""

    name: str
    new: bool
    url: str = field(repr=False)
    api_key: str | None = field(default=None, repr=False)  # None keeps the stored one
    model: str = ""
    provider: str = ""
    context: str = ""
    timeout: str = ""
    local: str = ""
    small: str = ""


class Editor:
    """Starts from the file as it is now. `settings` follows each change; `save` writes them."""

    def __init__(self, running: Settings) -> None:
        self._origin = running.origin
        self._path = running.origin.file
        self._outside = self._origin.outside()
        self._text = read_if_there(self._path)
        self.settings = self._origin.load(self._text)

    def locked(self, variable: str) -> bool:
        """The environment or --env-file sets it, so the file has no say."""
        return self._outside.text(variable) is not None

    def lock_on(self, name: str) -> str | None:
        """Why a backend cannot be changed. All of it is locked, since its key may be."""
        variables = list(Declared(self._outside).fields.get(name, {}).values())
        own_key = self.declared().text(name, "API_KEY")
        if name == OPENAI and name in self.settings.backends and not own_key:
            variables += filter(self.locked, ["OPENAI_API_KEY"])
        if variables:
            return f"Set by the environment or --env-file: {', '.join(variables)}."
        if name == self.settings.embed_backend:
            return "It indexes your memory (EMBED_LLM). Change it in the file, then restart Lyra."
        return None

    def declared(self) -> Declared:
        variables = self._origin.outside()
        variables.add_values(parse_env(self._text, self._path))
        return Declared(variables)

    def put_backend(self, draft: Draft) -> BackendSettings:
        name, before = re.sub(r"[ -]", "_", draft.name.strip().upper()), self.settings
        if draft.new:
            self._check_new(name)
        old = None if draft.new else self._backend(name)
        self._check_unlocked(name)
        url, key = draft.url.strip(), draft.api_key
        if not url:
            raise InvalidInput("Give the address of the server, such as http://localhost:8080.")
        if old and url == shown_url(old.url):
            url = old.url
        if old and key is None:
            if old.api_key and url != old.url:
                raise InvalidInput("A stored key is not sent to a new address. Enter it again.")
            key = old.api_key
        key = (key or "").strip() or None
        given = vars(draft) | {"url": url, "api_key": key or ""}
        values = {f"LLM_{name}_{what}": given[what.lower()].strip() or None for what in FIELDS}
        self._change(dict.fromkeys(self._variables_of(name)) | values)
        backend = self._backend(name)
        if backend.api_key != key:
            raise InvalidInput(f"{name} would be sent OPENAI_API_KEY. Give it a key of its own.")
        # By the default rule, a second cloud would take the work away from the first.
        self._change(
            {
                role.value: chain[0]
                for role, chain in before.roles.items()
                if draft.new and not backend.local and chain and chain[0] in before.backends
                if self.settings.roles[role][:1] != chain[:1]
            }
        )
        return backend

    def remove_backend(self, name: str) -> None:
        self._backend(name)
        self._check_unlocked(name)
        changes: dict[str, str | None] = dict.fromkeys(self._variables_of(name))
        for role in Role:
            if name in (listed := self.declared().listed_in(role)):
                changes[role.value] = ",".join(other for other in listed if other != name) or None
        before = _keys(self.settings)
        self._change(changes)
        if _keys(self.settings) - before:  # CLOUD became OPENAI
            raise Conflict(f"Without {name}, CLOUD would be sent OPENAI_API_KEY. Remove it first.")

    def assign(self, roles: Iterable[Role], chain: Sequence[str]) -> None:
        """With no chain, the default rule decides."""
        for name in set(chain) - {EMBEDDED, NONE}:
            self._backend(name)
        self._change({role.value: ",".join(chain) or None for role in roles})

    def choose_embedded(self, model: str) -> None:
        self._change({EMBEDDED_MODEL: model.strip() or None})

    def save(self) -> None:
        envfile.write(self._path, self._text)

    def _change(self, changes: envfile.Changes) -> None:
        if locked := [name for name in changes if self.locked(name)]:
            raise Conflict(
                f"{', '.join(locked)} is set by the environment or --env-file. Change it there."
            )
        text = envfile.changed(self._text, changes, self._path)
        try:
            self.settings, self._text = self._origin.load(text), text
        except ConfigError as error:
            raise InvalidInput(str(error)) from None

    def _backend(self, name: str) -> BackendSettings:
        if name not in self.settings.backends:
            raise NotFound(f"There is no backend called {name}.")
        return self.settings.backends[name]

    def _variables_of(self, name: str) -> list[str]:
        """Also under another spelling, or a key could outlive its address."""
        canonical = self.declared().canonical
        return [
            variable
            for variable in parse_env(self._text, self._path)
            if (match := VARIABLE.fullmatch(variable)) and canonical(match[1]) == name
        ] + (["OPENAI_API_KEY"] if name == OPENAI and not self.locked("OPENAI_API_KEY") else [])

    def _check_new(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise InvalidInput("A name is up to 32 letters (A to Z) or digits, a letter first.")
        if name in (EMBEDDED, NONE, "CLOUD", *self.settings.backends):
            raise Conflict(f"The name {name} is taken. Choose another.")
        if len(self.settings.backends) >= MAX_BACKENDS:
            raise Conflict(f"Lyra keeps up to {MAX_BACKENDS} backends. Remove one first.")

    def _check_unlocked(self, name: str) -> None:
        if reason := self.lock_on(name):
            raise Conflict(f"{name} cannot be changed here. {reason}")


def edit(
    running: Settings, change: Callable[[Editor], object], *, consent: bool
) -> dict[str, list[Role]]:
    """Without `consent`, saves nothing that gives a cloud a new role, and returns those by host."""
    with envfile.locked(running.origin.file):
        editor = Editor(running)
        before = _exposure(editor.settings)
        change(editor)
        gained = set() if consent else _exposure(editor.settings) - before
        if not gained:
            editor.save()
    return {host: [role for role in Role if (host, role) in gained] for host, _ in sorted(gained)}


def shown_url(url: str) -> str:
    """Without a login or a query, since either may be a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _keys(settings: Settings) -> set[tuple[str, str]]:
    return {(b.url, b.api_key) for b in settings.backends.values() if b.api_key}


def _exposure(settings: Settings) -> set[tuple[str, Role]]:
    return {
        (backend.host, role)
        for role, chain in settings.roles.items()
        for name in chain
        if (backend := settings.backends.get(name)) and not backend.local
    }
