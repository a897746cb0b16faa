"""The scripted model, streaming in the format of Anthropic's Messages API."""

import json

from tests.support.model_server import ModelServer, Wire

_REASONS = {"stop": "end_turn", "length": "max_tokens", "tool_calls": "tool_use"}


class AnthropicServer(ModelServer):
    def __init__(self):
        super().__init__(wire=_Messages)


class _Messages(Wire):
    chat_routes = ("/v1/messages",)
    _index, _kind = -1, None

    def begin(self):
        if not self._begun:
            self._begun = True
            self._head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
            usage = {"input_tokens": 3, "cache_read_input_tokens": 7, "output_tokens": 1}
            message = {"id": "msg_1", "type": "message", "role": "assistant", "content": []}
            self._emit("message_start", message=message | {"model": "scripted", "usage": usage})
            self._emit("ping")

    def say(self, *chunks):
        for chunk in chunks:
            if self._kind != "text":
                self._open(type="text", text="")
            self._more(type="text_delta", text=chunk)

    def call(self, name, fragments):
        self._open(type="tool_use", id=f"toolu_{self._index + 1}", name=name, input={})
        for fragment in fragments:
            self._more(type="input_json_delta", partial_json=fragment)

    def end(self, reason="stop"):
        self._close()
        delta = {"stop_reason": _REASONS[reason], "stop_sequence": None}
        self._emit("message_delta", delta=delta, usage={"output_tokens": 5})
        self._emit("message_stop", then=b"0\r\n\r\n")

    def _open(self, **block):
        self._close()
        self._index, self._kind = self._index + 1, block["type"]
        self._emit("content_block_start", index=self._index, content_block=block)

    def _more(self, **delta):
        self._emit("content_block_delta", index=self._index, delta=delta)

    def _close(self):
        self.begin()
        if self._kind:
            self._emit("content_block_stop", index=self._index)

    def _emit(self, kind, then=b"", **fields):
        self._send(
            f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode(), then
        )
