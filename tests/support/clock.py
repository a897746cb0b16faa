"""A clock that moves only when told to."""

from datetime import UTC, datetime, timedelta

START = datetime(2026, 3, 10, 9, 30, tzinfo=UTC)  # a Tuesday


class FakeClock:
    def __init__(self, now=START):
        self.set(now)

    def __call__(self):
        return self._now

    def advance(self, **delta):
        self._now += timedelta(**delta)

    def set(self, now):
        if now.tzinfo is None:
            raise ValueError("The clock needs a datetime with an offset.")
        self._now = now.astimezone(UTC)
