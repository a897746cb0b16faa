"""Files from the Hugging Face hub: resumed, verified, and fetched only once.

The hub's own client starts again from nothing after a kill, and its requests describe the
machine, so it supplies only the addresses, the token and the user's cache.
"""

from lyra.llm.hub.cache import (
    cached,
    cached_files,
    folder,
    human_size,
    is_repo,
    locked,
    require_space,
)
from lyra.llm.hub.client import list_files
from lyra.llm.hub.download import Progress, fetch
from lyra.llm.hub.errors import HubError, NotOnHub, Stopped, Withheld

__all__ = [
    "HubError",
    "NotOnHub",
    "Progress",
    "Stopped",
    "Withheld",
    "cached",
    "cached_files",
    "fetch",
    "folder",
    "human_size",
    "is_repo",
    "list_files",
    "locked",
    "require_space",
]
