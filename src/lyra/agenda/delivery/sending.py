"""All that touches Apprise. Its URLs are secrets, so no message here quotes one."""

import logging
import re
from typing import TYPE_CHECKING

from lyra.errors import InvalidInput, LyraError

if TYPE_CHECKING:
    from apprise import AppriseAsset, NotifyBase

MAX_URL = 2_000
READ_SECONDS = 10  # a channel that is given up on too early gets the notification twice
TOTAL_SECONDS = 20
_SCHEME = re.compile(r"[a-z][a-z0-9]{0,19}(?=://)", re.IGNORECASE)
_STATUS = re.compile(r"error=(\d{3})\b")


class NotAccepted(LyraError):
    """A channel did not take a notification."""


def hidden(url: str) -> str:
    """Only the scheme: with many services the host is the token."""
    scheme = _SCHEME.match(url)
    return f"{scheme[0].lower()}://…" if scheme else "…"


def check(url: str) -> None:
    _service(url)


def send(url: str, title: str, body: str) -> None:
    """Blocking. Returns only if the channel accepted it."""
    from apprise import Apprise, AppriseResultStatus, NotifyFormat

    service, sender = _service(url), Apprise(asset=_asset())
    service.optional = False  # or a failure would be reported as a success
    if "rto=" not in url:
        service.socket_read_timeout = max(service.socket_read_timeout, READ_SECONDS)
    sender.add(service)
    # Told that it is text, Apprise escapes it for channels that take HTML or Markdown.
    result = sender.notify(
        body,
        title,
        body_format=NotifyFormat.TEXT,
        interpret_escapes=False,
        timeout=TOTAL_SECONDS,
    )
    if result.status != AppriseResultStatus.SUCCESS:
        status = _STATUS.search(" ".join(entry.message for entry in result.logs()))
        cause = f"answered with status {status[1]}" if status else "was not reached, or refused it"
        raise NotAccepted(f"The channel {hidden(url)} {cause}.")


def _service(url: str) -> "NotifyBase":
    from apprise import Apprise

    logging.getLogger("apprise").propagate = False  # its lines quote URLs and messages
    if len(url) > MAX_URL:
        raise InvalidInput(f"A channel's URL may have up to {MAX_URL:,} characters.")
    if not _SCHEME.match(url):
        raise InvalidInput("A channel's URL starts with its service, as in ntfys://HOST/TOPIC.")
    try:
        service = Apprise.instantiate(url, asset=_asset())
    except Exception:  # some of its parsers raise, with the URL in the message
        service = None
    if service is None:
        webhook = url.lower().startswith("http")
        raise InvalidInput(
            f"Apprise cannot use this {hidden(url)} URL: the service is unknown or cannot run "
            "here, or a part is missing. "
            + (
                "A webhook is json:// or jsons://."
                if webhook
                else "See docs/using/notifications.md."
            )
        )
    return service


def _asset() -> "AppriseAsset":
    from apprise import AppriseAsset

    # No logo, which the reader's device would fetch from a third party.
    return AppriseAsset(app_id="Lyra", app_desc="Lyra", image_url_mask="", image_url_logo="")
