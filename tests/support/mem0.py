"""Short ways to call the Mem0 API of a running Lyra."""

from tests.support.calls import get, post, user


def add(server, *texts, **fields):
    """The events."""
    return post(server, "/memories", messages=[*map(user, texts)], **fields)["results"]


def keep(server, text, **fields):
    """Stores the text as it is, and returns its id."""
    [event] = add(server, text, infer=False, **fields)
    return event["id"]


def listed(server, **params):
    return sorted(item["memory"] for item in get(server, "/memories", **params)["results"])


def found(server, query, **fields):
    return [item["memory"] for item in post(server, "/search", query=query, **fields)["results"]]
