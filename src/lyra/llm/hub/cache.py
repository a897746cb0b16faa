"""Where fetched files lie: in Lyra's cache, or in the user's own from Hugging Face."""

import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lyra.llm.hub.errors import HubError, pause


def is_repo(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", name, re.ASCII))


def folder(repo: str, cache: Path) -> Path:
    """Where Lyra keeps what she downloads from `repo`."""
    if not is_repo(repo):
        raise HubError(f"{repo!r} is not a hub name such as owner/model")
    return cache / "hub" / repo.replace("/", "--")


def place_of(repo: str, filename: str, cache: Path) -> Path:
    if not _is_filename(filename):
        raise HubError(f"{filename!r} is not the name of a file inside a repository")
    return folder(repo, cache) / filename


def cached(repo: str, filename: str, cache: Path) -> Path | None:
    """The file, if Lyra's cache or the user's Hugging Face cache has it. No network."""
    if (own := place_of(repo, filename, cache)).is_file():
        return own
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(repo, filename, cache_dir=_user_cache())
    except (OSError, ValueError):
        return None
    return Path(found) if isinstance(found, str) else None


def cached_files(repo: str, cache: Path) -> list[str]:
    """The names for which `cached` finds something."""
    own = folder(repo, cache)
    roots = [own, *(_user_cache() / f"models--{own.name}").glob("snapshots/*")]
    names = {path.relative_to(root).as_posix() for root in roots for path in root.rglob("*")}
    return sorted(name for name in names if _is_filename(name) and cached(repo, name, cache))


@contextmanager
def locked(
    target: Path, stop: threading.Event, waiting: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """Be the only process that makes `target`."""
    from filelock import FileLock, Timeout

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    while True:
        pause(stop, 0)
        try:
            lock.acquire(timeout=0.2)
            break
        except Timeout:
            waiting()
    try:
        yield
    finally:
        lock.release()


def require_space(place: Path, needed: int, name: str) -> None:
    if (free := shutil.disk_usage(place).free) < needed:
        raise HubError(
            f"{name} needs {human_size(needed)} of disk, and {place} has {human_size(free)} free; "
            "make room, or set LYRA_CACHE to another folder"
        )


def human_size(count: int) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def _user_cache() -> Path:
    # The hub's client reads these once, on import.
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or Path(caches, "huggingface")
    hub = os.environ.get("HF_HUB_CACHE") or Path(home, "hub")
    return Path(os.path.expanduser(hub))  # noqa: PTH111  (Path's own raises for ~nobody)


def _is_filename(name: str) -> bool:
    return all(re.fullmatch(r"\w[\w.+=@, -]*", step) for step in name.split("/"))
