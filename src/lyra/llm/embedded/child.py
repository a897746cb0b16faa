"""The child process: llama.cpp's server, alive for as long as its standard input is open.

Run as a script, so that it loads nothing of Lyra. Its orders are one line of JSON on standard
input, where no process list shows the key.
"""

import json
import os
import sys
import threading
from typing import Any

READY = "lyra-child-ready "
CONTEXT = 8192  # the server lowers it to what the model was trained on
# Prompts of different kinds take turns on the one slot, and the others wait here. At SmolLM3's
# 73 kB a token this holds a full context and 6,000 tokens more.
PROMPT_CACHE_MIB = 1024
# llama.cpp's penalties count the prompt too, so any of them corrupts a value copied from it.
SAMPLING = {
    "temp": 0.5,
    "penalty_repeat": 1.0,
    "penalty_freq": 0.0,
    "penalty_present": 0.0,
    "dry_multiplier": 0.0,
}


def main() -> None:
    orders = json.loads(sys.stdin.buffer.readline())
    watch = threading.Thread(target=_end_with_parent)
    try:
        import xllamacpp

        watch.start()  # not sooner: on Windows a pending read can block the loading of a library
        server = xllamacpp.Server(_configured(xllamacpp.CommonParams(), orders))
    except Exception as error:
        print(f"{type(error).__name__}: {error}", flush=True)
        os._exit(1)
    # From here on llama.cpp's messages could quote a prompt, so they go nowhere.
    report, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    os.write(report, f"\n{READY}{server.listening_address}\n".encode())
    watch.join()


def _end_with_parent() -> None:
    """The system closes the pipe however the parent ends."""
    try:
        while os.read(0, 1024):
            pass
    finally:
        os._exit(0)


def _configured(params: Any, orders: dict[str, Any]) -> Any:
    params.model.path = orders["path"]
    params.model_alias = {"embedded"}
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [orders["key"]]  # any web page may call a loopback port
    params.ui = False
    params.endpoint_slots = False
    params.endpoint_metrics = True  # tells whether a reply is under way
    params.verbosity = 1  # errors only
    params.n_ctx = CONTEXT
    params.n_parallel = 1
    params.cache_ram_mib = PROMPT_CACHE_MIB
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = orders["threads"]
    params.chat_template = orders["template"]  # if empty, the model's own
    params.enable_reasoning = 0
    params.default_template_kwargs = {"enable_thinking": "false"}
    for name, value in SAMPLING.items():
        setattr(params.sampling, name, value)
    return params


if __name__ == "__main__":
    main()
