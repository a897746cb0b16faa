"""Files from the Hugging Face hub: resumed, verified, and fetched only once.

The hub's own client starts again from nothing after a kill, and its requests describe the
machine, so it supplies only the addresses, the token and the user's cache.
"""

import hashlib
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

from lyra.errors import LyraError

CONNECT_SECONDS = 5.0
READ_SECONDS = 30.0
ATTEMPTS = 4  # in a row without a new byte
PAUSE_SECONDS = 0.5  # between attempts, doubling
MAX_REDIRECTS = 5
MAX_PAGES = 20

Progress = Callable[[int, int], None]


class HubError(LyraError):
    """A file could not be had from the hub."""


class NotOnHub(HubError):
    """The hub answered, and has no such file."""


class Stopped(HubError):
    """The caller asked to stop. What has arrived is kept."""


class _Passing(HubError):
    """Another attempt may succeed."""


@dataclass(frozen=True)
class _Remote:
    name: str
    url: str
    size: int
    etag: str  # the SHA-256 of a large file


def is_repo(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", name, re.ASCII))


def folder(repo: str, cache: Path) -> Path:
    """Where Lyra keeps what she downloads from `repo`."""
    if not is_repo(repo):
        raise HubError(f"{repo!r} is not a hub name such as owner/model")
    return cache / "hub" / repo.replace("/", "--")


def cached(repo: str, filename: str, cache: Path) -> Path | None:
    """The file, if Lyra's cache or the user's Hugging Face cache has it. No network."""
    if (own := _target(repo, filename, cache)).is_file():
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


def list_files(repo: str) -> dict[str, int]:
    """The size in bytes of each file of a repository, by name."""
    files: dict[str, int] = {}
    url = httpx2.URL(f"{_endpoint()}/api/models/{repo}/tree/main?recursive=true")
    with _client(repo) as client:
        for _ in range(MAX_PAGES):
            response = client.get(url, follow_redirects=True)
            _check(response, repo)
            try:
                files |= {f["path"]: int(f["size"]) for f in response.json() if f["type"] == "file"}
            except (ValueError, LookupError, TypeError):
                raise HubError(f"the hub's answer for {repo} is not a list of files") from None
            following = response.links.get("next", {}).get("url")
            if not following or not _same_origin(url, url.join(following)):
                break
            url = url.join(following)
    return files


def fetch(
    repo: str,
    filename: str,
    cache: Path,
    *,
    on_progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> Path:
    """The file's path, after downloading it if need be. `on_progress` gets (done, total) bytes."""
    if found := cached(repo, filename, cache):
        return found
    from huggingface_hub import hf_hub_url

    target, name = _target(repo, filename, cache), f"{repo}/{filename}"
    stop = stop or threading.Event()
    report = on_progress or (lambda done, total: None)
    with _client(name) as client:
        remote = _describe(client, name, hf_hub_url(repo, filename, endpoint=_endpoint()), stop)
        # Named after the version, so that a changed file is never joined to an old beginning.
        version = hashlib.sha256(remote.etag.encode()).hexdigest()[:12]
        part = target.with_name(f"{target.name}.{version}.part")
        with locked(target, stop, waiting=lambda: report(_size(part), remote.size)):
            if not target.is_file():
                for other in target.parent.glob("*.part"):
                    if other != part and other.name.rsplit(".", 2)[0] == target.name:
                        other.unlink()
                require_space(target.parent, remote.size - _size(part), name)
                _download(client, remote, part, report, stop)
                _verify(remote, part)
                part.replace(target)
    return target


@contextmanager
def locked(
    target: Path, stop: threading.Event, waiting: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """Be the only process that makes `target`."""
    from filelock import FileLock, Timeout

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    while True:
        _pause(stop, 0)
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


def _describe(client: httpx2.Client, name: str, url: str, stop: threading.Event) -> _Remote:
    address, redirects, failures = httpx2.URL(url), 0, 0
    while True:
        _pause(stop, 0)
        response = client.head(address)
        following = address.join(response.headers.get("location", ""))
        # Size and digest are in the hub's own last answer, not in that of its file servers.
        if response.is_redirect and _same_origin(address, following):
            if (redirects := redirects + 1) > MAX_REDIRECTS:
                raise HubError(f"the hub redirects {name} in a circle")
            address = following
            continue
        try:
            _check(response, name)
            break
        except _Passing:
            if (failures := failures + 1) == ATTEMPTS:
                raise
            _pause(stop, PAUSE_SECONDS * 2 ** (failures - 1))
    if response.is_redirect and "x-linked-size" not in response.headers:
        response = client.head(address, follow_redirects=True)  # a mirror that only forwards
        _check(response, name)
    size = response.headers.get("x-linked-size") or response.headers.get("content-length", "")
    etag = response.headers.get("x-linked-etag") or response.headers.get("etag", "")
    if not size.isdecimal() or not etag:
        raise HubError(f"the answer for {name} is not a hub's; check HF_ENDPOINT and any proxy")
    return _Remote(name, url, int(size), etag.removeprefix("W/").strip('"'))


def _download(
    client: httpx2.Client, remote: _Remote, part: Path, report: Progress, stop: threading.Event
) -> None:
    part.touch()
    failures, furthest = 0, _size(part)
    report(furthest, remote.size)
    while _size(part) < remote.size:
        try:
            _append(client, remote, part, report, stop)
        except (httpx2.TransportError, _Passing) as error:
            failures = 0 if _size(part) > furthest else failures + 1
            furthest = max(furthest, _size(part))
            if failures == ATTEMPTS:
                cause = error if isinstance(error, HubError) else type(error).__name__
                raise HubError(
                    f"the download of {remote.name} broke off at {human_size(_size(part))} of "
                    f"{human_size(remote.size)} ({cause}); the next try goes on from there"
                ) from None
            _pause(stop, PAUSE_SECONDS * 2 ** (failures - 1))


def _append(
    client: httpx2.Client, remote: _Remote, part: Path, report: Progress, stop: threading.Event
) -> None:
    done = _size(part)
    headers = {"Range": f"bytes={done}-"} if done else {}
    # The client drops the Authorization header when a redirect leaves the hub.
    with client.stream("GET", remote.url, headers=headers, follow_redirects=True) as response:
        _check(response, remote.name)
        if response.status_code != 206:
            done = 0  # the server ignores ranges
        with part.open("ab" if done else "wb") as file:
            for chunk in response.iter_bytes():
                done += file.write(chunk)
                if done > remote.size:
                    return
                report(done, remote.size)
                _pause(stop, 0)
    if done < remote.size:
        raise _Passing("the answer ended early")


def _verify(remote: _Remote, part: Path) -> None:
    sound = _size(part) == remote.size
    with part.open("r+b") as file:
        os.fsync(file.fileno())
        if sound and re.fullmatch(r"[0-9a-f]{64}", remote.etag):
            sound = hashlib.file_digest(file, "sha256").hexdigest() == remote.etag
    if not sound:
        part.unlink()
        raise HubError(f"{remote.name} arrived corrupt (wrong size or checksum) and was discarded")


@contextmanager
def _client(name: str) -> Iterator[httpx2.Client]:
    """A client for the hub, inside which network and disk errors become `HubError`."""
    if _is_on("HF_HUB_OFFLINE"):
        raise HubError(f"{name} is not downloaded yet, and HF_HUB_OFFLINE is set")
    from huggingface_hub import get_token

    patience = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    read = int(patience) if patience.isdecimal() else READ_SECONDS
    headers = {"User-Agent": "lyra", "Accept-Encoding": "identity"}
    try:
        if not _is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") and (token := get_token()):
            if not token.isascii():
                raise HubError("HF_TOKEN holds characters that no token has")
            headers["Authorization"] = f"Bearer {token}"
        timeout = httpx2.Timeout(read, connect=CONNECT_SECONDS)
        with httpx2.Client(headers=headers, timeout=timeout) as client:
            yield client
    except httpx2.HTTPError as error:
        raise HubError(
            f"cannot reach the model hub for {name} ({type(error).__name__}); check the network"
        ) from None
    except OSError as error:
        raise HubError(f"cannot save {name}: {error}") from None


def _check(response: httpx2.Response, name: str) -> None:
    code = response.status_code
    if code == 404:
        raise NotOnHub(f"the hub has no {name}")
    if code in (401, 403):
        raise HubError(
            f"the hub refused {name} (HTTP {code}); check the name, and set HF_TOKEN if the "
            "model is private or gated"
        )
    if code >= 400:
        kind = _Passing if code in (408, 429) or code >= 500 else HubError
        raise kind(f"the hub answered HTTP {code} for {name}")


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes", "on")


def _endpoint() -> str:
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    try:
        if (url := httpx2.URL(endpoint)).scheme in ("http", "https") and url.host:
            return endpoint
    except httpx2.InvalidURL:
        pass
    raise HubError("HF_ENDPOINT is not an http or https address")


def _user_cache() -> Path:
    # The hub's client reads these once, on import.
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or Path(caches, "huggingface")
    return Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()


def _target(repo: str, filename: str, cache: Path) -> Path:
    if not _is_filename(filename):
        raise HubError(f"{filename!r} is not the name of a file inside a repository")
    return folder(repo, cache) / filename


def _is_filename(name: str) -> bool:
    return all(re.fullmatch(r"\w[\w.+=@, -]*", step) for step in name.split("/"))


def _same_origin(one: httpx2.URL, other: httpx2.URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _pause(stop: threading.Event, seconds: float) -> None:
    if stop.wait(seconds):
        raise Stopped("stopped before the model was ready")
