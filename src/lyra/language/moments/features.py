"""The cues and words of a message that its moment is judged by."""

import re

from lyra.language.cues import cue, plain
from lyra.language.moments.danger import hints_at_danger

EXCERPT = 800  # characters
_COUNT = r"(?:\d+|an?|one|two|three|four|five|ten|fifteen|twenty|thirty|a few|half an)"
_SPAN = r"(?:sec(?:ond)?s?|min(?:ute)?s?|hour)"
_CUES = {
    "swearing": r"fuck\w*|shit\w*|bullshit|damn\w*|goddamn\w*|bloody|ffs|wtf|crap|the hell|to hell"
    r"|(?:god|christ)s sake|screw (?:it|this|the|that|them|him|her|you)|sod (?:it|this)",
    "insult": r"idiot\w*|stupid|moron\w*|useless|garbage|trash|donkeys?|clowns?|pathetic|rigged"
    r"|worthless|shut up|dumb|bastards?|assholes?|incompetent|liar|lied",
    "rage": r"furious|fuming|livid|rag(?:e|ing)|seething|steaming|pissed|so (?:angry|mad)|boiling"
    r"|seeing red|on tilt|tilted|tilting|explode|smash|punch|scream\w*|how dare|i swear"
    r"|los(?:e|ing) (?:it|my mind)",
    "fed up": r"(?:im|am|so) done|had (?:it|enough)|sick (?:of|and)|fed up|thats it|last straw"
    r"|dont (?:even )?care|how many times|one more time|every (?:single )?time|never listen",
    "rash": r"(?:win|get|make) (?:it|it all|my money|everything) back|get (?:even|back at)|revenge"
    r"|chas(?:e|ing)|doubling|all in|rebuying|reloading|reply all|moving up|show them|not leaving"
    r"|im (?:just )?(?:quitt|delet|sell|block|burn|wip|cancell?|uninstall|throw|ripp|shov|dump)ing",
    "spiral": r"spiral\w*|cant stop|wont stop|over and over|round and round|in circles|looping"
    r"|cant think",
    "intent": r"im (?:going to|gonna|about to)|stop me|talk me (?:down|out)",
    "again": r"again|always|never|(?:third|fourth|fifth|tenth|\d+th) time|\w+ times|in a row",
    "hurry": r"asap|urgent\w*|hurry|immediately|(?:this|any) (?:minute|second|instant|moment)"
    r"|no time|time sensitive|as we speak|running out of time|(?:help|answer|tell)(?: me)? now"
    r"|(?<!a )quick(?:ly)?(?! (?:question|one|note|thought))|fast(?:est)?|(?<!an )emergency",
    "countdown": rf"(?:in|within|have|got|next) {_COUNT} {_SPAN}|{_SPAN} (?:left|to go)"
    r"|(?:due|closes|expires|deadline is|by) (?:at |in )?(?:noon|midnight|tonight|today|\d+)",
    "now": r"right now|now|rn|about to|waiting",
    "crisis": r"(?:is|are|went) down|outage|flood\w*|on fire|ambulance|panic\w*|cant breathe"
    r"|locked out|what do i (?:do|say)|prod|production|hacked|freaking out",
    "plea": r"please|help|i need|talk to me|stay with me|say something",
    "no hurry": r"no (?:rush|hurry)|whenever|calmly|next (?:week|month|year)|some ?day|eventually",
    "joking": r"lol|lmao|ha(?:ha)+|hehe|jk|rofl|brb|btw|omg",
    "feeling": r"i (?:just |still |really )?(?:feel|felt)|feeling|my heart|cry\w*|cried|tears"
    r"|sob\w*",
    "pain": r"sad|lonely|alone|miss(?:ed)? (?:him|her|them|my)|scared|afraid|terrified|anxious"
    r"|hurts?|worr\w+|ashamed|guilty|depress\w+|griev\w+|grief|awful|overwhelm\w+|dread\w*|gutted"
    r"|numb|devastat\w+|heartbroken|miserable|exhausted|nervous|hopeless|upset|jealous"
    r"|embarrass\w+",
    "loss": r"died|passed away|funeral|divorce\w*|broke up|dumped|laid off|fired|rejected|cancer"
    r"|diagnos\w+|hospital|surgery|failed|lost|miscarriage|cheated",
    "joy": r"happy|proud|relie(?:f|ved)|grateful|thrilled|excited|loved?|amazing|wonderful|glad"
    r"|engaged|promoted|delighted|brilliant|hopeful",
    "kin": r"mum|mom|dad|mother|father|wife|husband|partner|son|daughter|sister|brother|friends?"
    r"|ex|family|he|she|him|her",
    "advice": r"should (?:i|we)|how (?:do|can|should|would) (?:i|we)|help me|best|better|worth"
    r"|which|figure out|work out|where do i|what do i|options?|pros and cons",
    "planning": r"plan\w*|strateg\w+|budget\w*|prioriti[sz]e|decide|compare|steps?|schedule|goals?"
    r"|approach|risks?|trade-?offs?|outline|structure|negotiat\w+|invest\w*|pric\w+|roadmap",
    "craft": r"code\w*|bug|deploy\w*|server|database|api|function|script|query|tests?|build|repo"
    r"|range|fold|river|flop\w*|bankroll|blinds?|client|customers?|launch|salary|mortgage",
    "big question": r"meaning\w*|exist\w*|universe|conscious\w*|free will|mortal\w*|death|souls?"
    r"|purpose|moral\w*|reality|real|fate|etern\w+|infinite|forever|the point|matters?|god|truly",
    "everyone": r"we|us|humans?|humanity|people|life|lives|anything|nothing|everything|person",
    "you": r"you|youre|youve|yourself|u",
    "of her": r"your|yourself|(?:are|were|do|did) you|you (?:are|were|said|keep|forgot|got|sound)",
    "her workings": r"ai|bot|model|llm|memory|remember\w*|prompt|trained|programm\w+|lyra|tone"
    r"|repl(?:y|ies)|answers|responses?|(?:this|our) (?:chats?|conversations?)|i (?:said|asked"
    r"|meant)",
    "errand": r"remind me|shopping list|calendar|note that",
}
_PATTERNS = {f"<{name}>": cue(pattern) for name, pattern in _CUES.items()}
_HEAT = {"<swearing>", "<insult>", "<rage>", "<fed up>", "<rash>", "<spiral>"}
_HASTE = {"<hurry>", "<countdown>"}
_SHOUT = re.compile(r"\b(?:[A-Z]{5,}|NOW?|STOP|HATE|DONE|WHY|ALL|NOT|SO|YOU)\b")
_WORD = re.compile(r"[a-z]+")


def excerpt(text: str) -> str:
    """The start and end of the prose. Pasted code says nothing of how someone is."""
    prose = " ".join(" code ".join(plain(text).split("```")[::2]).split())
    half = EXCERPT // 2
    return prose if len(prose) <= EXCERPT else f"{prose[:half]} {prose[-half:]}"


def features(text: str) -> set[str]:
    low = text.lower().replace("'", "")
    words = _WORD.findall(low)
    found = {name for name, pattern in _PATTERNS.items() if pattern.search(low)}
    triples = list(zip(words, words[1:], words[2:], strict=False))
    marks = {
        "<shouting>": _SHOUT.search(text),
        "<marks>": re.search(r"[!?]{2}", text),
        "<short>": len(words) <= 5,
        "<repeats>": len(set(triples)) < len(triples),
        "<heat>": found & _HEAT,
        "<more heat>": len(found & _HEAT) > 1,
        "<ominous>": hints_at_danger(text),
        "<haste>": found & _HASTE,
        "<pleading now>": "<now>" in found and found & {"<plea>", "<crisis>"},
    }
    found |= {name for name, present in marks.items() if present}
    return found | {word[:6] for word in words} | {f"^{word}" for word in words[:1]}
