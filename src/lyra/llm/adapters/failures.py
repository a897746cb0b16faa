"""Turns a server's error into ours. Its text is read but never repeated: it may echo a secret."""

import json
import math
import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from lyra.llm.adapters.values import count, dig
from lyra.llm.protocol import BackendError, ContextOverflow, Refused, Unsupported

DEFAULT_RETRY_SECONDS = 1.0
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "overloaded_error": 529,
}
_OVERFLOW = (
    r"exceed_context_size|context_length_exceeded|maximum context length|prompt is too long"
    r"|exceeds? (the )?(available |model's )?context|context (length|window) of only"
    r"|input token count.{0,40}exceeds"
)
_CONTEXT = r"context length (?:is|of)(?: only)? (\d{3,8})|> (\d{3,8}) maximum"
_PROMPT = r"(?:resulted in|requested|too long:|request has) (\d{1,9}) (?:input )?tokens"
_NO_CREDIT = r"insufficient_quota|credit balance is too low"
_LACKS = {
    "tools": r"not support (tool|function)|tools param requires|tool.choice.{0,3} requires"
    r"|support tool use|tools?\b.{0,20}\b(not |un)supported",
    "images": r"(image|vision|multimodal).{0,40}(not |un|only )supported|unknown variant .image"
    r"|not (support|a) (image|vision|multimodal)|support image input",
    "embeddings": r"not support embeddings",
}
_MEND = {
    "tools": "cannot call tools. Choose a model that can (llama.cpp also needs --jinja).",
    "images": "cannot see images. Send text only, or choose a vision model.",
    "embeddings": "offers no embeddings. Set EMBED_LLM and EMBED_MODEL to an embedding model "
    "(llama.cpp needs --embeddings).",
}
Feature = Literal["tools", "images", "embeddings"]


def unsupported(name: str, feature: Feature) -> Unsupported:
    return Unsupported(f"{name} {_MEND[feature]}", feature)


class Rejection(Exception):
    """An error as the server put it. It never leaves the adapters."""

    def __init__(self, status: int | None, body: Any, headers: Mapping[str, str] | None = None):
        """`status` is None for an error inside a stream."""
        super().__init__()
        body = body[0] if isinstance(body, list) and body else body
        self.error = dig(body, "error") or body
        self.headers = headers or {}
        self._text = json.dumps(self.error).lower()
        kind, code = str(dig(self.error, "type")), dig(self.error, "code")
        stated = code if 400 <= count(code) < 600 else _STATUS_OF_TYPE.get(str(code))
        self.status: int = status or stated or _STATUS_OF_TYPE.get(kind, 500)
        self.in_stream = status is None
        self.advice = ""  # for a 404, from an adapter that knows better

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self._text) is not None

    def explain(self, name: str) -> BackendError:
        status, variable = self.status, f"LLM_{name}"
        how = "an error in its stream" if self.in_stream else f"HTTP {status}"
        if status in (401, 403):
            return BackendError(f"{name} refused access ({how}): check {variable}_API_KEY.")
        if status == 402 or self.says(_NO_CREDIT):
            return BackendError(f"{name} has no credit left: check the account's billing.")
        if status in (429, 503, 529):
            state = "is rate-limiting requests" if status == 429 else "is busy or still loading"
            return BackendError(f"{name} {state} ({how}).", retry_after=self._retry_after())
        if status == 413 or self.says(_OVERFLOW):
            return ContextOverflow(
                f"The prompt is too long for {name}.",
                context=count(dig(self.error, "n_ctx")) or self._figure(_CONTEXT),
                prompt_tokens=count(dig(self.error, "n_prompt_tokens")) or self._figure(_PROMPT),
            )
        for feature in ("tools", "images", "embeddings"):
            if self.says(_LACKS[feature]):
                return unsupported(name, feature)
        if 300 <= status < 400:
            return BackendError(
                f"{name} redirects elsewhere ({how}): set {variable}_URL to the final address."
            )
        if status in (404, 405) or self.says(r"model_not_found|invalid.model|model is required"):
            advice = self.advice or f"check {variable}_MODEL and {variable}_URL"
            return BackendError(f"{name} has no such model or route ({how}): {advice}.")
        if self.says(r"api.key.(not.valid|invalid)|incorrect api key"):
            return BackendError(f"{name} refused access ({how}): check {variable}_API_KEY.")
        # Ollama gives a 500 for these, but the server is well and must not be made to rest.
        if self.says(r"invalid json schema|schema conversion failed"):
            return Refused(f"{name} cannot use this JSON schema.")
        if self.says(r"image: unknown format|failed to (load|decode) image"):
            return Refused(f"{name} cannot read this image.")
        if status in (400, 422):
            return Refused(f"{name} would not take this request ({how}). Its log may say why.")
        if self.says(r"more system memory|out of memory"):
            return BackendError(
                f"{name} ran out of memory: lower {variable}_CONTEXT or choose a smaller model."
            )
        return BackendError(f"{name} failed with {how}. Its log may say why.")

    def _figure(self, pattern: str) -> int | None:
        found = re.search(pattern, self._text)
        return int(next(filter(None, found.groups()))) if found else None

    def _retry_after(self) -> float:
        for header, unit in (("retry-after-ms", 1000), ("retry-after", 1)):
            try:
                seconds = float(self.headers.get(header, "")) / unit
            except ValueError:
                continue
            if math.isfinite(seconds):
                return max(seconds, 0.0)
        try:
            # Both dates are the server's, so our clock plays no part.
            then, now = (parsedate_to_datetime(self.headers[h]) for h in ("retry-after", "date"))
            return max((then - now).total_seconds(), 0.0)
        except (KeyError, ValueError, TypeError, OverflowError):
            return DEFAULT_RETRY_SECONDS
