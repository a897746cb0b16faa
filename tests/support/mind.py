"""A scripted model for the act step, apart from the one that speaks."""

import json


def suggests(*actions, kind="request", language=None):
    """An answer in the act step's JSON. Each action is a verb, or a verb and its fields."""
    listed = [{"do": each} if isinstance(each, str) else each for each in actions]
    return json.dumps({"language": language or "en", "is": kind, "actions": listed})


def do(verb, **fields):
    return {"do": verb, **fields}


def todo(what, when=""):
    return do("todo", what=what, when=when)


def mind_env(server, **fields):
    fields = {"URL": server.url, "MODEL": "mind", **fields}
    return {f"LLM_MIND_{name}": value for name, value in fields.items()} | {"ACT_LLM": "MIND"}
