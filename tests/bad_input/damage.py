"""Ways to damage a good record or file."""

ODD = [
    *(None, True, -1, 2**63, 10**400, float("nan"), float("inf"), "", "a\0b\ud800", "x" * 3000),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", [], [[None]], {"\0\ud800": {}}),
]


def variants(value, odd=ODD):
    """With each of its parts in turn left out, or replaced by each odd value."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield {k: v for k, v in value.items() if k != key}
            yield from (value | {key: new} for new in (*odd, *variants(inner, odd)))
    elif isinstance(value, list):
        for n, inner in enumerate(value):
            yield from ([*value[:n], new, *value[n + 1 :]] for new in (*odd, *variants(inner, odd)))


def damaged(chance, data, words=()):
    """Bytes with a few cuts, repeats, flips, or `words` of the format put in."""
    for _ in range(chance.randint(1, 4)):
        at, how = chance.randint(0, len(data)), chance.random()
        end = at + chance.choice([0, 1, 1, 4, 30])
        if how < 0.5 and words:
            new = chance.choice(words)
        elif how < 0.8:
            new = chance.choice([chance.randbytes(end - at), b"\xff" * (end - at), b"\0", b""])
        else:
            new = data[chance.randint(0, len(data)) :][: chance.randint(1, 200)]
        data = data[:at] + new + data[end:]
    return data
