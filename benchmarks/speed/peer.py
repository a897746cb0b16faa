"""One peer, run as a script in the peers' environment: `peer.py NAME FOLDER`.

FOLDER holds texts.json, vectors.npy and the models. The store is made there on the first run.
Queries come as JSON on standard input, and their times in seconds go to standard output.
"""

import atexit
import hashlib
import json
import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

BATCH = 5000
TOP = 10
Search = Callable[[str], list]


class LeanEncoder:
    """The file and the settings that Lyra embeds with: int8, and no padding."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, os.cpu_count() or 1)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        model = str(folder / "onnx" / "model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / "onnx" / "tokenizer.json"))
        self._tokenizer.no_padding()

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()


def to_add(folder: Path, name: str) -> Iterator[tuple[range, list[str], np.ndarray]]:
    """Batches of the corpus, or none if the peer has had them all."""
    done = folder / f"{name}.done"
    if done.exists():
        return
    texts, vectors = (
        json.loads((folder / "texts.json").read_bytes()),
        np.load(folder / "vectors.npy"),
    )
    for start in range(0, len(texts), BATCH):
        end = min(start + BATCH, len(texts))
        yield range(start, end), texts[start:end], vectors[start:end]
    done.touch()


def chroma(folder: Path) -> dict[str, Search]:
    import chromadb
    from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2

    # With its files in place, Chroma downloads nothing.
    ONNXMiniLM_L6_V2.DOWNLOAD_PATH = folder
    own = ONNXMiniLM_L6_V2(["CPUExecutionProvider"])
    lean = LeanEncoder(folder)
    settings = chromadb.Settings(anonymized_telemetry=False)
    client = chromadb.PersistentClient(folder / "chroma", settings)
    found = client.get_or_create_collection("messages", embedding_function=None)
    for numbers, texts, vectors in to_add(folder, "chroma"):
        found.add([*map(str, numbers)], vectors, documents=texts)

    # The encoder is kept, since Chroma's default wrapper would load it again for every query.
    return {
        "chroma": lambda text: found.query(own([text]), n_results=TOP)["documents"][0],
        "chroma_lean": lambda text: found.query([lean.embed(text)], n_results=TOP)["documents"][0],
    }


def mem0(folder: Path) -> dict[str, Search]:
    from mem0 import Memory

    # It insists on making these two clients. Neither is called.
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    local = {"path": str(folder / "mem0" / "qdrant"), "embedding_model_dims": 384}
    memory = Memory.from_config(
        {"llm": unused, "embedder": unused, "vector_store": {"provider": "qdrant", "config": local}}
    )
    memory.embedding_model = LeanEncoder(folder)
    client = memory.vector_store.client
    atexit.register(client.close)
    # Loading would otherwise wait for the disk after every row. Searches never read this file.
    rows = client._client.collections[memory.collection_name].storage.storage
    rows.executescript("PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY")
    for numbers, texts, vectors in to_add(folder, "mem0"):
        # The rows that add(infer=False) writes, in batches and without its history table.
        at = "2023-01-01T00:00:00+00:00"
        shared = {"user_id": "owner", "role": "user", "created_at": at, "updated_at": at}
        payloads = [
            shared | {"data": t, "text_lemmatized": t, "hash": hashlib.md5(t.encode()).hexdigest()}
            for t in texts
        ]
        ids = [str(uuid.UUID(int=number)) for number in numbers]
        memory.vector_store.insert(vectors.tolist(), payloads, ids)
    mine = {"user_id": "owner"}
    return {"mem0": lambda text: memory.search(text, top_k=TOP, filters=mine)["results"]}


def timed(search: Search, queries: list[str]) -> list[float]:
    seconds = []
    for query in [queries[-1], *queries]:
        started = time.perf_counter()
        results = search(query)
        seconds.append(time.perf_counter() - started)
        if len(results) != TOP:
            raise SystemExit(f"A search gave {len(results)} results, not {TOP}.")
    return seconds[1:]  # the first warms it up


if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    os.environ.update(
        MEM0_TELEMETRY="False",
        ANONYMIZED_TELEMETRY="False",
        ORT_DISABLE_TELEMETRY="1",
        MEM0_DIR=str(folder / "mem0"),
    )
    if not (folder / f"{name}.done").exists():
        shutil.rmtree(folder / name, ignore_errors=True)
    queries = json.load(sys.stdin)
    searches = {"chroma": chroma, "mem0": mem0}[name](folder)
    print(json.dumps({label: timed(search, queries) for label, search in searches.items()}))
