"""Names of days, months and numbers, and their everyday spellings."""

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
MONTHS = (
    "january february march april may june july august september october november december"
).split()
CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""".split()
ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()

_SPELLINGS = {
    "tomorrow": "tmw tmrw tmr tmro tmoro tmrow tomoz tomo tomorow tommorow tommorrow tomorro "
    "tomorrw tomrw tomm 2moro 2morrow 2mrw",
    "today": "tdy 2day todya",
    "tonight": "tonite 2nite 2night tnite tonigh",
    "yesterday": "yday yest",
    "tuesday": "tue tues tusday teusday",
    "wednesday": "weds wensday wendsday wednsday wedensday",
    "thursday": "thu thur thurs thrusday thurday",
    "friday": "fri firday",
    "saturday": "saterday",
    "february": "febuary",
    "weekend": "wknd wkend",
    "morning": "morn mornin",
    "afternoon": "arvo",
    "night": "nite",
    "every": "evry each",
    "next": "nxt",
    "until": "til till untill",
    "through": "thru",
    "christmas": "xmas",
    "forty": "fourty",
}
SPELLINGS = {variant: word for word, variants in _SPELLINGS.items() for variant in variants.split()}

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|mon|wed|sat|sun)(?![a-z])"
MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?![a-z])"
TH = r"(?:st|nd|rd|th)"
NTH = rf"(?:[1-5]{TH}|last|final)"
PART = r"(?:morning|afternoon|evening|night)"

# Words that may follow a date. After "at 3" or "the 2nd", any other is likely the thing counted.
FOLLOWER = (
    r" ?(?:$|[,;!?)\n*\"]|[.:-](?!\d)|[^\x00-\u2bff]|(?:"
    r"to|and|or|but|so|then|at|on|in|for|with|by|from|until|about|around|after|before|if|when|as"
    r"|because|cos|since|that|which|i|i'm|im|i'll|i've|we|you|he|she|they|it|it's|its|my|the|a|an"
    r"|is|was|will|would|works|should|sharp|please|pls|plz|ok|okay|btw|tho|though|lol|ugh|now|no"
    r"|not|instead|actually|apparently|again|too|anyway|already|maybe|this|next|every|daily|today"
    r"|buy|take|pay|pick|get|go|check|send|text|email|ring|feed|put|bring|make|do|ask|meet|have"
    rf"|tomorrow|tonight|remind|tell|ping|call|wake|don't|dont|can|thanks|{WEEKDAY}|{MONTH})\b)"
)
# What makes a number a quantity.
MEASURE = (
    r" ?(?:[%$€£°]|(?:percent|dollars?|bucks|euros?|pounds?|quid|cents?|k|kg|km|g|lbs?|oz|ml|mph"
    r"|miles?|cups?|tsp|tbsp|inch(?:es)?|people|times|stars?|points?|years?|months?|weeks?|days?"
    r"|hours?|minutes?|mins?|seconds?)\b)"
)


def weekday_of(name: str) -> int:
    return [day[:3] for day in WEEKDAYS].index(name[:3])


def month_of(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3]) + 1


def nth_of(word: str) -> int:
    return int(word[0]) if word[0].isdigit() else -1


def ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number % 100 < 14 else number % 10, "th")
    return f"{number}{ending}"
