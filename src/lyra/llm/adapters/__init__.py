"""Model servers as `Backend`s. Adapters translate; waiting and failover are the gateway's."""

from lyra.llm.adapters.remote import RemoteBackend
from lyra.llm.protocol import Backend
from lyra.settings import BackendSettings

__all__ = ["connect"]


def connect(settings: BackendSettings) -> Backend:
    """Costs nothing: the server is first spoken to when it is needed."""
    return RemoteBackend(settings)
