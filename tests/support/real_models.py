"""A real llama-server and a real Ollama on loopback, each serving a GGUF file."""

import subprocess
from contextlib import contextmanager, suppress

import httpx2
import psutil
from gguf import GGUFReader, GGUFValueType, GGUFWriter, PoolingType
from gguf.scripts.gguf_new_metadata import MetadataDetails, copy_with_new_metadata

from tests.support.environment import environment
from tests.support.programs import free_port, require_program, wait_until

LLAMA_CONTEXT = 1024
OLLAMA_CONTEXT = 768
OLLAMA_MODEL = "tiny"
OLLAMA_EMBEDDER = "tiny-embedder"


class RealServer:
    def __init__(self, command, port, log, env=None, model=None):
        self.url = f"http://127.0.0.1:{port}"
        self.model = model
        self._log = log
        # Threads that spin while they wait make a busy machine crawl.
        self.environment = environment({"OMP_WAIT_POLICY": "PASSIVE", **(env or {})})
        with log.open("wb") as file:
            self._process = subprocess.Popen(
                [*map(str, command)], env=self.environment, stdout=file, stderr=file
            )

    def env(self, name="PRIMARY", **fields):
        """The variables that make this a backend. The provider is left to be detected."""
        fields = {"URL": self.url, "MODEL": self.model or "", **fields}
        return {f"LLM_{name}_{field}": str(value) for field, value in fields.items()}

    def log(self):
        return self._log.read_text(errors="replace")

    def wait_for(self, route):
        def up():
            assert self._process.poll() is None, self.log()
            with suppress(httpx2.HTTPError):
                return httpx2.get(self.url + route, trust_env=False).is_success

        wait_until(up, self.log)

    def kill(self):
        if self._process.poll() is None:
            children = psutil.Process(self._process.pid).children(recursive=True)
            self._process.kill()
            for child in children:  # Ollama's runners
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        self._process.wait()


@contextmanager
def running_llama(gguf, folder, *options):
    port = free_port()
    command = [require_program("llama-server", "llama.cpp"), "--model", gguf, "--parallel", 1]
    command += ["--host", "127.0.0.1", "--port", port, "--ctx-size", LLAMA_CONTEXT, "--threads", 2]
    shows_prompts = {"LLAMA_SERVER_SLOTS_DEBUG": 1}
    server = RealServer([*command, *options], port, folder / f"llama-{port}.log", shows_prompts)
    try:
        server.wait_for("/health")
        yield server
    finally:
        server.kill()


def prompt_read(llama):
    """The latest prompt as the model got it, after the server's template."""
    return httpx2.get(f"{llama.url}/slots", trust_env=False).json()[0]["prompt"]


def without_template(gguf, folder):
    target = folder / "bare.gguf"
    writer = GGUFWriter(target, "llama")
    copy_with_new_metadata(GGUFReader(gguf), writer, {}, ["tokenizer.chat_template"])
    return target


def _altered(gguf, folder, key, number):
    target, value = folder / f"{key}.gguf", MetadataDetails(GGUFValueType.UINT32, int(number))
    copy_with_new_metadata(GGUFReader(gguf), GGUFWriter(target, "llama"), {key: value}, [])
    return target


@contextmanager
def running_ollama(gguf, folder):
    ollama, port = require_program("ollama", "Ollama"), free_port()
    env = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_MODELS": folder / "models"}
    env |= {"OLLAMA_NO_CLOUD": 1, "HOME": folder, "USERPROFILE": folder}
    server = RealServer([ollama, "serve"], port, folder / "ollama.log", env, OLLAMA_MODEL)
    try:
        server.wait_for("/api/version")
        parameters = f"PARAMETER num_ctx {OLLAMA_CONTEXT}\nPARAMETER num_thread 2\n"
        files = {
            # Ollama gives any context up to the model's own, and filling a long one takes minutes.
            OLLAMA_MODEL: _altered(gguf, folder, "llama.context_length", LLAMA_CONTEXT),
            # It embeds only with a model that names a way of pooling.
            OLLAMA_EMBEDDER: _altered(gguf, folder, "llama.pooling_type", PoolingType.MEAN),
        }
        for name, file in files.items():
            (folder / "Modelfile").write_text(f'FROM "{file}"\n{parameters}')
            create = [ollama, "create", name, "-f", folder / "Modelfile"]
            done = subprocess.run(create, env=server.environment, capture_output=True, timeout=300)
            assert done.returncode == 0, done.stderr
            file.unlink()
        yield server
    finally:
        server.kill()
