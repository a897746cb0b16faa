"""Model servers as `Backend`s. Adapters translate; waiting and failover are the gateway's."""

from lyra.llm.adapters.remote import RemoteBackend
from lyra.settings import BackendSettings

__all__ = ["RemoteBackend", "connect"]


def connect(settings: BackendSettings) -> RemoteBackend:
    """Costs nothing: the server is first spoken to when it is needed."""
    return RemoteBackend(settings)
