"""A client's list of messages, in OpenAI's format, as a turn or as a plain prompt."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from pydantic import BaseModel

from lyra.errors import InvalidInput
from lyra.llm.protocol import Message, ToolCall
from lyra.server.shapes import Content, Name, Speaker
from lyra.turn.prompts import render
from lyra.turn.request import Said, TurnRequest

# Open WebUI's own prompts: background jobs, and the wrapper that it puts documents in.
_TASK = "### Task:"
_INSTRUCTING = ("system", "developer")


class ImageUrl(BaseModel):
    url: str


class Part(BaseModel):
    type: str
    text: Content = ""
    image_url: ImageUrl | str | None = None

    def image(self) -> str:
        url = self.image_url.url if isinstance(self.image_url, ImageUrl) else self.image_url or ""
        if not url.startswith(("data:image/", "https://", "http://")):
            raise InvalidInput("An image needs a data:image/… or http(s) address.")
        return url


class Function(BaseModel):
    name: Name
    arguments: Content = "{}"


class ClientToolCall(BaseModel):
    id: Name = ""
    function: Function


class ClientMessage(BaseModel):
    role: Speaker
    content: Content | list[Part] | None = None
    name: Name | None = None
    tool_calls: list[ClientToolCall] | None = None
    tool_call_id: Name | None = None

    def message(self) -> Message:
        parts = self.content
        if not isinstance(parts, list):
            parts = [Part(type="text", text=parts or "")]
        for part in parts:
            if part.type not in ("text", "image_url", "refusal"):
                raise InvalidInput(f"Lyra reads text and images, not {part.type[:40]!r} parts.")
        calls = self.tool_calls or ()
        return Message(
            "system" if self.role == "developer" else self.role,
            "\n".join(part.text for part in parts if part.type == "text"),
            tuple(part.image() for part in parts if part.type == "image_url"),
            tuple(ToolCall(c.id, c.function.name, c.function.arguments) for c in calls),
            self.tool_call_id,
        )


def is_background_job(messages: Sequence[ClientMessage]) -> bool:
    """A client asking for a title, tags or follow-ups, rather than a person talking."""
    asked = [m.message().content.lstrip() for m in messages if m.role not in _INSTRUCTING]
    if len(asked) != 1 or not asked[0].startswith(_TASK):
        return False
    before, found, _ = asked[0].partition("<chat_history>")
    return bool(found) and "</context>" not in before


def is_aside(messages: Sequence[ClientMessage]) -> bool:
    """An order given after her reply, as SillyTavern asks for a summary or for the user's lines."""
    orders = list(takewhile(lambda m: m.role in _INSTRUCTING, reversed(messages)))
    before = messages[: len(messages) - len(orders)]
    if not orders or not before or before[-1].role != "assistant":
        return False
    go_on = any(re.match(r"\W*continue\b", m.message().content, re.IGNORECASE) for m in orders)
    return not (go_on and any(m.role == "user" for m in before))


def turn_request(messages: Sequence[ClientMessage], session_id: str | None) -> TurnRequest:
    instructions: list[str] = []
    talk: list[Said] = []
    # A client sends notices back as if she had said them. Receipts may stand before one.
    notice = "\n\n" + render("no_reply", cause="\0").partition("\0")[0]
    for given in messages:
        message = given.message()
        if message.role == "system":
            instructions.append(message.content)
        elif message.role == "tool" or message.tool_calls:
            if talk and talk[-1].role == "user":
                talk[-1] = replace(talk[-1], tool_rounds=(*talk[-1].tool_rounds, message))
        elif message.role == "user":
            talk.append(_from_user(message, given.name))
        elif message.content.strip() and notice not in f"\n\n{message.content}":
            talk.append(Said("assistant", message.content, given.name))

    unfinished = talk.pop().content if talk and talk[-1].role == "assistant" else ""
    if not talk or talk[-1].role != "user":
        raise InvalidInput("The messages must end with one of the user's, or the reply to it.")
    return TurnRequest(
        talk[-1],
        session_id,
        earlier=[said for said in talk[:-1] if said.content.strip()],
        unfinished=unfinished,
        instructions="\n\n".join(instructions),
    )


def _from_user(message: Message, name: str | None) -> Said:
    text = message.content
    if text.lstrip().startswith(_TASK) and "</context>" in text:
        # The documents are the client's; only the question after them is the user's.
        question = re.sub(r"</?user_query>", "", text.rpartition("</context>")[2]).strip()
        if question:
            return Said("user", question, name, shown=text, images=message.images)
    if message.images and not text.strip():
        text = "[image]"
    return Said("user", text, name, images=message.images)
