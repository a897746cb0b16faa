"""Zones as people name them, and the order in which a zone writes day and month."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

# People say "EST" in July too, so an abbreviation stands for its region's clock.
_REGIONS = {
    "America/New_York": "et|est|edt|eastern|new york time|nyc time",
    "America/Chicago": "ct|cst|cdt|central|chicago time",
    "America/Denver": "mt|mst|mdt|mountain time",
    "America/Los_Angeles": "pt|pst|pdt|pacific|la time",
    "Europe/London": "bst|uk time|london time",
    "Europe/Berlin": "cet|cest|central european|berlin time|paris time",
    "Europe/Athens": "eet|eest",
    "Asia/Kolkata": "ist|india time",
    "Asia/Singapore": "sgt|hkt|singapore time|beijing time",
    "Asia/Tokyo": "jst|kst|tokyo time",
    "Australia/Sydney": "aest|aedt|sydney time",
    "Pacific/Auckland": "nzst|nzdt|nz time",
}
_NAMES = sorted("|".join(_REGIONS.values()).split("|"), key=len, reverse=True)
OFFSET = r"[+-](?:1[0-4]|0?\d)(?::?[0-5]\d)?"
ZONE = (
    rf"(?:(?:utc|gmt)(?:{OFFSET})?|{'|'.join(_NAMES)})(?:(?: standard| daylight)? time)?\b"
    r"(?! (?:scan|park|station|session|appointment))"
)
_MONTH_FIRST = re.compile(
    r"(?:Etc/)?(?:UTC|UCT|Universal|Zulu)$|US/|Canada/|Asia/Manila|[ECMP]ST\d"
    r"|Pacific/(?:Honolulu|Guam|Saipan|Pago_Pago)|America/(?:New_York|Chicago|Denver|Los_Angeles"
    r"|Phoenix|Anchorage|Detroit|Boise|Indiana|Kentucky|Louisville|North_Dakota|Menominee|Juneau"
    r"|Sitka|Nome|Yakutat|Metlakatla|Adak|Puerto_Rico|Toronto|Montreal|Vancouver|Edmonton|Winnipeg"
    r"|Halifax|St_Johns|Regina|Moncton|Whitehorse|Yellowknife|Iqaluit|Glace_Bay|Goose_Bay|Dawson"
    r"|Swift_Current|Creston|Fort_Nelson|Inuvik|Cambridge_Bay|Rankin_Inlet|Resolute|Atikokan"
    r"|Blanc-Sablon)"
)


def writes_day_first(now: datetime) -> bool:
    return not _MONTH_FIRST.match(str(now.tzinfo))


def zone_of(said: str | None, now: datetime) -> tzinfo | None:
    if not said:
        return None
    if said.upper() == now.tzname() and said not in ("utc", "gmt"):
        return None  # the user's own, which settles IST in Dublin and CST in Shanghai
    if offset := re.search(r"([+-])(\d\d??):?(\d\d)?(?![\d:])", said):
        length = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(length if offset[1] == "+" else -length)
    for region, names in reversed(_REGIONS.items()):
        if re.match(rf"(?:{names})\b", said):
            return ZoneInfo(region)
    return UTC
