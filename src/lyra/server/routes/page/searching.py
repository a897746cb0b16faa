"""The page's search boxes, which filter a list while its words are typed."""

from lyra.language.text.terms import fold


def holds(words: str, *texts: str) -> bool:
    """Each word may be a part of one, in any case and with or without accents."""
    said = fold(" ".join(texts)) if words else ""
    return all(word in said for word in fold(words).split())
