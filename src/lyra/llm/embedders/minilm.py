"""The built-in embedder: all-MiniLM-L6-v2, as an int8 ONNX file on the CPU."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lyra.llm import hub
from lyra.llm.embedders.protocol import EmbedderUnavailable, Embedding, Passage, Vectors, unit
from lyra.llm.protocol import Status

if TYPE_CHECKING:
    from tokenizers import Encoding

log = logging.getLogger(__name__)
REPO = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 320
WHOLE_CHARS = 700  # so much of a text is always read, however many tokens it has
CONTEXT_TOKENS = 64
PASSES_KEPT = 32  # several parts of a turn read the same message; at most 19 MB
WAIT_SECONDS = 5.0  # for a model that is loading; loading from disk takes well under one
RETRY_SECONDS = 60.0


class _Encoder:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, os.cpu_count() or 1)
        # Idle threads that spin would starve a language model on the same cores.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._states = lru_cache(PASSES_KEPT)(self._run)

    # One text at a time: int8 scales are chosen for a whole batch, so its texts would mix.
    def encode(self, passage: Passage) -> Embedding:
        """Dense text, such as Chinese, code or figures, is read in several passes."""
        parts, starts, done = list[Embedding](), list[int](), 0
        while True:
            own = self._tokenizer.encode(passage.text[done:])
            parts.append(self._one_pass(own, "" if parts else passage.before))
            starts += [done + start for start in parts[-1].starts]
            if len(own.ids) < MAX_TOKENS:
                break
            done += own.offsets[-2][1]
            if done >= min(WHOLE_CHARS, len(passage.text)):
                break
        if len(parts) == 1:
            return parts[0]
        shares = [len(part.starts) for part in parts]
        return Embedding(
            unit(np.average([part.plain for part in parts], 0, shares)),
            unit(np.average(np.array([part.in_context for part in parts]), 0, shares)),
            np.concatenate([part.tokens for part in parts]),
            starts,
        )

    def _one_pass(self, own: "Encoding", follows: str) -> Embedding:
        states = self._states(tuple(own.ids))
        plain = unit(states.mean(axis=0))
        if follows:
            before = self._tokenizer.encode(follows).ids[1:][-CONTEXT_TOKENS:]
            states = self._states((own.ids[0], *before, *own.ids[1:]))[len(before) :]
        starts = [start for start, _ in own.offsets[1:-1]]
        return Embedding(plain, unit(states[1:].mean(axis=0)), states[1:-1], starts)

    def _run(self, tokens: tuple[int, ...]) -> Vectors:
        ids = np.array([tokens], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states: Vectors = self._session.run(None, feed)[0][0]
        states.flags.writeable = False  # it is shared
        return states


_shared_encoder = cache(_Encoder)  # one copy, however many Lyras a process opens


class MiniLM:
    model = "all-MiniLM-L6-v2"
    local = True

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._encoder: _Encoder | None = None
        self._status = Status("loading", self.model, "Starting the embedder.")
        self._loaded = threading.Event()
        self._closed = threading.Event()
        self._wait_until = 0.0
        self._loader = threading.Thread(target=self._load, name="embedder", daemon=True)

    def start(self) -> None:
        if self._loader.ident is None:
            self._wait_until = time.monotonic() + WAIT_SECONDS
            self._loader.start()

    def status(self) -> Status:
        return self._status

    async def ready(self) -> None:
        self.start()
        if self._encoder is None:
            await asyncio.to_thread(self._ready)

    async def embed(self, passages: Sequence[Passage], *, live: bool) -> list[Embedding]:
        self.start()
        return await asyncio.to_thread(lambda: [*map(self._ready().encode, passages)])

    def at_hand(self) -> Callable[[Sequence[str]], Vectors] | None:
        """A blocking way to plain vectors, for code that can also do without."""
        self.start()
        try:
            encoder = self._ready()
        except EmbedderUnavailable:
            return None
        return lambda texts: np.array([encoder.encode(Passage(text)).plain for text in texts])

    def close(self) -> None:
        self._closed.set()
        if self._loader.is_alive():
            # Python can abort if it exits while a thread is inside the library.
            self._loader.join(2.0)

    def _ready(self) -> _Encoder:
        self._loaded.wait(max(0.0, self._wait_until - time.monotonic()))
        if self._encoder is None:
            raise EmbedderUnavailable(self._status.detail)
        return self._encoder

    def _load(self) -> None:
        while not self._closed.is_set():
            try:
                files = [self._fetch(f) for f in ("onnx/model_quantized.onnx", "tokenizer.json")]
                self._encoder = _shared_encoder(*files)
                self._status = Status("ok", self.model)
                return
            except Exception as error:  # the libraries raise types of their own
                if self._status.state != "unavailable" and not self._closed.is_set():
                    log.warning("No embedder, so recall runs on keywords alone: %s", error)
                detail = f"Recall runs on keywords alone until the embedder can be had: {error}"
                self._status = Status("unavailable", self.model, detail)
            finally:
                self._loaded.set()
            self._closed.wait(RETRY_SECONDS)

    def _fetch(self, name: str) -> Path:
        def progress(done: int, total: int) -> None:
            detail = "Downloading the embedder. Until then, recall runs on keywords alone."
            self._status = Status("loading", self.model, detail, done_bytes=done, total_bytes=total)

        return hub.fetch(REPO, name, self._cache, on_progress=progress, stop=self._closed)
