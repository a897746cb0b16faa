"""A client's list of messages, in OpenAI's format, as a turn."""

from collections.abc import Sequence

from pydantic import BaseModel

from lyra.errors import InvalidInput
from lyra.server.shapes import Content, Name, Speaker
from lyra.turn.context import Said, TurnRequest


class Part(BaseModel):
    type: str
    text: Content = ""


class ClientMessage(BaseModel):
    role: Speaker
    content: Content | list[Part] | None = None
    name: Name | None = None

    def text(self) -> str:
        if not isinstance(self.content, list):
            return self.content or ""
        if any(part.type != "text" for part in self.content):
            raise InvalidInput("Lyra reads only text parts.")
        return "\n".join(part.text for part in self.content)


def turn_request(messages: Sequence[ClientMessage], session_id: str | None) -> TurnRequest:
    instructions = [m.text() for m in messages if m.role in ("system", "developer")]
    talk = [Said(m.role, m.text(), m.name) for m in messages if m.role in ("user", "assistant")]
    if not talk or talk[-1].role != "user":
        raise InvalidInput("The last message must be the user's.")
    return TurnRequest(
        talk[-1].content, session_id, earlier=talk[:-1], instructions="\n\n".join(instructions)
    )
