"""The words of a notification."""

from sqlalchemy import Connection

from lyra.agenda import preferences
from lyra.agenda.delivery import links
from lyra.agenda.inbox import Item
from lyra.store.accounts import Account

TITLE = "Lyra"  # never the user's text: many channels put the title in a header
TEST = "This is a test. Reminders will arrive here."


def outside(db: Connection, account: Account, item: Item) -> str:
    """What may be said of it outside Lyra."""
    if item.local_only or preferences.load(db, account).discreet:
        return "You have a reminder." if item.reminder_id else "Your briefing is ready."
    # Chat services ping people for these, however the text is escaped.
    return item.text.replace("@everyone", "@\u200beveryone").replace("@here", "@\u200bhere")


def body(db: Connection, account: Account, item: Item, address: str | None) -> str:
    text = outside(db, account, item)
    if not (address and item.reminder_id):
        return text
    answers = [f"{a.title()}: {address}{links.path(account, item, a)}" for a in links.ACTIONS]
    return "\n".join([text, "", *answers])
