"""A model's reply, gathered as it streams."""

from dataclasses import dataclass, field, replace

from lyra.language.text.clean import clean
from lyra.llm.protocol import Finish, Retract, Text, ToolCall


@dataclass
class Answer:
    text: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)
    finish: Finish | None = None  # None: the model did not reach the end
    notice: str | None = None  # said in place of a reply, and not stored as her words
    failure: str | None = None  # why there is a notice, or the reply broke off
    added: int = 0  # how many characters at the end of `text` are code's asides

    @property
    def shown(self) -> str:
        return self.notice or self.text

    @property
    def cut(self) -> bool:
        return bool(self.text) and self.finish is None

    @property
    def own(self) -> str:
        """Without what code added."""
        return self.text[: len(self.text) - self.added]

    def take(self, event: Text | Retract | ToolCall | Finish) -> Text | Retract | None:
        """Returns what a listening client should be told at once."""
        match event:
            case Text(text):
                self.text += clean(text)
                return Text(clean(text))
            case Retract():
                self.text = ""
                return event
            case ToolCall():
                self.tool_calls.append(ToolCall(*map(clean, vars(event).values())))
            case Finish():
                # Some servers say "stop" after tool calls, and clients then never run them.
                self.finish = replace(event, reason="tool_calls") if self.tool_calls else event
        return None
