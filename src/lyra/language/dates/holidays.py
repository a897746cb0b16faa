"""Holidays by name. Those that differ by country are the American ones, with a few exceptions."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter

from lyra.language.dates.pieces import Day, Match, Piece, Rules, Scene
from lyra.language.dates.reckoning import nth_weekday, year_of
from lyra.language.dates.times import USUAL
from lyra.language.dates.written import YEAR

rule = Rules()
Dating = Callable[[int], date]


def _fixed(month: int, day: int) -> Dating:
    return lambda year: date(year, month, day)


def _nth(nth: int, weekday: int, month: int, plus: int = 0) -> Dating:
    return lambda year: nth_weekday(nth, weekday, date(year, month, 1)) + timedelta(plus)


def _easter(plus: int) -> Dating:
    return lambda year: easter(year) + timedelta(plus)


_S, _SAINT = "(?:'?s'?)?", r"(?:saint|st\.?) "
_HOLIDAYS = {
    f"new year{_S} eve|nye|hogmanay": _fixed(12, 31),
    f"new year{_S}(?: day)?": _fixed(1, 1),
    "australia day": _fixed(1, 26),
    "groundhog day": _fixed(2, 2),
    f"(?:{_SAINT})?valentine(?:{_S} day|'?s)": _fixed(2, 14),
    f"(?:international )?women{_S} day": _fixed(3, 8),
    f"{_SAINT}(?:patrick|paddy|patty){_S}(?: day)?": _fixed(3, 17),
    f"april fool{_S}(?: day)?": _fixed(4, 1),
    "earth day": _fixed(4, 22),
    f"{_SAINT}george{_S} day": _fixed(4, 23),
    "anzac day": _fixed(4, 25),
    f"may day|(?:international )?worker{_S} day|international labou?r day": _fixed(5, 1),
    "cinco de mayo": _fixed(5, 5),
    "juneteenth": _fixed(6, 19),
    "canada day": _fixed(7, 1),
    "(?:us )?independence day": _fixed(7, 4),
    "bastille day": _fixed(7, 14),
    "hallowe'?en": _fixed(10, 31),
    f"all saint{_S} day": _fixed(11, 1),
    f"all soul{_S} day": _fixed(11, 2),
    "bonfire night|guy fawkes (?:night|day)": _fixed(11, 5),
    f"(?:veteran{_S}|remembrance|armistice) day": _fixed(11, 11),
    "christmas eve": _fixed(12, 24),
    "christmas(?: day)?": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    r"(?:mlk|martin luther king)(?: jr\.?)? day": _nth(3, 0, 1),
    f"president{_S} day": _nth(3, 0, 2),
    f"mother{_S} day": _nth(2, 6, 5),
    "memorial day": _nth(-1, 0, 5),
    f"father{_S} day": _nth(3, 6, 6),
    "labou?r day": _nth(1, 0, 9),
    "columbus day|canadian thanksgiving": _nth(2, 0, 10),
    "thanksgiving(?: day)?": _nth(4, 3, 11),
    "black friday": _nth(4, 3, 11, plus=1),
    "cyber monday": _nth(4, 3, 11, plus=4),
    "shrove tuesday|pancake day|mardi gras": _easter(-47),
    "ash wednesday": _easter(-46),
    "mothering sunday": _easter(-21),
    "palm sunday": _easter(-7),
    "maundy thursday": _easter(-3),
    "good friday": _easter(-2),
    "easter monday": _easter(1),
    "easter(?: sunday| day)?": _easter(0),
    "pentecost|whit sunday": _easter(49),
}
_ELSEWHERE = {
    ("mother", "Europe/London"): _easter(-21),
    ("mother", "Europe/Dublin"): _easter(-21),
    ("father", "Australia/"): _nth(1, 6, 9),
    ("father", "Pacific/Auckland"): _nth(1, 6, 9),
    ("labo", "Europe/"): _fixed(5, 1),
    ("independence", "Asia/Kolkata"): _fixed(8, 15),
}
_THING = r" (?:tree|lights?|presents?|gifts?|cards?|songs?|movies?|eggs?|costumes?|resolutions?)\b"


@rule(rf"(?:(?:the )?(?P<which>this|next|last) )?(?P<name>{'|'.join(_HOLIDAYS)}){YEAR}?")
def holiday(m: Match, scene: Scene) -> Piece | None:
    if scene.precedes(_THING, m.end()) or scene.follows("merry|happy|a|chinese|lunar", m.start()):
        return None
    dating = next(dating for name, dating in _HOLIDAYS.items() if re.fullmatch(name, m["name"]))
    for (name, zone), local in _ELSEWHERE.items():
        if m["name"].startswith(name) and str(scene.now.tzinfo).startswith(zone):
            dating = local
    today = scene.today
    upcoming = today.year + (dating(today.year) < today)
    day = dating(year_of(m["year"], today) or upcoming - (m["which"] == "last"))
    return Piece(day=Day(day), part=USUAL["night"] if m["name"].endswith("night") else None)
