"""Who hears a live message, and in what order."""

from sqlalchemy import Connection

from lyra.agenda.cash.listener import CashListener
from lyra.agenda.notebook import Notebook
from lyra.agenda.parts import Agenda
from lyra.custody import Forgetting
from lyra.custody.listener import ForgetListener
from lyra.dream.dreamer import Dreamer
from lyra.hearing import Heard, Listener
from lyra.identity.modes import CASH, choices
from lyra.identity.modes import listener as switching
from lyra.memory.facts.reader import Reader
from lyra.store import Store
from lyra.turn.listening import Listening
from lyra.turn.tools import Books
from lyra.turn.tools.confirming import Confirming


def in_order(
    store: Store,
    agenda: Agenda,
    notebook: Notebook,
    books: Books,
    forgetting: Forgetting,
    reader: Reader,
    dreamer: Dreamer,
) -> Listening:
    reminders = agenda.listener
    forget = ForgetListener(store, forgetting)
    modes = switching.ModeListener(store)
    cash = CashListener(store, notebook.ledgers, _at_table)
    listeners: dict[str, Listener] = {
        "dream": dreamer.listen,  # it only notes the time, also when code replies
        "forget": forget,  # no other may act on a request
        "modes": modes.obey,
        "confirmations": Confirming(store, books),
        **notebook.commands,
        "cash": cash.listen,
        **notebook.listeners,
        "reminders": reminders.listen,
        "nudges": reminders.bring_up,
        "facts": reader.listen,
    }
    unrecorded: dict[str, Listener] = {
        "forget": forget.off_the_record,
        "modes": modes.off_the_record,
        **notebook.off_the_record,
        "cash": cash.off_the_record,
        "reminders": reminders.off_the_record,
    }
    return Listening(store, listeners, unrecorded, reader.after_command)


def _at_table(db: Connection, heard: Heard) -> bool:
    return choices.current(db, heard.account, heard.session_id, heard.mode).id == CASH
