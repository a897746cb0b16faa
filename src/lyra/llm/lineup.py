"""The backends that the settings call for, kept in step as the settings change."""

from lyra.clock import Clock
from lyra.llm.adapters import connect
from lyra.llm.embedded import EmbeddedBackend
from lyra.llm.embedded.supervisor import Supervise, Supervisor
from lyra.llm.gateway import Gateway
from lyra.llm.protocol import Backend
from lyra.settings import EMBEDDED, Role, Settings


class Lineup:
    def __init__(self, settings: Settings, clock: Clock, supervise: Supervise = Supervisor) -> None:
        self._supervise = supervise
        self._settings = settings
        self.gateway = Gateway(_backends(settings, supervise), settings, clock)

    @property
    def speaking_embedded(self) -> EmbeddedBackend | None:
        """In any other role it is not fetched until it is first needed."""
        backend = self.gateway.backends.get(EMBEDDED)
        speaks = EMBEDDED in self._settings.roles[Role.SPEAK]
        return backend if speaks and isinstance(backend, EmbeddedBackend) else None

    def change(self, settings: Settings) -> None:
        """An unchanged backend stays as it is: loaded, downloading or cooling down."""
        before, self._settings = self._settings, settings
        same = {n for n, backend in before.backends.items() if settings.backends.get(n) == backend}
        if before.embedded_model == settings.embedded_model:
            same.add(EMBEDDED)
        kept = {name: backend for name, backend in self.gateway.backends.items() if name in same}
        wanted = {
            name: kept.get(name, new) for name, new in _backends(settings, self._supervise).items()
        }
        self.gateway.change(wanted, settings)


def _backends(settings: Settings, supervise: Supervise) -> dict[str, Backend]:
    """None of them opens anything until it is used."""
    backends: dict[str, Backend] = {name: connect(s) for name, s in settings.backends.items()}
    if any(EMBEDDED in chain for chain in settings.roles.values()):
        backends[EMBEDDED] = EmbeddedBackend(settings.embedded_model, settings.cache, supervise)
    return backends
