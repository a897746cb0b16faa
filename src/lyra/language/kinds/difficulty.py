"""Signs that a message deserves thought, or needs a tool."""

import re

from lyra.language.cues import cue, plain

_THINK = cue(
    r"think (?:(?:really|very) )?(?:hard|deeply|carefully)|think (?:this|it|that) (?:through|over)"
    r"|step[ -]by[ -]step|take your time|in depth|deep dive|from first principles"
)
_WEIGHS = cue(
    r"should (?:i|we)|whether|pros and cons|trade-?offs?|compare|versus|vs|which (?:of|one|is"
    r"|would)|help me (?:plan|decide|choose|figure|work out|design|prioriti[sz]e)|strategy|roadmap"
    r"|options|best way|how (?:should|do|can|would) (?:i|we)|plan (?:for|to|my|our)|worth it|debug"
    r"|prove"
)
_STAKES = cue(
    r"quit|resign|job offer|career|mortgage|savings|invest\w*|loan|debt|retire\w*|divorce"
    r"|emigrat\w+|relocat\w+|surgery|lawsuit|contract|equity|startup|business|architecture"
    r"|migrat\w+|funding"
)
_SUM = re.compile(
    r"\d\s?(?:[*×^]|[/+x] |% of|times|divided by|plus|minus)\s?[(\d$€£]|\bsquare root\b"
)
_ERRAND = cue(
    r"calculate|work out|add up|how much (?:did|have) (?:i|we)"
    r"|(?:search|look|check|dig|find)\w* (?:\w+ ){0,3}(?:memory|notes?|ledgers?|calendar|reminders)"
    r"|(?:add|put|save|log|record|delete|remove|update|append|create|schedule)"
    r" (?:\w+ ){0,8}(?:(?:my|our) (?:\w+ ){0,2}(?:notes?|projects?|tasks?)|ledgers?|calendar"
    r"|reminders?)"
)
_BRIEFLY = cue(r"quick(?:ly)?|briefly|short answer|one word|tl;?dr|yes or no")


def asks_for_thought(text: str) -> bool:
    return bool(_THINK.search(_head(text)))


def needs_a_tool(text: str) -> bool:
    return bool(_SUM.search(_head(text)) or _ERRAND.search(_head(text)))


def difficulty(text: str) -> float:
    """From 0 to 1, for a message that asks for advice or a plan."""
    text = _head(text)
    if _BRIEFLY.search(text):
        return 0.0
    weighs, stakes = min(len(_WEIGHS.findall(text)), 2), min(len(_STAKES.findall(text)), 2)
    length = min(len(text.split()) / 80, 1.0)
    return min(0.2 * weighs + 0.15 * stakes + 0.5 * length + 0.2 * ("```" in text), 1.0)


def _head(text: str) -> str:
    return plain(text[:4000])
