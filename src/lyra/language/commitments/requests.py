"""Asking for a new reminder, and the commands that only look like it."""

import re

from lyra.language.cues import I, cue

_NOTE = r"(?:reminder|remider|remainder(?= (?:to|for))|nudge|ping|alert|alarm|heads.up|poke|prod)"
_REMIND = r"(?:remind|remnd|remid|reming|rmind|remine|remmind|rmd)"
_ASKS = cue(
    rf"(?:(?:remember|(?:don'?t|do not) forget) to )?{_REMIND} (?:me|us|myself)"
    r"|(?:ping|nudge|poke|prod|nag|bug|buzz|pester|alert|notify|badger|hassle|chase) me"
    r"|(?:don'?t|do not|never) let (?:me|us) (?:forget|miss|skip)"
    r"|(?:don'?t|do not) let (?:that|this|it)(?: one)? (?:die|slip|slide|drop)"
    r"|(?:make sure|ensure|see to it) (?:that )?(?:i|we)(?: (?:don'?t|do not) (?:forget|miss)"
    r"| remember)?(?! (?:understand|understood|got|have (?:this|it|that)|am|was|did|know)\b)"
    r"|help me (?:to )?(?:remember|not (?:to )?forget)|(?:note|memo|reminder) (?:to"
    r"|for) (?:my)?self|mental note|(?:make|leave) (?:me )?a note (?:for me )?to"
    r"|^\W{0,3}to.?dos?(?: list)?$|^todo|(?:be|get|being) (?:reminded|notified|nudged|pinged"
    r"|alerted)|(?:keep|need) reminding(?: me)?|(?:set|setup|make|create|add|schedule|put|give|send"
    r"|need|want|(?<!s )(?<!, )(?<!^)like|have|get|open|use|start|leave|pop|stick|do with|shoot"
    r"|drop|program|setting|making|creating|appreciate|love)(?: (?:me|us|up|in"
    r"|myself)){0,2} (?:(?:an?|another|one|some) )?"
    rf"(?:(?:new|quick|little|gentle|daily|weekly|monthly|recurring|wee) )?{_NOTE}(?! list)"
    r"(?: alarm)?(?: (?:set|made|created|added|up))*(?: for (?:me|myself))?"
    r"|^(?:please |pls )?(?:(?:an? )?new |another )?reminder(?! list| is| was| app)"
    rf"|^(?:please |pls )?{_REMIND}(?! (?:me|us|him|her|them)\b)|keep reminding"
    r"|keep me (?:honest|accountable)|hold me to|jog my memory|give me a (?:shout|buzz|kick)"
    r"|(?:don'?t|do not) forget to tell me|wake me(?: up)?|get on my case|keep on at me"
    rf"|{I} (?:don'?t|do not) want to forget|(?:put|pop|stick|add) (?:it|that|this) (?:on|in|to) my"
    r" (?:reminders|reminder list|calendar|diary)"
)
# These ask for a reminder only together with a time.
_LATER = cue(
    r"(?:tell|ask|message|text|warn|get|prompt) me(?! an? | how| what| why| the| some)"
    r"(?= (?:\S+ ){0,6}?to (?!what|how|the|a\b))|(?:tell|message|text|warn) me(?= (?:on|at|in) )"
    r"|(?:check (?:in )?(?:with|on)|follow up with|yell at|shout at|holler at) me|hit me up"
    r"|ask me(?= (?:\S+ ){0,4}?(?:if|whether|how|about))|let me know(?: when it'?s|(?= at | in \d))"
    r"|^(?:please |pls )?(?:remember|don'?t forget) to|^flag"
)
_VAGUELY = cue(r"later|in a (?:bit|while)")
_DENIED = cue(
    r"(?:don'?t|do not|no need|needn'?t|never|stop|quit|didn'?t|not|without|won'?t|forgot|failed"
    r"|used|did (?:you|i)|have i|do i|why|how (?:do|can|to|does|would)|thanks?(?: you)? for|they"
    r"|s?he|that|which|who|always|(?:asked|told) (?:you|u))"
    r"(?: (?:ever|even|need|want|have|to|you|i|will|would|can|bother|tell|ask))* $"
)
# What may stand right before words that are addressed to her.
_ADDRESSED = cue(
    r"(?:please|pls|plz|kindly|just|lyra|hey|hi|ok|okay|oh|also|and|then|now|yes|yeah|actually"
    r"|maybe|better|(?:you|u|ya)(?: (?:can|could|to|would|will|should|must|need to|have to|mind))?"
    rf"|(?:can|could|may) (?:i|we)|help me(?: to)?|let'?s|{I}(?: (?:would|will|could|really"
    r"|might))*"
    r"(?: (?:need|want|like|have|love) to)?|(?:need|want|like|possible|able|forget|remember) to|id"
    r"|ill) $"
)
_DESCRIBES = cue(r"(?:to|it|these|those|my \w+s) $")
_OF = re.compile(
    r" (?:of|the)\b(?! (?:this|that|it|something)\b)(?!.{0,40}(?:meeting|appointment|later|before"
    r"|ahead))",
    re.I,
)
_RECALLS = re.compile(
    r" (?:again,? )?(?:who|what|why|how|where|which|whether|whats|when (?:is|was|did|does"
    r"|my \w+ is$)|(?:so much|a lot|a bit|a little) of|of (?:my|the|all)(?: \w+)? (?:reminders?"
    r"|list|tasks|to.?do)|(?:of|about) (?:the (?:things?|items?|name|word|rules?|formula|steps"
    r"|difference|time (?:i|we|when))|what|how|when|someone|everything|all|myself)|the (?:name|word"
    r"|formula|rules?|difference))\b",
    re.IGNORECASE,
)
_ITEM = r"(?:reminders?|alarms?|nudges?|to.?do list)"
_COMMAND = re.compile(
    r"\W{0,4}(?:(?:ok|okay|hey|lyra|please|pls|actually|no|oh|and|can you|could you)\W{1,3}){0,4}"
    r"(?:snooze|postpone|reschedule|unsnooze|note that|note:|forget (?:what|about|that|everything)"
    r"|(?:make|move|push|change|shift|bump|switch) (?:that|it|this)(?! quick| short| fast| brief"
    r"| simple)\b|remind me (?:at|on|in|tomorrow)(?: \S+){0,2} instead\W*$"
    r"|(?:cancel|delete|remove|clear|move|push|change|drop|show|list|read"
    rf"|stop) [^.\n]{{0,50}}{_ITEM}"
    r"|log [-+$£€]?\d|(?:start|create|open) a (?:new )?project|we(?:'ve)? decided (?:on|that)"
    r"|add (?!an? (?:new )?reminder)[^.\n]{1,80} to (?!my (?:reminder|calendar))\w)",
    re.IGNORECASE,
)
ADDS = cue(
    r"(?:add|put) (?P<what>[^.\n]{1,100}?) (?:to|on|in) my (?:list of )?(?:reminders?|calendar)"
    r"(?: list)?"
)
TOPIC = cue(
    r"(?:the )?(?:next time|whenever|when|if) (?:that )?(?:(?:we|i)(?:'re|'m| are| am)? (?:next )?"
    r"(?:(?:talk|chat|speak|ask|go on)(?:ing)?(?: to you| you)? about|discuss(?:ing)?|mention"
    r"|bring up|get (?:back )?(?:on ?to|to)|work(?:ing)? on) (?P<a>[\w' -]{1,60}?)"
    r"(?= again|[,.!?\n]| (?:please|pls|can you|remind|tell|ask|nudge|ping|to|make sure)\b|$)"
    r"|(?P<b>[\w' -]{1,40}?) comes up)(?: again)?"
)


