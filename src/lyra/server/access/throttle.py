"""A limit on failed logins."""

import threading
from collections import deque
from datetime import datetime, timedelta

from fastapi import HTTPException, Request

from lyra.settings.backends import is_private_host

WINDOW = timedelta(minutes=1)
MOST_EACH = 10
MOST_IN_ALL = 100  # a forwarded address can be made up


class Throttle:
    def __init__(self) -> None:
        self._failures: deque[tuple[datetime, str]] = deque()
        self._lock = threading.Lock()

    def attempt(self, request: Request, now: datetime) -> tuple[datetime, str]:
        """It counts as failed until `succeeded`, so that many at once gain nothing."""
        this = (now, _caller(request))
        with self._lock:
            while self._failures and self._failures[0][0] <= now - WINDOW:
                self._failures.popleft()
            theirs = sum(caller == this[1] for _, caller in self._failures)
            if theirs >= MOST_EACH or len(self._failures) >= MOST_IN_ALL:
                wait = {"Retry-After": str(WINDOW.seconds)}
                raise HTTPException(429, "Too many failed logins. Try again in a minute.", wait)
            self._failures.append(this)
        return this

    def succeeded(self, attempt: tuple[datetime, str]) -> None:
        with self._lock:
            if attempt in self._failures:
                self._failures.remove(attempt)


def _caller(request: Request) -> str:
    """Behind a proxy everyone has its address, and a stranger could lock the household out."""
    peer = request.client.host if request.client else ""
    forwarded = request.headers.get("x-forwarded-for", "").rpartition(",")[2].strip()[:64]
    return forwarded if forwarded and is_private_host(peer) else peer
