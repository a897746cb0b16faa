"""Text and questions for the terminal, and the short ids that it shows."""

import re
import sys

# Stored and generated text must not be able to steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str) -> None:
    print(_CONTROLS.sub("", text), end="", flush=True)


def say(text: str) -> None:
    show(f"{text}\n")


def agreed(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, OSError):  # nobody is there to ask
        print()
        return False


def agreed_or_exit(question: str, otherwise: str = "Nothing was deleted.") -> None:
    if not agreed(question):
        sys.exit(f"{otherwise} Answer yes, or add --yes.")


def short(id_: str) -> str:
    """Its end, since ids made at about the same time start alike."""
    return id_[-6:]


def has_id(id_: str, given: str) -> bool:
    return len(given) >= 4 and (id_.startswith(given.lower()) or id_.endswith(given.lower()))
