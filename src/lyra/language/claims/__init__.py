"""Lasting facts in what a person says, and what a new one does to those already known."""

from lyra.language.claims.reading import (
    claim_of,
    claims,
    in_earnest,
    may_hold_facts,
    may_last,
)
from lyra.language.claims.roles import relation_named
from lyra.language.claims.settling import settle
from lyra.language.claims.shapes import Claim, Embed, Link, Verdict

__all__ = [
    "Claim",
    "Embed",
    "Link",
    "Verdict",
    "claim_of",
    "claims",
    "in_earnest",
    "may_hold_facts",
    "may_last",
    "relation_named",
    "settle",
]
