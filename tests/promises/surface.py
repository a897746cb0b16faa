"""All that a program may depend on, a line for each name."""

import dataclasses
import inspect
from pathlib import Path
from unittest import mock

import typer.main

import lyra
from lyra.cli import app
from lyra.settings import load_settings
from lyra.settings.variables import Variables
from tests.support.calls import get
from tests.support.environment import environment

SNAPSHOT = Path(__file__).with_name("surface.txt")


def promised():
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines())


def offered(api):
    commands = _commands(typer.main.get_command(app), "lyra")
    return {*_routes(get(api, "/openapi.json")), *_tools(api), *commands, *_variables(), *_python()}


def _routes(spec):
    def fields(schema, above=()):
        if name := schema.get("$ref", "").rpartition("/")[2]:
            if name not in above:
                yield from fields(spec["components"]["schemas"][name], (*above, name))
            return
        for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
            yield from fields(inner, above)
        for field, inner in schema.get("properties", {}).items():
            yield field
            yield from (f"{field}.{deeper}" for deeper in fields(inner, above))

    for path, methods in spec["paths"].items():
        for method, details in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            asked = details.get("parameters", ())
            yield from (f"{route} ?{each['name']}" for each in asked if each["in"] == "query")
            answers = [("gives", a) for code, a in details["responses"].items() if code < "300"]
            for way, body in [("takes", details.get("requestBody", {})), *answers]:
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                yield from (f"{route} {way} {field}" for field in fields(schema))


def _tools(api):
    asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accept = {"Accept": "application/json, text/event-stream"}
    for tool in api.client.post("/mcp", json=asked, headers=accept).json()["result"]["tools"]:
        yield f"mcp {tool['name']}"
        yield from (f"mcp {tool['name']} {n}" for n in tool["inputSchema"].get("properties", ()))


def _commands(command, name):
    yield f"command {name}"
    for option in command.params:
        flags = [flag for flag in (*option.opts, *option.secondary_opts) if flag.startswith("-")]
        yield from (f"command {name} {flag}" for flag in flags)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _variables():
    """Those that are really read, when every optional part is switched on."""
    everything = {
        "LLM_OPENAI_URL": "http://localhost:1",
        "EMBED_LLM": "OPENAI",
        "SPEAK_LLM": "OPENAI",
        "POSTGRES_HOST": "localhost",
        "NEO4J_URI": "bolt://localhost:1",
    }
    with mock.patch.object(Variables, "text", autospec=True, side_effect=Variables.text) as read:
        load_settings(environment(everything))
    return {f"variable {call.args[1]}" for call in read.call_args_list}


def _python():
    for name in lyra.__all__:
        yield f"python {name}"
        thing = getattr(lyra, name)
        if dataclasses.is_dataclass(thing):
            yield from (f"python {name}.{field.name}" for field in dataclasses.fields(thing))
        for member, method in inspect.getmembers(thing, inspect.isroutine):
            if inspect.isclass(thing) and member in vars(thing) and not member.startswith("_"):
                arguments = inspect.signature(method).parameters
                yield from (f"python {name}.{member}({each})" for each in arguments)
