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
PROMPT_CACHE_MIB = 512
# A flat repetition penalty also punishes the name that was just recalled. These grow with each
# repeat, so they stop loops and cost a single mention little.
SAMPLING = {
    "temp": 0.5,
    "penalty_freq": 0.15,
    "penalty_last_n": 256,
    "dry_multiplier": 0.8,
    "dry_allowed_length": 4,
    "dry_penalty_last_n": 256,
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
    params.verbosity = 1  # errors only
    params.n_ctx = CONTEXT
    params.n_parallel = 1
    params.cache_ram_mib = PROMPT_CACHE_MIB
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = orders["threads"]
    params.enable_reasoning = 0
    params.default_template_kwargs = {"enable_thinking": "false"}
    for name, value in SAMPLING.items():
        setattr(params.sampling, name, value)
    return params


if __name__ == "__main__":
    main()
