"""Mem0's filters, and that none of them reaches beyond a scope."""

import pytest

from lyra.errors import InvalidInput
from lyra.memory.facts.filters import from_mem0
from tests.support.mem0 import found, keep

ROWS = {
    "a": {"n": 1, "kind": "Green tea", "tags": ["hot", "cheap"], "day": "2026-01-05"},
    "b": {"n": 2.5, "kind": "coffee", "day": "2026-02-01T23:00:00-02:00"},
    "c": {"n": True, "kind": {"nested": 1}, "note": None},
    "d": {},
}


def nested(depth):
    return {"AND": [nested(depth - 1)]} if depth else {"n": 1}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({}, "abcd"),
        ({"n": 1}, "a"),
        ({"n": True}, "c"),
        ({"n": "1"}, ""),
        ({"n": [1, 2.5]}, "ab"),
        ({"n": "*"}, "abc"),
        ({"note": None}, "c"),
        ({"tags": "hot"}, "a"),
        ({"n": {"eq": 2.5}}, "b"),
        ({"n": {"ne": 1}}, "bcd"),
        ({"n": {"gt": 1}}, "b"),
        ({"n": {"gte": 1, "lt": 2.5}}, "a"),
        ({"n": {"lte": 10**400}}, "ab"),
        ({"day": {"gte": "2026-02-02"}}, "b"),
        ({"kind": {"in": ["coffee", "milk"]}}, "b"),
        ({"kind": {"nin": ["coffee"]}}, "acd"),
        ({"kind": {"contains": "green"}}, ""),
        ({"kind": {"contains": "n t"}}, "a"),
        ({"kind": {"icontains": "GREEN"}}, "a"),
        ({"n": 1, "kind": "coffee"}, ""),
        ({"AND": [{"n": "*"}, {"OR": [{"n": 1}, {"kind": "coffee"}]}]}, "ab"),
        ({"NOT": [{"n": 1}, {"kind": "coffee"}]}, "cd"),
        (nested(15), "a"),
    ],
)
def test_what_a_filter_keeps(written, expected):
    keeps = from_mem0(written)
    assert "".join(name for name, values in ROWS.items() if keeps(values)) == expected


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ({"n": {"near": 1}}, "Unknown filter operator 'near'"),
        ({"n": {}}, "a string, a number"),
        ({"n": [[1]]}, "a string, a number"),
        ({"n": {"gt": "many"}}, "number"),
        ({"n": {"gt": True}}, "number"),
        ({"n": {"in": 1}}, "list"),
        ({"n": {"contains": 1}}, "string"),
        ({"OR": {"n": 1}}, "list"),
        ({"NOT": []}, "list"),
        ({"AND": [1]}, "list"),
        (nested(16), "16 levels"),
        ({"OR": [{}] * 201}, "200 conditions"),
        ({"n": list(range(1001))}, "1,000"),
        ({"n": "x" * 10_001}, "10,000"),
    ],
)
def test_a_bad_filter_is_refused(written, cause):
    with pytest.raises(InvalidInput, match=cause):
        from_mem0(written)


def test_filters_narrow_a_scope_and_never_widen_it(make_api, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url or ""})
    keep(api, "green tea", user_id="ana", metadata={"cups": 1})
    keep(api, "black tea", user_id="ana", run_id="r1", metadata={"cups": 3})
    keep(api, "mint tea", user_id="bo", metadata={"cups": 3, "user_id": "ana", "run_id": "r1"})

    def teas(filters, **ids):
        return {text.split()[0] for text in found(api, "tea", filters=filters, **ids)}

    assert teas({"user_id": "ana", "cups": {"gt": 2}}) == {"black"}
    assert teas({"AND": [{"user_id": "ana"}, {"cups": 1}]}) == {"green"}
    assert teas({"run_id": "r1"}) == teas({"run_id": "*"}, user_id="ana") == {"black"}
    assert teas({"run_id": "*"}, user_id="bo") == set()
    assert teas({"created_at": {"lt": "2026-01-01"}}, user_id="ana") == set()
    either = {"OR": [{"user_id": "bo"}, {"cups": "*"}]}
    for wider in ({"user_id": "bo"}, {"user_id": "*"}, {"user_id": ["ana", "bo"]}, either):
        assert teas(wider, user_id="ana") == {"green", "black"}
    assert teas({}, user_id="*") == teas({}, user_id="%") == teas({}, user_id="Ana") == set()
    for unscoped in ({"user_id": "*"}, {"user_id": {"ne": "x"}}, {"user_id": ["ana"]}, either):
        response = api.client.post("/search", json={"query": "tea", "filters": unscoped})
        assert response.status_code == 400
    bad = {"query": "tea", "filters": {"user_id": "nobody", "cups": {"near": 1}}}
    assert api.client.post("/search", json=bad).status_code == 400
