"""How long after its due time a reminder reaches a webhook: `python -m benchmarks.delivery`."""

import os
import statistics
import tempfile
import time
from datetime import datetime
from pathlib import Path

from tests.support.environment import scrubbed
from tests.support.programs import wait_until
from tests.support.servers import LyraProcess
from tests.support.webhook import Webhook

REMINDERS = 20


def delay(server: LyraProcess, hook: Webhook) -> float:
    before = len(hook.arrivals)
    said = {"message": "remind me in 3 seconds to stretch"}
    server.client.post("/chat", json=said).raise_for_status()
    (reminder,) = server.client.get("/api/reminders?status=open").json()["reminders"]
    wait_until(lambda: len(hook.arrivals) > before, "the notification")
    server.client.post(hook.link("Done")).raise_for_status()
    return hook.arrivals[before] - datetime.fromisoformat(reminder["due"]).timestamp()


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Webhook() as hook:
        # Nothing inherited may point the server at a model or another database.
        env = dict.fromkeys(os.environ) | scrubbed(home, home) | {"LYRA_NOTIFY": hook.url}
        server = LyraProcess(env, [], Path(home) / "serve.log")
        try:
            server.wait_until_up()
            server.settle()
            delays = []
            for number in range(REMINDERS):
                time.sleep(number / REMINDERS)  # out of step with the workers' polling
                delays.append(delay(server, hook))
        finally:
            server.stop()
    print(f"{len(hook.arrivals)} notifications for {REMINDERS} reminders")
    print(f"median {statistics.median(delays):.2f} s, longest {max(delays):.2f} s")


if __name__ == "__main__":
    main()
