"""The files under a path, with archives opened."""

import stat
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePath

from lyra.clock import from_seconds
from lyra.errors import InvalidInput
from lyra.library.chats import is_account_export
from lyra.library.files.archives import MAX_DEPTH, TOO_DEEP, Allowance, Archives, Refused, is_zip
from lyra.library.files.byproducts import without_byproducts
from lyra.library.files.reading import reason_of
from lyra.library.shapes import File, Skipped

Found = list[File | Skipped]
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_LATEST = 2**32  # seconds; some file systems give absurd times


@contextmanager
def walk(path: Path, name: str | None = None) -> Iterator[Sequence[File | Skipped]]:
    """`name` stands in for the path of an upload. Raises `InvalidInput` to refuse all of it."""
    with closing(Archives()) as archives:
        try:
            if path.is_dir():
                found = _folder(path, archives)
            else:
                file = _file(path, name or str(path), None)
                found = _with_categories(_unpacked(file, archives), file)
        except (InvalidInput, OSError) as error:
            raise InvalidInput(f"Nothing was imported: {reason_of(error)}.") from error
        yield without_byproducts(found)


def _folder(root: Path, archives: Archives) -> Found:
    """Links are followed, but each folder is entered once."""
    found: Found = []
    entered, waiting = {root.resolve()}, _inside(root)
    while waiting:
        path = waiting.pop()
        below = path.relative_to(root).parts
        try:
            if not path.is_dir():
                file = _file(path, str(path), below[0] if len(below) > 1 else None)
                found += _unpacked(file, archives)
            elif (real := path.resolve()) in entered or (
                path.is_symlink() and _overlap(real, root.resolve())
            ):
                found.append(Skipped(str(path), "it links back to a folder of this import"))
            else:
                entered.add(real)
                waiting += _inside(path)
        except (InvalidInput, OSError) as error:
            found.append(Skipped(str(path), reason_of(error)))
    return found


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def _inside(folder: Path) -> list[Path]:
    return sorted((path for path in folder.iterdir() if not _hidden(path.name)), reverse=True)


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _LITTER


def _file(path: Path, source: str, folder: str | None) -> File:
    about = path.stat()
    if not stat.S_ISREG(about.st_mode):  # reading a pipe or a device might never end
        raise InvalidInput("it is not an ordinary file")
    modified = from_seconds(min(max(about.st_mtime, 0), _LATEST))
    return File(source, folder, modified, about.st_size, lambda: path.open("rb"))


def _unpacked(
    file: File, archives: Archives, allowance: Allowance | None = None, depth: int = 1
) -> Found:
    """The file itself, unless it is an archive."""
    if not is_zip(file):
        return [file]
    if depth > MAX_DEPTH:
        raise Refused(TOO_DEEP)
    allowance = allowance or Allowance(file.size)
    members = archives.members(file, allowance)
    if members is None:
        return [file]
    found: Found = []
    for member in members:
        source = member.what if isinstance(member, Skipped) else member.source
        if any(map(_hidden, _below(file, source))):
            continue
        if isinstance(member, Skipped):
            found.append(member)
            continue
        try:
            found += _unpacked(member, archives, allowance, depth + 1)
        except Refused:
            raise
        except (InvalidInput, OSError) as error:
            found.append(Skipped(source, reason_of(error)))
    return found


def _with_categories(found: Found, archive: File) -> Found:
    """A zip that was given by itself counts as a folder, unless it is one export."""
    files = [file for file in found if isinstance(file, File) and file is not archive]
    paths = {file: _folders(archive, file) for file in files}
    tops = {path[:1] for path in paths.values()}
    wrapped = len(tops) == 1 and tops != {()}
    if any(len(paths[file]) == wrapped and is_account_export(file) for file in files):
        return found
    # Zipping a folder puts that folder around everything.
    named_alike = tops == {(PurePath(archive.source).stem,)}
    skip = wrapped and (named_alike or any(len(path) > 1 for path in paths.values()))
    return [
        replace(file, folder=next(iter(paths[file][skip:]), None))
        if isinstance(file, File) and file in paths
        else file
        for file in found
    ]


def _folders(archive: File, file: File) -> tuple[str, ...]:
    """Those around it, up to an inner zip."""
    around = _below(archive, file.source)[:-1]
    return tuple(takewhile(lambda name: not name.lower().endswith(".zip"), around))


def _below(archive: File, source: str) -> list[str]:
    return source[len(archive.source) + 1 :].split("/")
