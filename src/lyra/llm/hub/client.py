"""Asking the hub, and putting its refusals into words."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2

from lyra.llm.hub.errors import HubError, NotOnHub, Passing, Withheld

CONNECT_SECONDS = 5.0
READ_SECONDS = 30.0
MAX_PAGES = 20


def list_files(repo: str) -> dict[str, int]:
    """The size in bytes of each file of a repository, by name."""
    files: dict[str, int] = {}
    url = httpx2.URL(f"{endpoint()}/api/models/{repo}/tree/main?recursive=true")
    with connect(repo) as client:
        for _ in range(MAX_PAGES):
            response = client.get(url, follow_redirects=True)
            check(response, repo)
            try:
                files |= {f["path"]: int(f["size"]) for f in response.json() if f["type"] == "file"}
            except (ValueError, LookupError, TypeError):
                raise HubError(f"the hub's answer for {repo} is not a list of files") from None
            following = response.links.get("next", {}).get("url")
            if not following or not same_origin(url, url.join(following)):
                break
            url = url.join(following)
    return files


@contextmanager
def connect(name: str) -> Iterator[httpx2.Client]:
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


def check(response: httpx2.Response, name: str) -> None:
    code = response.status_code
    if code == 404:
        raise NotOnHub(f"the hub has no {name}")
    if code in (401, 403):
        raise Withheld(
            f"the hub refused {name} (HTTP {code}); check the name, and set HF_TOKEN if the "
            "model is private or gated"
        )
    if code >= 400:
        kind = Passing if code in (408, 429) or code >= 500 else HubError
        raise kind(f"the hub answered HTTP {code} for {name}")


def endpoint() -> str:
    address = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    try:
        if (url := httpx2.URL(address)).scheme in ("http", "https") and url.host:
            return address
    except httpx2.InvalidURL:
        pass
    raise HubError("HF_ENDPOINT is not an http or https address")


def same_origin(one: httpx2.URL, other: httpx2.URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes", "on")
