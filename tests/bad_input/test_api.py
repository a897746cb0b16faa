"""No request to any route is a server error, nor leaves something behind that breaks later."""

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.core import NotSet

from tests.bad_input.edges import Edges
from tests.bad_input.effort import EFFORT, examples
from tests.bad_input.target import NO_ADDRESS, SUSPECT, Target, keep_to
from tests.support.webhook import Webhook

METHODS = ["GET", "HEAD", "PUT", "PATCH", "POST", "DELETE"]


@pytest.fixture
def target(open_on, database_url, clock, model, faults, monkeypatch):
    with Webhook() as webhook:
        api = open_on(database_url)
        hook_port = int(webhook.url.split(":")[2].partition("/")[0])
        strays = keep_to(monkeypatch, {api.port, model.port, hook_port})
        target = Target(api, clock, model, webhook, faults)
        assert not unpinned(target), "Pin these in target.py, before anything is generated."
        yield target
        api.stop()
        assert strays == []


def unpinned(target):
    def names(part, seen):
        if isinstance(part, list):
            return {name for each in part for name in names(each, seen)}
        if not isinstance(part, dict):
            return set()
        if (shape := part.get("$ref", "").rpartition("/")[2]) and shape not in seen:
            return names(target.spec["components"]["schemas"][shape], {*seen, shape})
        own = {*part.get("properties", ()), *([part["name"]] if "in" in part else [])}
        return own | names([inner for key, inner in part.items() if key != "responses"], seen)

    fields = names(target.spec["paths"], set()) - {*target.pins, "tz", *NO_ADDRESS}
    return {name for name in fields if any(map(SUSPECT.fullmatch, name.split("_")))}


def operations(target):
    """What removes rows comes last, and the parts of a thing before the thing."""
    every = [(m.upper(), route) for route, ways in target.spec["paths"].items() for m in ways]

    def turn(operation):
        method, route = operation
        removes = route.endswith(("/forget", "/reset", "/undo", "/clear", "/done", "/remove"))
        return METHODS.index("DELETE" if removes else method), -route.count("/")

    return sorted(set(every), key=turn)


def run(target, clock, send_all):
    """Reads everything again once the odd values are stored, and their jobs have run."""
    edges, every = Edges(target.spec, target.rows), operations(target)

    def read_all():
        target.api.settle()
        for method, route in every:
            if method == "GET":
                usual = next(edges.requests(route, target.spec["paths"][route]["get"]))
                target.send(method, route, *usual)

    for n, (method, route) in enumerate(every):
        if method == "DELETE" and "DELETE" not in dict(every[:n]):
            clock.advance(days=2)
            read_all()
        send_all(method, route)
    read_all()
    target.faults.check()
    return len(target.accepted) / len(every)


def test_no_value_at_an_edge_is_a_server_error(target, clock):
    edges = Edges(target.spec, target.rows)

    def send_all(method, route):
        requests = [*edges.requests(route, target.spec["paths"][route][method.lower()])]
        for request in requests:
            target.send(method, route, *request)

    share = run(target, clock, send_all)
    assert share > 0.8  # or the requests are refused before they reach anything


test_no_value_at_an_edge_is_a_server_error.__test__ = EFFORT > 1  # thousands of requests


@pytest.mark.parametrize("database_url", ["postgres", "sqlite"][:EFFORT], indirect=True)
def test_schemathesis_finds_no_server_error(target, clock):
    spec = schemathesis.openapi.from_dict(target.spec)
    edges = Edges(target.spec, target.rows)

    def send_all(method, route):
        operation = spec[route][method]
        named, query, body = next(edges.requests(route, operation.definition.raw))
        if not (body or operation.definition.raw.get("parameters")):
            return target.send(method, route, named, query)
        cases = st.one_of(*map(operation.as_strategy, schemathesis.GenerationMode))

        @settings(examples(4), phases=[Phase.generate])
        @given(cases, st.integers(0, 4))
        def send(case, made_up):
            sent = case.body
            if isinstance(sent, dict) and made_up != 4:
                sent = {k: target.rows.get(k, v) for k, v in sent.items()}
            if not isinstance(sent, bytes):
                sent = None if isinstance(sent, NotSet) else [sent]
            path = named | (case.path_parameters if made_up == 4 else {})
            target.send(method, route, path, dict(case.query or {}), sent)

        send()

    share = run(target, clock, send_all)
    assert share > 0.6
