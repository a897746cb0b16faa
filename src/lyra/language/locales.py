"""Names of days, months and parts of the day in other languages, and dates written in them."""

import re
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from lyra.language.dates.words import MONTHS, WEEKDAYS
from lyra.language.text.terms import fold

if TYPE_CHECKING:
    from babel import Locale

# Babel has no words for these. Where "tomorrow" also means "morning", the other sense is shut out.
_TOMORROW = {
    "da": r"i ?morgen",
    "de": r"(?<!heute )(?<!am )(?<!jeden )(?<!guten )(?<!tag )(?<!woch )morgen\b",
    "es": r"(?<!la )(?<!esta )(?<!cada )(?<!pasado )manana\b",
    "fr": r"(?<!-)demain",
    "it": r"domani|domattina",
    "ja": r"明日|あした|明朝",
    "nl": r"(?<!elke )(?<!iedere )morgen(?!s\b)",
    "no": r"i ?morgen",
    "pl": r"jutro",
    "pt": r"(?<!de )amanha",
    "ru": r"завтра\b",
    "sv": r"i ?morgon",
    "tr": r"yarin",
    "zh": r"明[天日早晚]",
}
_UNSPACED = ("zh", "ja", "ko", "th")
_HAN_OR_KANA = "[\u3001-\u30ff\u4e00-\u9fff]"


def known(language: str) -> str:
    """The language's code if there are names for it, and otherwise English."""
    from babel import localedata

    code = language.lower()[:8].replace("-", "_").partition("_")[0]
    return code if code.isascii() and code.isalpha() and localedata.exists(code) else "en"


def name(language: str) -> str:
    return _locale(language).english_name or language


def written(at: datetime, language: str, *, timed: bool, year: bool) -> str:
    from babel.dates import format_skeleton, format_time

    day = format_skeleton("yMMMEd" if year else "MMMEd", at.date(), locale=_locale(language))
    return f"{day}, {format_time(at.time(), 'short', locale=_locale(language))}" if timed else day


def weekdays_in(text: str, language: str) -> list[str]:
    """By their English names."""
    names = _locale(language).days["format"]
    widths = ("wide", "abbreviated") if language == "zh" else ("wide",)
    by_name = {names[width][n]: day for width in widths for n, day in enumerate(WEEKDAYS)}
    return _found(text, by_name, language)


def months_in(text: str, language: str) -> list[str]:
    names = _locale(language).months
    forms = [names[use][width] for use in ("format", "stand-alone") for width in ("wide",)]
    forms += [names["format"]["abbreviated"]] if language in _UNSPACED else []
    by_name = {form[n]: month for form in forms for n, month in enumerate(MONTHS, 1)}
    return _found(text, by_name, language)


def says_tomorrow(text: str, language: str) -> bool | None:
    """None if the language's word for it is not known."""
    if not (word := _TOMORROW.get(language)):
        return None
    return bool(re.search(word if language in _UNSPACED else rf"(?<!\w)(?:{word})", fold(text)))


def joined(text: str) -> str:
    """Dictation puts spaces between the words and digits of scripts that have none."""
    if not re.search(_HAN_OR_KANA, text):
        return text
    return re.sub(rf"(?<=[\d{_HAN_OR_KANA[1:-1]}]) (?=[\d{_HAN_OR_KANA[1:-1]}])", "", text)


def says_after_noon(text: str, language: str) -> bool:
    """Whether it names the afternoon or the evening."""
    periods = _locale(language).day_periods
    forms = [periods[use][width] for use in periods for width in ("wide", "abbreviated")]
    by_name = {name: key for form in forms for key, name in form.items() if key[-1].isdigit()}
    named = _found(text, by_name, language)
    later = any(key.startswith(("afternoon", "evening")) for key in named)
    return later and not any(key.startswith("morning") for key in named)


def _found(text: str, by_name: dict[str, str], language: str) -> list[str]:
    """The longest name wins, since one may hold another. A word may have a short ending."""
    unspaced = language in _UNSPACED
    text = fold(text.replace(" ", "") if unspaced else text)
    folded = {
        fold(name).removesuffix("曜日") + "曜" * name.endswith("曜日"): v
        for name, v in by_name.items()
    }
    names = "|".join(map(re.escape, sorted(folded, key=len, reverse=True)))
    found = (
        re.findall(names if unspaced else rf"(?<!\w)(?:{names})(?=\w{{0,3}}(?!\w))", text)
        if names
        else []
    )
    return list(dict.fromkeys(folded[name] for name in found))


@lru_cache(maxsize=16)
def _locale(language: str) -> "Locale":
    from babel import Locale

    return Locale(language)
