"""The request of OpenAI's Chat Completions. Unknown fields are ignored."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from lyra.llm.protocol import Prompt, Sampling, Tool
from lyra.server.conversation import ClientMessage
from lyra.server.shapes import MAX_MESSAGES, Content, Name, SessionId, Zone

Tokens = Annotated[int, Field(ge=-1, le=10_000_000, description="0 and -1 mean no limit")]
Penalty = Annotated[float, Field(ge=-2, le=2)]


class StreamOptions(BaseModel):
    include_usage: bool | None = False


class FunctionSpec(BaseModel):
    name: Name
    description: Content | None = None
    parameters: dict[str, Any] | None = None


class ClientTool(BaseModel):
    type: Literal["function"] = "function"
    function: FunctionSpec


class JsonSchema(BaseModel):
    shape: dict[str, Any] | None = Field(None, alias="schema")


class ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: JsonSchema | None = None


class Completion(BaseModel):
    messages: list[ClientMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    model: str | None = None
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    max_tokens: Tokens | None = None
    max_completion_tokens: Tokens | None = None
    temperature: float | None = Field(None, ge=0, le=5)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=-1, le=1_000_000)
    min_p: float | None = Field(None, ge=0, le=1)
    seed: int | None = Field(None, ge=-(2**63), lt=2**63)
    presence_penalty: Penalty | None = None
    frequency_penalty: Penalty | None = None
    stop: Name | Annotated[list[Name], Field(max_length=100)] | None = None
    tools: list[ClientTool] | None = Field(None, max_length=1000)
    tool_choice: Literal["auto", "none", "required"] | ClientTool | None = None
    response_format: ResponseFormat | None = None
    session_id: SessionId | None = None
    tz: Zone | None = None
    mode: Name | None = None
    local_only: bool = False
    off_the_record: bool = False

    def options(self) -> Prompt:
        """All but the messages."""
        stop = [self.stop] if isinstance(self.stop, str) else self.stop or []
        sampling = Sampling(
            max_tokens=max(self.max_completion_tokens or self.max_tokens or 0, 0) or None,
            temperature=self.temperature,
            top_p=self.top_p,
            stop=tuple(filter(None, stop)),
            top_k=max(self.top_k or 0, 0) or None,
            min_p=self.min_p,
            seed=self.seed,
            presence_penalty=self.presence_penalty,
            frequency_penalty=self.frequency_penalty,
        )
        nothing = {"type": "object", "properties": {}}
        specs = [tool.function for tool in self.tools or ()]
        tools = tuple(Tool(s.name, s.description or "", s.parameters or nothing) for s in specs)
        choice = self.tool_choice
        named = choice.function.name if isinstance(choice, ClientTool) else choice
        return Prompt((), sampling, tools, named if tools else None, self._schema())

    def _schema(self) -> dict[str, Any] | None:
        wanted = self.response_format
        if wanted is None or wanted.type == "text":
            return None
        return (wanted.json_schema and wanted.json_schema.shape) or {"type": "object"}
