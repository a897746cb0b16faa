"""Cutting long text into slices that an embedder can read whole."""

SLICE_CHARS = 700
# Where to cut, best first.
_BREAKS = (("\n\n",), (". ", "! ", "? ", "。", "！", "？", "\n"), ("; ", ", ", "、", "，"), (" ",))


def slices(text: str, limit: int = SLICE_CHARS) -> list[str]:
    """Pieces of at most `limit` characters that together hold all of the text's words."""
    pieces, start = [], 0
    while start < len(text):
        end = _end(text, start, limit)
        if piece := text[start:end].strip():
            pieces.append(piece)
        start = end
    return pieces


def _end(text: str, start: int, limit: int) -> int:
    end = start + limit
    if end >= len(text):
        return len(text)
    for marks in _BREAKS:
        found = [(text.rfind(mark, start + limit // 3, end), mark) for mark in marks]
        at, mark = max(found)
        if at >= 0:
            return at + len(mark)
    return end
