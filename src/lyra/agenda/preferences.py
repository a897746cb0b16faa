"""How a person wants to be reminded."""

from datetime import datetime, time, timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from sqlalchemy import Connection

from lyra.store import preferences
from lyra.store.accounts import Account

Hour = Annotated[time, AfterValidator(lambda hour: hour.replace(tzinfo=None))]


class Preferences(BaseModel):
    model_config = ConfigDict(extra="forbid")

    quiet_from: Hour = time(22)
    quiet_until: Hour = Field(time(8), description="The same as `quiet_from` for no quiet hours")
    daily_cap: int = Field(6, ge=0, le=100, description="Of nudges that were not asked for")
    briefing_at: Hour | None = Field(None, description="Set it to get a briefing each day")
    discreet: bool = Field(False, description="Notifications do not say what they are about")

    def quiet_ends(self, now: datetime) -> datetime | None:
        """None outside quiet hours. `now` is in the user's zone."""
        start, end, hour = self.quiet_from, self.quiet_until, now.time()
        if not (start <= hour < end if start <= end else hour >= start or hour < end):
            return None
        return datetime.combine(now.date() + timedelta(hour >= end), end, now.tzinfo)


def load(db: Connection, account: Account) -> Preferences:
    return Preferences.model_validate(preferences.get(db, account, "agenda") or {})


def save(db: Connection, account: Account, chosen: Preferences) -> None:
    preferences.put(db, account, "agenda", chosen.model_dump(mode="json"))
