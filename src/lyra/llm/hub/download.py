"""Downloading one file: resumed after a break, and verified before it gets its name."""

import hashlib
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import httpx2

from lyra.llm.hub.cache import cached, human_size, locked, place_of, require_space
from lyra.llm.hub.client import check, connect, endpoint, same_origin
from lyra.llm.hub.errors import HubError, Passing, pause

ATTEMPTS = 4  # in a row without a new byte
PAUSE_SECONDS = 0.5  # between attempts, doubling
MAX_REDIRECTS = 5
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class _Remote:
    name: str
    url: str
    size: int
    etag: str  # the SHA-256 of a large file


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

    target, name = place_of(repo, filename, cache), f"{repo}/{filename}"
    stop = stop or threading.Event()
    report = on_progress or (lambda done, total: None)
    with connect(name) as client:
        remote = _describe(client, name, hf_hub_url(repo, filename, endpoint=endpoint()), stop)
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


def _describe(client: httpx2.Client, name: str, url: str, stop: threading.Event) -> _Remote:
    address, redirects, failures = httpx2.URL(url), 0, 0
    while True:
        pause(stop, 0)
        response = client.head(address)
        following = address.join(response.headers.get("location", ""))
        # Size and digest are in the hub's own last answer, not in that of its file servers.
        if response.is_redirect and same_origin(address, following):
            if (redirects := redirects + 1) > MAX_REDIRECTS:
                raise HubError(f"the hub redirects {name} in a circle")
            address = following
            continue
        try:
            check(response, name)
            break
        except Passing:
            if (failures := failures + 1) == ATTEMPTS:
                raise
            pause(stop, PAUSE_SECONDS * 2 ** (failures - 1))
    if response.is_redirect and "x-linked-size" not in response.headers:
        response = client.head(address, follow_redirects=True)  # a mirror that only forwards
        check(response, name)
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
        except (httpx2.TransportError, Passing) as error:
            failures = 0 if _size(part) > furthest else failures + 1
            furthest = max(furthest, _size(part))
            if failures == ATTEMPTS:
                cause = error if isinstance(error, HubError) else type(error).__name__
                raise HubError(
                    f"the download of {remote.name} broke off at {human_size(_size(part))} of "
                    f"{human_size(remote.size)} ({cause}); the next try goes on from there"
                ) from None
            pause(stop, PAUSE_SECONDS * 2 ** (failures - 1))


def _append(
    client: httpx2.Client, remote: _Remote, part: Path, report: Progress, stop: threading.Event
) -> None:
    done = _size(part)
    headers = {"Range": f"bytes={done}-"} if done else {}
    # The client drops the Authorization header when a redirect leaves the hub.
    with client.stream("GET", remote.url, headers=headers, follow_redirects=True) as response:
        check(response, remote.name)
        if response.status_code != 206:
            done = 0  # the server ignores ranges
        with part.open("ab" if done else "wb") as file:
            for chunk in response.iter_bytes():
                done += file.write(chunk)
                if done > remote.size:
                    return
                report(done, remote.size)
                pause(stop, 0)
    if done < remote.size:
        raise Passing("the answer ended early")


def _verify(remote: _Remote, part: Path) -> None:
    sound = _size(part) == remote.size
    with part.open("r+b") as file:
        os.fsync(file.fileno())
        if sound and re.fullmatch(r"[0-9a-f]{64}", remote.etag):
            sound = hashlib.file_digest(file, "sha256").hexdigest() == remote.etag
    if not sound:
        part.unlink()
        raise HubError(f"{remote.name} arrived corrupt (wrong size or checksum) and was discarded")


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
