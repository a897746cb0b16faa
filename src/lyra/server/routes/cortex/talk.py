"""Lyra's own way to talk."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from lyra.errors import InvalidInput
from lyra.server.access import Lyra, Who
from lyra.server.conversation import ClientMessage, turn_request
from lyra.server.live import Live
from lyra.server.routes.api.turns import Step
from lyra.server.shapes import (
    MAX_MESSAGES,
    ChatReply,
    Content,
    Name,
    Receipt,
    SessionId,
    Zone,
)
from lyra.turn.request import Said, TurnRequest
from lyra.turn.thought import Path

router = APIRouter(tags=["chat"])
LocalOnly = Annotated[bool, Field(description="Keep this session from every cloud")]


class Chat(BaseModel):
    message: Content | None = None
    messages: list[ClientMessage] | None = Field(None, max_length=MAX_MESSAGES)
    session_id: SessionId | None = None
    tz: Zone | None = None
    path: Path | None = Field(None, description="Without it, she chooses")
    mode: Name | None = Field(None, description="Switch the session to this mode")
    local_only: LocalOnly = False
    off_the_record: bool = Field(False, description="From now on this session stores nothing")

    def request(self) -> TurnRequest:
        if (self.message is None) == (self.messages is None):
            raise InvalidInput("Give either `message` or `messages`.")
        if self.message is not None:
            request = TurnRequest(Said("user", self.message), self.session_id)
        else:
            request = turn_request(self.messages or [], self.session_id)
        return replace(
            request,
            tz=self.tz,
            path=self.path,
            mode=self.mode,
            local_only=self.local_only,
            off_the_record=self.off_the_record,
            shows_receipts=True,
        )


class Exchange(BaseModel):
    session_id: SessionId
    user_msg: Content
    assistant_msg: Content
    at: datetime | None = None
    tz: Zone | None = None
    local_only: LocalOnly = False


class Ingested(BaseModel):
    status: Literal["ok"] = "ok"
    receipts: list[Receipt]


class Question(BaseModel):
    session_id: SessionId | None = None
    user_prompt: Content
    tz: Zone | None = None
    local_only: bool = Field(False, description="Keep this question from every cloud")


class Reasoning(BaseModel):
    """A part that did not run, or failed, leaves its text empty."""

    reflection: str
    plan: str
    draft: str
    refined: str = Field(description="The draft itself, if it could not be checked")
    reply: str
    steps: list[Step]


@router.post("/chat")
async def chat(body: Chat, http: Request, lyra: Lyra, account: Who) -> ChatReply:
    """One turn. Without `session_id` it starts a session."""
    return ChatReply.of(await Live(http, partial(lyra.turns.run, account, body.request())).result())


@router.post("/reason")
async def reason(body: Question, http: Request, lyra: Lyra, account: Who) -> Reasoning:
    """The deep path, with what each part wrote. It stores nothing."""
    said = Said("user", body.user_prompt)
    request = TurnRequest(
        said, body.session_id, body.tz, local_only=body.local_only, shows_receipts=True
    )
    turn = await Live(http, partial(lyra.turns.reason, account, request)).result()
    thoughts = (turn.reflection, turn.plan, turn.first_draft, turn.draft)
    reflection, plan, draft, refined = (thought.text if thought else "" for thought in thoughts)
    return Reasoning(
        reflection=reflection,
        plan=plan,
        draft=draft,
        refined=refined,
        reply=turn.answer.shown,
        steps=[*map(Step.model_validate, turn.trace.as_json())],
    )


@router.post("/ingest")
def ingest(body: Exchange, lyra: Lyra, account: Who) -> Ingested:
    """Remember an exchange that took place elsewhere."""
    given = lyra.recorder.exchange(
        account,
        body.session_id,
        body.user_msg,
        body.assistant_msg,
        at=body.at,
        tz=body.tz,
        local_only=body.local_only,
    )
    return Ingested(receipts=[*map(Receipt.of, given)])
