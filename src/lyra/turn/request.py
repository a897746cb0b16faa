"""What a client asks of a turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lyra.errors import InvalidInput
from lyra.language.text.clean import clean
from lyra.llm.protocol import Message, Prompt
from lyra.memory.journal import MAX_MESSAGE_CHARS
from lyra.turn.thought import Path


@dataclass(frozen=True)
class Said:
    """A message as a client gave it. Only its role, words and name are ever stored."""

    role: str
    content: str
    name: str | None = None
    shown: str | None = None  # what the model gets, if the client wrapped the words in documents
    images: tuple[str, ...] = ()
    tool_rounds: tuple[Message, ...] = ()  # the client's own tool calls and results, after it


@dataclass(frozen=True)
class TurnRequest:
    message: Said
    session_id: str | None = None
    tz: str | None = None
    path: Path | None = None  # None: she chooses
    mode: str | None = None  # switches the session to it
    local_only: bool = False  # makes the session so
    off_the_record: bool = False  # likewise
    shows_receipts: bool = False  # otherwise the reply tells of them in a plain line
    follows_receipts: bool = False  # it also fetches those that come after the reply
    earlier: Sequence[Said] | None = None  # re-sent history; None from a client that keeps none
    sends_all: bool = False  # the client is known to re-send its history, so none means a start
    retry: bool = False  # the client says that it has sent this before
    replaces: str | None = None  # the id of a message to edit, or with its words, to answer anew
    unfinished: str = ""  # a reply to go on with
    instructions: str = ""  # the client's system prompt
    options: Prompt = field(default_factory=lambda: Prompt(()))  # sampling, tools and schema


def checked_message(text: str) -> str:
    text = clean(text)
    if not text.strip():
        raise InvalidInput("The message is empty.")
    if len(text) > MAX_MESSAGE_CHARS:
        raise InvalidInput(
            f"The message has {len(text):,} characters; the limit is {MAX_MESSAGE_CHARS:,}."
        )
    return text
