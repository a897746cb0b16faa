"""Keeping the data folder to its owner."""

import os
import stat
from pathlib import Path

_FILES = ("lyra.db", "service.log", ".env", "running-")  # how the names of Lyra's own files begin
_FOLDERS = ("backups", "uploads", "voices")
_LITTER = (".DS_Store", "lost+found")
_OTHERS = 0o077


def make_private(home: Path) -> str | None:
    """Takes all rights from other users. Returns a warning if some of them remain."""
    if os.name != "posix":  # Windows keeps its rights elsewhere than in these bits
        return None
    try:
        entries = list(home.iterdir())
        files = [path for path in entries if path.name.startswith(_FILES)]
        own = _is_own(home.resolve(), entries)
        for path in [home.resolve(), *files] if own else files:
            _close(path)
        if own:
            for folder in (home / name for name in _FOLDERS if not (home / name).is_symlink()):
                for path in (folder, *folder.rglob("*")):
                    _close(path)
        elif home.stat().st_mode & _OTHERS:
            return (
                f"{home} is open to other users, and is not Lyra's alone, so only her own files "
                "in it were made private. Give her a folder of her own with LYRA_HOME."
            )
    except OSError as error:
        return f"{error.filename} cannot be made private: {error.strerror}."
    return None


def _is_own(home: Path, entries: list[Path]) -> bool:
    users = Path(os.environ.get("HOME") or "/").resolve()
    if users.is_relative_to(home) or home.stat().st_mode & stat.S_ISVTX:
        return False
    return home.name.lstrip(".").casefold() == "lyra" or all(
        path.name.startswith(_FILES) or path.name in (*_FOLDERS, *_LITTER) for path in entries
    )


def _close(path: Path) -> None:
    try:
        mode = path.lstat().st_mode
        if mode & _OTHERS and not stat.S_ISLNK(mode):
            path.chmod(stat.S_IMODE(mode) & ~_OTHERS)
    except FileNotFoundError:  # another process's lock or journal
        pass
