"""How the nightly backups are doing."""

from collections.abc import Iterator

from lyra.clock import system_clock
from lyra.custody.nightly import Nightly
from lyra.doctor.finding import Finding
from lyra.settings import Settings
from lyra.store import Store, accounts
from lyra.store.work.jobs import Jobs


def nightly(store: Store, settings: Settings) -> Iterator[Finding]:
    jobs = Jobs(store, system_clock)
    for owner in (account for account in accounts.everyone(store) if account.owner):
        standing = Nightly(store, jobs, owner, settings, system_clock).standing()
        if standing is None:
            yield Finding("ok", "backups", "switched off by LYRA_BACKUP_DIR")
        elif standing.error:
            mend = "Mend that, or choose another folder with LYRA_BACKUP_DIR."
            yield Finding("failed", "backups", f"{standing.error} {standing.in_words()}", mend)
        elif standing.state == "overdue":
            mend = "They are made only while Lyra runs. Start her, or run: lyra backup PATH"
            yield Finding("note", "backups", standing.in_words(), mend)
        else:
            yield Finding("ok", "backups", standing.in_words())