def commands(text: str) -> bool:
    """Whether it starts by working on reminders, notes or projects that other code looks after."""
    return bool(_COMMAND.match(text))


def request(clause: str, timed: bool) -> re.Match[str] | None:
    """The words that ask. `timed` says that the clause names a time to come, or a topic."""
    found = ADDS.search(clause) or _ASKS.search(clause)
    if not found and (timed or _VAGUELY.search(clause)):
        found = _LATER.search(clause)
    if not found:
        return None
    before, after = clause[: found.start()][-60:], clause[found.end() :]
    if _RECALLS.match(after) or re.match(r"(?:what|which|where|when did)\b", before, re.I):
        return None
    if _DENIED.search(before) or (_OF.match(after) and not timed):
        return None
    if found[0].lower().startswith(("make sure", "ensure", "see to")):
        own_resolve = re.search(r"\b(?:to|i|i'll|we|let's) $", before, re.IGNORECASE)
        return found if not own_resolve and (timed or not before) else None
    if not before or _ADDRESSED.search(before) or found.re is ADDS:
        return found
    # Run on without a stop: "bins go out tonight remind me", but not "photos remind me of June".
    describes = _DESCRIBES.search(before) or after.startswith(" of ")
    return found if not describes and (timed or not after or after.startswith(" to ")) else None
