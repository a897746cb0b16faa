"""Request and response shapes that several families of routes share."""

import base64
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, Field, PlainSerializer, model_validator

from lyra.actions import Result
from lyra.errors import InvalidInput
from lyra.memory.journal import MAX_MESSAGE_CHARS
from lyra.memory.sessions import MAX_ID_CHARS
from lyra.store import receipts
from lyra.turn.context import TurnContext

MAX_MESSAGES = 100_000
Content = Annotated[str, Field(max_length=MAX_MESSAGE_CHARS)]
SessionId = Annotated[str, Field(max_length=MAX_ID_CHARS)]
Name = Annotated[str, Field(max_length=200)]
Zone = Annotated[str, Field(max_length=100, description="An IANA name, such as Europe/Lisbon")]
Speaker = Literal["system", "developer", "user", "assistant", "tool"]
Time = Annotated[datetime, PlainSerializer(datetime.isoformat, str, when_used="json")]
Limit = Annotated[int, Query(ge=1, le=1000)]


class NoLocalOnly(BaseModel):
    # Answers show the field, so callers try it, and ignoring it would expose their text.
    @model_validator(mode="before")
    @classmethod
    def _refuse(cls, body: object) -> object:
        if isinstance(body, dict) and body.get("local_only"):
            raise ValueError("this request cannot set local_only, so nothing was changed")
        return body


class Ref(BaseModel):
    id: str


class Deleted(Ref):
    note: str = Field(description="Empty unless a trained voice has seen some of it")


class Receipt(BaseModel):
    id: str
    kind: str
    text: str

    @classmethod
    def of(cls, receipt: receipts.Receipt) -> "Receipt":
        return cls(id=receipt.id, kind=receipt.kind, text=receipt.text)

    @classmethod
    def of_result(cls, result: Result[Any]) -> "Receipt":
        assert result.receipt
        return cls.of(result.receipt)


class Changed(BaseModel):
    receipt: Receipt | None = Field(None, description="Of the change just made")


class Hit(BaseModel):
    id: str
    kind: str
    text: str
    score: float
    at: Time
    session_id: str | None
    position: int | None
    role: str | None
    name: str | None
    title: str | None = Field(description="Of an imported chat or document")
    place: str | None = Field(description="A document's page, chapter or heading")
    outdated: bool
    muted: bool
    why: dict[str, float] = Field(description="Each signal's share of the score")


class ChatReply(BaseModel):
    reply: str
    session_id: str
    turn_id: str
    receipts: list[Receipt]
    degraded: str | None = Field(description="Why the reply is a notice, or broke off")
    cut: bool

    @classmethod
    def of(cls, turn: TurnContext) -> "ChatReply":
        return cls(
            reply=turn.answer.shown,
            session_id=turn.message.session_id,
            turn_id=turn.id,
            receipts=[*map(Receipt.of, turn.noticed.receipts)],
            degraded=turn.answer.failure,
            cut=turn.answer.cut,
        )


def from_base64(text: str, field: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise InvalidInput(f"The field {field} is not Base64.") from None
