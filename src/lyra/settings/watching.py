"""Noticing that `$LYRA_HOME/.env` has changed."""

import logging
from dataclasses import replace

from lyra.errors import ConfigError
from lyra.settings import Settings
from lyra.settings.envfile import stamp

log = logging.getLogger(__name__)


class Watch:
    """Only backends, roles and the embedded model change while Lyra runs."""

    SECONDS = 1.0

    def __init__(self, settings: Settings) -> None:
        self.problem: str | None = None  # why the file is not in force
        self._settings = settings
        self._seen = settings.stamp

    def fresh(self) -> Settings | None:
        """None if nothing changed, or if the file cannot be used."""
        old = self._settings
        if (now := stamp(old.origin.file)) == self._seen:
            return None
        self._seen = now
        try:
            new = old.origin.load()
            if _embedder(new) != _embedder(old):
                raise ConfigError("Another embedder needs a restart.")
        except ConfigError as error:
            self.problem = f"{error} Lyra goes on with the settings that she had."
            log.warning("%s", self.problem)
            return None
        self.problem = None
        self._settings = replace(
            old,
            backends=new.backends,
            roles=new.roles,
            embedded_model=new.embedded_model,
            notes=new.notes,
        )
        return self._settings


def _embedder(settings: Settings) -> object:
    name = settings.embed_backend
    return name and (settings.backends[name], settings.embed_model)
