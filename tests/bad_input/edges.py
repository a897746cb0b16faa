"""For each operation of the spec: a request that works, and the same with one value at an edge."""

from base64 import b64encode, urlsafe_b64encode

from tests.bad_input.target import ZONES

DAYS = ["0001-01-01", "9999-12-31", "1900-01-01", "2999-12-31"]
TIMES = ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", *(f"{d}T23:59" for d in DAYS)]
BY_FORMAT = {"date": DAYS, "date-time": TIMES, "time": ["00:00", "23:59:59.999999", "12:00+14:00"]}
NUMBERS = [0, -1, 2**31, 2**63, -(10**30)]
TEXTS = ["", " \n", "%_\\'\"*({[İß²\ud800\u2028\x7f🧦", "9" * 5000]
WHENS = [*TIMES, *DAYS[:2], "in 99999999999 weeks", "31 December 9999"]
VALUES = [10**400, 2**63, 1e308, "NaN", "1e999999", "-0", "9" * 5000, DAYS[0], None, [[]], {"": {}}]
BY_NAME = {
    **dict.fromkeys(["due", "until", "expiration_date"], WHENS),
    "tz": ZONES[1:],
    "cursor": [urlsafe_b64encode(f"{day}T00:00+00:00 x".encode()).decode() for day in DAYS[:2]],
    "rrule": ["FREQ=SECONDLY", "FREQ=YEARLY;INTERVAL=999", "FREQ=DAILY;UNTIL=99991231T235959Z"],
    "where": ["amount>1e999999", "amount=NaN", "date<0001-01-01", "=", "amount~%"],
    **dict.fromkeys(["context", "timeout"], ("-1", "nan", "inf", "1e400", "9" * 30)),
}
ICS = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART:20260401T100000Z\nEND:VEVENT\nEND:VCALENDAR\n"
CSV = "date,amount\n2026-03-01,5\n"
USUAL = {
    **{"role": "user", "tz": "UTC", "user_id": "ana", "entity_id": "ana", "kind": "user"},
    **{"due": "tomorrow", "until": "tomorrow", "rrule": "FREQ=DAILY", "mode": "study"},
    **{"topic": "news", "action": "snooze", "field": "amount", "by": "month"},
    **{"ics": ICS, "csv": CSV, "base64": b64encode(CSV.encode()).decode(), "new": True},
    **{"content": "Biscuit", "backends": ["PRIMARY"]},
    **{"values": {"amount": 5}, "wait": 0, "cursor": "", "chain": ["PRIMARY"], "tools": []},
}
# Optional, but one of its kind must be given.
NEEDED = {
    **dict.fromkeys(["/chat", "/api/ui/chat"], ("message",)),
    **dict.fromkeys(["/memories", "/search"], ("user_id",)),
    **dict.fromkeys(["/api/forget", "/memories/{memory_id}"], ("text",)),
    **dict.fromkeys(["/api/facts/{fact_id}", "/api/notes/{note_id}"], ("text",)),
    "/api/reminders": ("due",),
    "/api/reminders/{reminder_id}/snooze": ("until",),
    "/api/imports/project": ("query",),
    "/api/calendars": ("ics",),
    "/api/ledgers/{ledger}/csv": ("csv",),
    "/api/ledgers/{ledger}/rows": ("values",),
}
RIVALS = [{"message", "messages"}, {"text", "ids"}, {"until", "minutes"}, {"csv", "base64"}]
RIVALS += [{"url", "ics", "ics_base64"}, {"query", "category"}]


class Edges:
    def __init__(self, spec, rows):
        self._shapes, self._known = spec["components"]["schemas"], USUAL | rows

    def requests(self, route, operation):
        """Each is (the path's values, the query, the body). The first is the one that works."""
        needed = NEEDED.get(route, ())
        shapes = [_parameters(operation, "path"), _parameters(operation, "query")]
        content = operation.get("requestBody", {}).get("content", {})
        if "application/json" in content:
            shapes.append(content["application/json"]["schema"])
        usual = [self._usual("", shape, needed) for shape in shapes]
        if "name" in usual[0]:  # of a mode, a backend or a person that was made on the way
            usual[0]["name"] = "BISCUIT" if "backends" in route else "biscuit"

        def request(named, query, *body):
            return named, query, list(body) or (b"Some words." if content else None)

        yield request(*usual)
        for n, shape in enumerate(shapes):
            for odd in self._odd("", shape, needed):
                yield request(*usual[:n], odd, *usual[n + 1 :])

    def _kinds(self, shape):
        if "$ref" in shape:
            return self._kinds(self._shapes[shape["$ref"].rpartition("/")[2]])
        if "anyOf" in shape:
            return [kind for each in shape["anyOf"] for kind in self._kinds(each)]
        return [shape]

    def _usual(self, name, shape, needed=()):
        shape = self._kinds(shape)[0]
        if "enum" in shape:
            return self._known[name] if self._known.get(name) in shape["enum"] else shape["enum"][0]
        if "properties" in shape:
            wanted = {*shape.get("required", ()), *needed}
            return {k: self._usual(k, v) for k, v in shape["properties"].items() if k in wanted}
        if name in self._known:
            return self._known[name]
        if shape.get("type") == "array":
            return [self._usual("", shape["items"])]
        plain = {"integer": 1, "number": 1, "boolean": False, "object": {}}
        return plain.get(shape.get("type"), "Biscuit")

    def _odd(self, name, whole, needed=()):
        yield from BY_NAME.get(name, ())
        for shape in self._kinds(whole):
            kind = shape.get("type")
            if "properties" in shape:
                usual = self._usual(name, shape, needed)
                for field, inner in shape["properties"].items():
                    rivals = {r for each in RIVALS if field in each for r in each}
                    rest = {k: v for k, v in usual.items() if k not in rivals}
                    yield from (rest | {field: odd} for odd in self._odd(field, inner))
            elif "enum" in shape:
                yield from shape["enum"]
            elif kind == "array":
                yield from ([], *([odd] for odd in self._odd("", shape["items"])))
                yield [self._usual("", shape["items"])] * 2
            elif kind == "object":
                yield from ({key: value} for key in ("amount", "at") for value in VALUES)
                yield from ({key: 1} for key in TEXTS)
            elif kind in ("integer", "number"):
                low, high = shape.get("minimum", -(10**400)), shape.get("maximum", 10**400)
                yield from {int(low), int(high), *(n for n in NUMBERS if low <= n <= high)}
            elif kind == "string" and name != "tz":
                texts = (text[: shape.get("maxLength")] for text in TEXTS)
                yield from BY_FORMAT.get(shape.get("format"), texts)
            elif kind in ("boolean", "null"):
                yield True if kind == "boolean" else None


def _parameters(operation, place):
    found = [each for each in operation.get("parameters", ()) if each["in"] == place]
    return {
        "properties": {each["name"]: each["schema"] for each in found},
        "required": [each["name"] for each in found if each["required"]],
    }
