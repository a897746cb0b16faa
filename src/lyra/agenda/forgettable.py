"""Forgetting reminders, with what she said about them."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from lyra.agenda import inbox
from lyra.agenda.reminders.book import Reminders
from lyra.store import schema
from lyra.store.accounts import Account
from lyra.store.forgettable import Found, Target
from lyra.store.schema import reminders


class ForgettableReminders:
    # The last three hold nothing that was said.
    tables = (reminders, schema.inbox, schema.deliveries, schema.questions, schema.preferences)

    def __init__(self, book: Reminders) -> None:
        self._book = book

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        r = reminders.c
        rows = db.execute(
            select(r.id, r.message_id, r.text, r.quote, r.topic).filter_by(account_id=account.id)
        )
        going = {
            row.id: row.text
            for row in rows
            if row.id in target.ids
            or row.message_id in target.message_ids
            or target.holds(*row[2:])
        }
        i = schema.inbox.c
        said = select(i.id, i.reminder_id, i.text).filter_by(account_id=account.id)
        return [
            *(Found("reminder", *pair) for pair in going.items()),
            *(
                Found("nudge", id_, text)
                for id_, of, text in db.execute(said)
                if of not in going and (id_ in target.ids or target.holds(text))
            ),
            *inbox.briefings_listing(db, account, going.values(), target),
        ]

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        self._book.remove(db, account, [thing.id for thing in found if thing.kind == "reminder"])
        inbox.remove(db, account, found)
