"""Turning a file's bytes into text."""

import json


def decode(data: bytes) -> str:
    """UTF-8, -16 or -32, with a BOM or without, or else what Windows saves in the West."""
    if is_wide(data):
        return data.decode(json.detect_encoding(data), "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def is_wide(data: bytes) -> bool:
    return not json.detect_encoding(data).startswith("utf-8")
