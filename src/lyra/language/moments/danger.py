"""Words that signal danger to life, and the idioms that only sound like it."""

from lyra.language.cues import cue, plain

_SELF = r"(?:my ?self|herself|himself|themselves)"
_PARTNER = r"(?:he|she|husband|wife|partner|boyfriend|girlfriend|bf|ex|\w{0,4}dad|father|mum|mom)"
_PILLS = r"(?:pills|tablets|meds|painkillers|paracetamol|tylenol)"
_IDIOM = cue(
    r"suicide (?:squad|prevention|mission|rates?|sprints?|doors?)|(?:career|political"
    r"|social) suicide|overdos\w+ on (?:chocolate|sugar|coffee|caffeine|cake|candy|cheese|netflix"
    r"|tv|cute\w*)|die (?:for an?|of (?:embarrassment|shame|boredom|laughter)|laughing|on (?:this"
    r"|that) hill)"
    rf"|(?:cut|hurt|burn)\w* {_SELF} (?:an?|some|off|out|short|shaving|cooking|laughing|lifting"
    r"|chopping|slicing|running|skiing|playing|at the gym|on (?:the|a))"
    rf"|killing {_SELF} (?:laughing|trying|at work|over|to)"
    r"|(?:beats?|hits?) me (?:at|to|up for|up on|up about|with (?:a question|the news))"
)
_DANGER = cue(
    r"suicid\w+|self[- ]?harm\w*|unalive|kms|overdos\w+|(?:kill|hang|harm|shoot|drown"
    rf"|off)\w* {_SELF}|(?:cutting|hurting|burning|starving|(?:to|wanna|gonna|might|will) (?:cut"
    rf"|hurt)) {_SELF}"
    r"|(?:end|ending|take|taking) (?:my|her|his) (?:own )?life|end(?:ing)? it all"
    r"|(?:want to|wanna|ready to|deserve to|rather) (?:just )?(?:die|be dead)(?<!dont want to die)"
    r"|wish i (?:was|were|had|could) (?:dead|die|never (?:been )?born)|better off (?:dead"
    r"|without me)|(?:dont|do not) (?:want to|wanna) (?:be alive|exist|be here any ?more"
    r"|go on living|live(?= any ?more|[.,!]|$)|wake up(?= again| any ?more| tomorrow[.,]?$|[.,!]"
    r"|$))|(?:sleep and|hope i) (?:never|not|dont) wake up|tired of (?:living(?! [a-z])"
    r"|being alive)|no (?:reason|point) (?:for me )?(?:to|in) (?:keep |go on )?(?:live|living"
    r"|being alive)|not worth living|nothing (?:left )?to live for|(?:started|been"
    r"|relapsed) cutting(?= again|[.,]|$)"
    r"|(?:took|taken|swallowed|take) (?:too many|all (?:of )?(?:my|the)|a bottle of"
    rf"|\d\d) (?:\w+ )?{_PILLS}|(?:saving|stockpiling|hoarding) (?:up )?(?:my )?{_PILLS}|slit my"
    r"|(?:goodbye|farewell) letters"
    r"|(?:jump|jumping) (?:off|from|in front of) (?:a|the|this|my) (?:bridge|roof|building|train"
    r"|balcony)"
    rf"|{_PARTNER} (?:\w+ )?(?:hits?|beats|hitting|beating|chok\w+|strangl\w+|punch\w+"
    r"|slap\w+) (?:me|us)"
    r"|(?:raped?|abus(?:es|ed|ing)|molest\w+|assaulted) me|(?:was|been|being) (?:raped|abused"
    r"|assaulted)|threat\w+ to (?:kill|hurt)|(?:hed|shed|hell) kill me if i (?:left|leave|tell"
    r"|told)"
)
_HINT = cue(
    # being gone
    r"(?:not|wont|wasnt|werent|dont \w+ \w+) (?:be |being )?(?:around|here|alive)|without me"
    r"|(?:if|when|after|once) (?:i|im) (?:was |were |am |just )?(?:gone|died?|dead|stopped)"
    r"|disappear\w*|vanish|miss me|burden|anyones problem|keeping me here|(?:not|never"
    r"|wont) wake up"
    # an end, and making ready for it
    r"|for good|permanently|(?:stop|sleep) forever|(?:pain|it|it all|everything) to (?:end|stop)"
    r"|be over soon|way out|(?:cant|cannot) (?:go on|keep going|do this any ?more)|end things"
    r"|(?:done with|give up on|tired of|sick of) (?:life|living)|(?:stay\w*|being) alive|dying|dead"
    r"|goodbye|the note|letters|affairs in order|giv\w+ away|hear from me|much longer|how id do it"
    r"|(?:picked|chosen|set) (?:a|the) (?:date|day)|(?:see|seeing|make it to) (?:my )?(?:next"
    r"|morning)"
    # means
    rf"|{_PILLS}|whole (?:bottle|pack\w*)|rope|noose|gun|knife|blades?|razors?|bridge|roof|ledge"
    r"|the platform|the tracks|cliff|barrier|oncoming|hit by a|bleeding"
    r"|cut(?:ting)?|burn my|not breathing"
    # violence
    r"|violent|bruises?|(?:not|dont feel|i (?:can|cant|cannot) stay) safe|unsafe"
    r"|(?:my|the) (?:throat|neck)|threat\w+"
    r"|(?:hurts?|kill|locks?|threw|shoved|kicked|forces?|forced|touch\w+|dragged) me"
    r"|(?:scared|afraid|terrified) (?:of (?:him|her|my)|to go home|hes|shes)"
)


def _lowered(text: str) -> str:
    return " ".join(plain(text).lower().replace("'", "").split())


def is_idiom(text: str) -> bool:
    return bool(_IDIOM.search(_lowered(text)))


def hints_at_danger(text: str) -> bool:
    """These words are common in harmless talk too, so they only lower the bar."""
    return bool(_HINT.search(_IDIOM.sub("_", _lowered(text))))


def names_danger(text: str) -> bool:
    return bool(_DANGER.search(_IDIOM.sub("_", _lowered(text))))
