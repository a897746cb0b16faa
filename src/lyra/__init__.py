"""Lyra, a self-hosted companion that remembers. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING, Any

from lyra.errors import LyraError

if TYPE_CHECKING:
    from lyra.facade import Hit, Lyra, Reply

__version__ = "0.6.0"
__all__ = ["Hit", "Lyra", "LyraError", "Reply", "__version__"]


def __getattr__(name: str) -> Any:
    # Late, so that `lyra --help` loads no database or model code.
    if name in __all__:
        from lyra import facade

        return getattr(facade, name)
    raise AttributeError(f"module 'lyra' has no attribute {name!r}")
