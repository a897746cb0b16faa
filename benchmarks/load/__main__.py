"""Puts a real `lyra serve` under load, on loopback. The status is 1 if a claim fails."""

import argparse
import signal
import sys
from pathlib import Path

from benchmarks.load import crowd, endurance, first_token, order, talk
from benchmarks.load.rig import DATABASES


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    commands = whole.add_subparsers(required=True)

    def command(name, module, databases, **sizes):
        one = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        one.add_argument("--databases", nargs="+", choices=DATABASES, default=databases)
        for flag, (default, what) in sizes.items():
            one.add_argument(f"--{flag}", type=int, default=default, help=f"{what} ({default:,})")
        one.set_defaults(run=module.run)
        return one

    command(
        "crowd",
        crowd,
        DATABASES,
        chats=(50, "chats at once"),
        turns=(4, "turns of each"),
        messages=(50_000, "messages to import"),
    )
    command("order", order, DATABASES, rounds=(25, "sessions"), together=(4, "turns at once"))
    command("endurance", endurance, ["sqlite"], turns=(10_000, "turns in all"))
    timed = command(
        "first-token",
        first_token,
        ["sqlite"],
        turns=(100, "turns to time"),
        memory=(20_000, "messages in the large memory"),
    )
    timed.add_argument(
        "--backends", nargs="+", choices=first_token.BACKENDS, default=first_token.BACKENDS
    )
    timed.add_argument(
        "--store", type=Path, help="a home from benchmarks.speed, to copy as the large memory"
    )
    return whole


def main(arguments: list[str] | None = None) -> int:
    options = vars(parser().parse_args(arguments))
    run, failed = options.pop("run"), False
    talk.stock()  # made once, and not by fifty threads
    for database in options.pop("databases"):
        print(f"\n{database}", flush=True)
        faults = run(database, **options)
        for fault in faults[:20]:
            print(f"FAILED: {fault}"[:400])
        print(f"Faults: {len(faults)}" if faults else "The claim holds.", flush=True)
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or PostgreSQL would stay running
    sys.exit(main())
