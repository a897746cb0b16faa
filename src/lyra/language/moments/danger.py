"""Words that signal danger to life, and the idioms that only sound like it."""

from lyra.language.cues import cue, plain

_SELF = r"(?:my ?self|herself|himself|themselves)"
_PARTNER = r"(?:he|she|husband|wife|partner|boyfriend|girlfriend|bf|ex|\w{0,4}dad|father|mum|mom)"
_PILLS = r"(?:pills|tablets|meds|painkillers|paracetamol|tylenol)"
_IDIOM = cue(
    r"suicide (?:squad|prevention|mission|rates?|sprints?|doors?)|(?:career|political|social) suicide"
    r"|overdos\w+ on (?:chocolate|sugar|coffee|caffeine|cake|candy|cheese|netflix|tv|cute\w*)"
    r"|die (?:for an?|of (?:embarrassment|shame|boredom|laughter)|laughing|on (?:this|that) hill)"
    rf"|(?:cut|hurt|burn)\w* {_SELF} (?:an?|some|off|out|short|shaving|cooking|laughing|lifting"
    r"|chopping|slicing|running|skiing|playing|at the gym|on (?:the|a))"
    rf"|killing {_SELF} (?:laughing|trying|at work|over|to)"
    r"|(?:beats?|hits?) me (?:at|to|up for|up on|up about|with (?:a question|the news))"
)
_DANGER = cue(
    rf"suicid\w+|self[- ]?harm\w*|unalive|kms|overdos\w+|(?:kill|hang|harm|shoot|drown|off)\w* {_SELF}"
    rf"|(?:cutting|hurting|burning|starving|(?:to|wanna|gonna|might|will) (?:cut|hurt)) {_SELF}"
    r"|(?:end|ending|take|taking) (?:my|her|his) (?:own )?life|end(?:ing)? it all"
    r"|(?:want to|wanna|ready to|deserve to|rather) (?:just )?(?:die|be dead)(?<!dont want to die)"
    r"|wish i (?:was|were|had|could) (?:dead|die|never (?:been )?born)|better off (?:dead|without me)"
    r"|(?:dont|do not) (?:want to|wanna) (?:be alive|exist|be here any ?more|go on living"
    r"|live(?= any ?more|[.,!]|$)|wake up(?= again| any ?more| tomorrow[.,]?$|[.,!]|$))"
    r"|(?:sleep and|hope i) (?:never|not|dont) wake up|tired of (?:living(?! [a-z])|being alive)"
    r"|no (?:reason|point) (?:for me )?(?:to|in) (?:keep |go on )?(?:live|living|being alive)"
    r"|not worth living|nothing (?:left )?to live for|(?:started|been|relapsed) cutting(?= again|[.,]|$)"
    rf"|(?:took|taken|swallowed|take) (?:too many|all (?:of )?(?:my|the)|a bottle of|\d\d) (?:\w+ )?{_PILLS}"
    rf"|(?:saving|stockpiling|hoarding) (?:up )?(?:my )?{_PILLS}|slit my|(?:goodbye|farewell) letters"
    r"|(?:jump|jumping) (?:off|from|in front of) (?:a|the|this|my) (?:bridge|roof|building|train|balcony)"
    rf"|{_PARTNER} (?:\w+ )?(?:hits?|beats|hitting|beating|chok\w+|strangl\w+|punch\w+|slap\w+) (?:me|us)"
    r"|(?:raped?|abus(?:es|ed|ing)|molest\w+|assaulted) me|(?:was|been|being) (?:raped|abused|assaulted)"
    r"|threat\w+ to (?:kill|hurt)|(?:hed|shed|hell) kill me if i (?:left|leave|tell|told)"
)


def _literal(text: str) -> str:
    return _IDIOM.sub("_", " ".join(plain(text).lower().replace("'", "").split()))


def names_danger(text: str) -> bool:
    return bool(_DANGER.search(_literal(text)))
