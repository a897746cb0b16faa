"""Chroma's bulk load, run in the peers' environment. Texts come as JSON on standard input."""

import json
import sys
import tempfile
import time

import chromadb
import numpy as np

BATCH = 5000

texts = json.load(sys.stdin)
vectors = np.random.default_rng(0).standard_normal((len(texts), 384), np.float32)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
with tempfile.TemporaryDirectory(dir=sys.argv[1]) as folder:
    client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("messages", embedding_function=None)
    started, cpu = time.perf_counter(), time.process_time()
    for start in range(0, len(texts), BATCH):
        some = slice(start, start + BATCH)
        collection.add([*map(str, range(len(texts))[some])], vectors[some], documents=texts[some])
    print(json.dumps([time.perf_counter() - started, time.process_time() - cpu]))
