"""Time. Whatever needs the present is handed a `Clock`, so that tests can move it."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from lyra.errors import InvalidInput

Clock = Callable[[], datetime]

# Far enough from the ends of `datetime` for any shift of zone.
_YEARS = range(1900, 3000)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def system_clock() -> datetime:
    return datetime.now(UTC)


def from_seconds(seconds: float, tz: tzinfo | None = UTC) -> datetime:
    """Unix time as a moment. On Windows, `datetime.fromtimestamp` refuses any before 1970."""
    return (_EPOCH + timedelta(seconds=seconds)).astimezone(tz)


def zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InvalidInput(
            f"Unknown time zone {name[:80]!r}. Use an IANA name, such as Europe/Lisbon."
        ) from None


def system_zone() -> str:
    """The machine's zone, or UTC where it has no IANA name."""
    import tzlocal

    try:
        return zone(tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, ValueError, OSError, InvalidInput):
        return "UTC"


def localize(moment: datetime, tz: str) -> datetime:
    """`moment` in the zone `tz`. One without an offset is read as a wall-clock time there."""
    if moment.year not in _YEARS:
        raise InvalidInput(f"The year {moment.year} is outside {_YEARS[0]} to {_YEARS[-1]}.")
    if moment.tzinfo is None:
        return moment.replace(tzinfo=zone(tz))
    return moment.astimezone(zone(tz))
