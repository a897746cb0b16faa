"""Lyra as a user installs her: outside the checkout, with her own dependencies alone."""

import ast
import json
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.installing import NEWEST, OLDEST, PACKAGE, ROOT, package_files, require_python
from tests.support.servers import LyraProcess

EXTRAS = {"neo4j", "psycopg", "peft", "torch", "transformers"}
DESCRIBE = """
import importlib.metadata, importlib.util, json, sys
import lyra

def licence(about):
    named = [line for line in about.get_all("Classifier", []) if line.startswith("License")]
    return about.get("License-Expression") or " ".join(named) or about.get("License", "")[:200]

print(json.dumps({
    "python": "{}.{}".format(*sys.version_info),
    "package": lyra.__path__[0],
    "missing": [name for name in sys.argv[1:] if not importlib.util.find_spec(name)],
    "licences": {each.name: licence(each.metadata) for each in importlib.metadata.distributions()},
}))
"""


def imported():
    """Every library that Lyra imports, also inside a function."""
    names = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


@pytest.mark.parametrize("version", [OLDEST, NEWEST])
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_lyra_is_whole_and_remembers(request, uv, model, tmp_path, origin, version):
    python = require_python(version)
    if origin == "wheel":
        source = request.getfixturevalue("wheel")
    else:
        source = f"git+{request.getfixturevalue('repository').as_uri()}"
    user = tmp_path / "Zoë Ōtani"
    tools, programs = user / "tools", user / "bin"
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, user, ignore_errors=True)  # it is large
        uv(
            *("tool", "install", source, "--python", python, "-c", ROOT / "constraints.txt"),
            env={"UV_TOOL_DIR": tools, "UV_TOOL_BIN_DIR": programs},
        )
        check_contents(tools / "lyra", version)

        env = model.env | {"LYRA_HOME": None, "HOME": user, "USERPROFILE": user}
        command = [shutil.which("lyra", path=programs)]
        server = LyraProcess(env, (), tmp_path / "log", command)
        stack.callback(server.stop)
        server.wait_until_up(400)  # nothing is compiled yet
        check_page(server.client)
        check_memory(server, model)
        assert not re.search("Traceback|Warning|WARNING|ERROR", server.log()), server.log()
        assert f"data: {user}" in server.log()


def check_contents(venv, version):
    python = venv / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    found = json.loads(subprocess.check_output([python, "-I", "-c", DESCRIBE, *imported()]))
    package = Path(found["package"])
    assert found["python"] == version and package.is_relative_to(venv)
    installed = package_files(package)
    assert [name for name, data in package_files().items() if installed.get(name) != data] == []
    assert set(found["missing"]) == EXTRAS

    del found["licences"]["lyra"]
    unwanted = re.compile(r"^$|GPL|General Public")
    assert {name: text for name, text in found["licences"].items() if unwanted.search(text)} == {}


def check_page(client):
    assets = package_files(PACKAGE / "server/ui")
    assert client.get("/").content == assets["index.html"]
    assert [
        name for name, data in assets.items() if client.get(f"/ui/{name}").content != data
    ] == []


def check_memory(server, model):
    def say(message):
        answer = server.client.post("/chat", json={"message": message}).raise_for_status().json()
        steps = server.client.get(f"/api/turns/{answer['turn_id']}").json()["steps"]
        assert answer["reply"] == model.default
        assert steps and [step for step in steps if step["degraded"]] == []
        return answer

    server.settle()
    assert [receipt["kind"] for receipt in say("My dog is called Biscuit")["receipts"]] == ["fact"]
    say("We walked to the lighthouse at Varberg, and it rained all the way.")
    health = server.settle()
    assert health["status"] == "ok" and health["jobs"]["failed"] == 0
    say("Where was that lighthouse that we walked to?")
    assert "Varberg" in model.last_prompt
