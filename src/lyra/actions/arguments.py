"""Argument types that actions share, and paging of what they list."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lyra.language.text.clean import clean

PAGE = 50
_TIDY = BeforeValidator(lambda given: clean(given).strip() if isinstance(given, str) else given)
Words = Annotated[str, Field(min_length=1, max_length=500), _TIDY]
Prose = Annotated[str, Field(min_length=1), _TIDY]
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2199, 12, 31))]
Which = Annotated[Words, Field(description="Its id, or words from it")]
ProjectName = Annotated[Words, Field(description="A project's name or id")]
Offset = Annotated[int, Field(ge=0, le=1_000_000, description="`next_offset` of the last answer")]


def page(name: str, found: Sequence[object], offset: int) -> dict[str, Any]:
    end = offset + PAGE
    return {name: found[offset:end], "next_offset": end if end < len(found) else None}
