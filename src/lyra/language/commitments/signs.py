"""The signs that the judge weighs: how much each counts is fitted, not set here."""

import re

from lyra.language.claims.roles import ROLE
from lyra.language.commitments.titles import OBLIGED, PROMISED, PUT_OFF
from lyra.language.commitments.vetoes import DONE, MOVED, OFF
from lyra.language.cues import MY, I, cue

BIRTHDAY = cue(
    r"birthdays?|b-?day|anniversary|anniv|name day|turn(?:s|ing) (?:\d+|one|two|\w+ty)"
    r"|(?<='s )\d0th"
)
DEADLINE = cue(
    r"due(?! at the)|deadline|expir\w+|(?:runs?|running) out|lapses?|closes|renew(?:s|al)|cut.?off"
    r"|no later|last (?:day|date|chance)|(?:have|got|gave me|given us) (?:until|till)|(?:by"
    r"|before) THEDAY|ends"
)
APPOINTMENT = cue(
    r"appointment|appt|apt|meeting|meet|interview|dentist|doctors?|dr|gp|vet|physio|therapy"
    r"|check.?up|exam|test|flight|train|ferry|haircut|class|lesson|session|shift|call with"
    r"|reservation|booked|booking|scheduled|surgery|scan|mri|hearing|court|viewing|inspection"
    r"|wedding|funeral|party|dinner|lunch|brunch|coffee|drinks|rehearsal|practice|presentation"
    r"|recital|gig|concert|seeing|\w+(?:ologist|iatrist|ician|opath|ometrist|oscopy)|consult\w*"
    r"|review|audition|standup|tickets|visit|coming|comes|delivery|fitting|service|conference"
    r"|workshop|demo|locked in|confirmed"
)
OWED = cue(
    rf"(?:^|{I} )(?:\w+ ){{0,2}}(?:{OBLIGED})(?= \w)|{PUT_OFF}|{PROMISED}|owe|overdue"
    r"|still (?:haven'?t|have not)(?= \w)|needs (?:\w+ing|a new)|putting (?:it|that|this) off"
)
_OFF = rf"{OFF}|any ?more|not (?:going|doing|gonna)|skipping|declined|said no|turned (?:\w+ )?down"
_DONE = rf"{DONE}|already|^done|early|out of the way"
CUES = {
    "self": cue(rf"{I}|me|us|ill|id"),
    "mine": cue(MY),
    "you": cue(r"you|your|you'?re|u|ur"),
    "obliged": cue(
        rf"(?:^|(?<=, )|(?<=\. )|{I} )(?:\w+ ){{0,2}}(?:{OBLIGED})|^(?:{OBLIGED})|i'?d better|owe"
    ),
    "must be": cue(
        r"(?:has|needs?|have) to (?:be|go)|needs \w+ing|(?:wants?|needs?|expects?) (?:me|us|the|an?"
        r"|my)"
    ),
    "put off": cue(rf"{PUT_OFF}|still (?:haven'?t|have not|need|have to|owe)|putting \w+ off"),
    "promised": cue(rf"{PROMISED}|promised|my turn|on the hook|i'?m (?:down|on) (?:for|to)"),
    "will": cue(
        rf"i'?ll|we'll|{I} (?:will|am|are)? ?(?:going to|gonna)|(?:i'?m|we'?re|i am) \w+ing"
    ),
    "have": cue(rf"(?:^|{I} )(?:have|got|have got) (?:an?|my|the|our|that)"),
    "doing": cue(r"^\w{2,}ing"),
    "birthday": BIRTHDAY,
    "deadline": DEADLINE,
    "appointment": APPOINTMENT,
    "chore": cue(
        r"call|ring|phone|e-?mail|text|pay|renew|book|send|submit|return|pick(?:ing)? up|collect"
        r"|buy|drop(?:ping)?|order|cancel|file|fix|clean|replace|refill|post|sign|bring|schedule"
        r"|reply|rent|bills?|tax(?:es)?|bins?|trash|insurance|passport|licen[cs]e|forms?|invoices?"
        r"|meds|back up"
    ),
    "other": cue(
        r"^(?:s?he|they)\b(?!(?:'ve)? (?:moved|pushed|rescheduled|bumped))(?:'?s|'?re|'ll|'ve)?"
        rf"|^(?:shes|hes|theyre|his|her|their)|(?:{ROLE}|someone(?: else)?"
        r"|people|everyone)(?:'?s)?"
        r" (?:is |are )?(?:has|have|(?!thing|evening|meeting)\w+ing|got|will|must|goes|flies|starts"
        r"|leaves|gets|said)"
    ),
    "theirs": cue(r"his|her|their|s?he|s?he'?s|they|they'?re"),
    "distant": cue(
        r"(?:friend|co-?worker|colleague|neighbou?r|cousin|room-?mate|housemate|boss|ex|uncle|aunt"
        r"|mate)(?:'s| has| is)(?! b-?day| birthday)|people|everyone|the \w+ says?"
    ),
    "lofty": cue(
        r"life|world|community|people|support|myself|ourselves|each other|better|more|dreams?"
        r"|goals?|passion|journey|positive|strong|motivated|health|time for|way to|stick (?:to"
        r"|with)"
    ),
    "public": cue(
        r"president|minister|government|election|senate|parliament|nasa|news|read that|heard"
        r"|saw that|season|episode|album|trailer|movie|film|premieres?|drops|comes out|releases?"
        r"|markets?|league|rain\w*|snow\w*|weather|forecast|sunny|storm|degrees|moon|eclipse|opens?"
        r"|closed"
    ),
    "past": cue(
        r"was|were|had(?! better)|did(?! say| get)|went|came|saw|took|met|ate|spent|felt|used to"
        r"|ago|died|flew|last(?! day| date)|back in|yesterday|missed|forgot|made|woke|slept|ran"
        r"|bought|left|since|earlier|won|lost"
    ),
    "ed": cue(
        rf"(?:^|{I} )(?:just |finally )?(?!need|promised|booked|agreed|volunteered"
        r"|signed)\w{2,}ed"
    ),
    "did": cue(
        rf"(?:^|^{I} )(?:just |finally |already )?(?:paid|sent|took|bought|did|went|had|met|saw|fed"
        r"|ran"
        r"|made|left|spoke|wrote|woke|got (?:to the|back|home|in)|(?!need|promised|booked|agreed"
        r"|managed|volunteered|signed|scheduled|committed|offered|confirmed|assured|supposed"
        r"|borrowed)\w{2,}ed)"
    ),
    "for me": cue(
        r"(?:wants?|needs?|see|fit|put|got|has|have|asked|expects?|expecting|gave|booked"
        r"|moved) (?:me|us)|on me|it'?s me|my (?:job|turn)|from (?:me|us)"
    ),
    "errand": cue(
        r"get (?:the|my|our|this|that|a|those) (?:\w+ ){1,2}(?:\w+ed|done|cut|looked)|a?round to"
        r"|\w+ back|at some (?:point|stage)|one of these days|eventually|when i (?:get|have)"
        r"|a new \w+|(?:to|gotta|should|must) (?:\w+ )?\w+ (?:up |out |off )?(?:the|my|our|that"
        r"|those) \w+"
    ),
    "named": re.compile(
        r"^(?!THEDAY)[A-Z][a-z]+(?:'s \w+ing| (?:is \w+ing|has|needs|said|promised))"
    ),
    "moved": MOVED,
    "not": cue(
        r"(?:not|no|never|\w+n't|dont|wont|cant|didnt|isnt|aint)(?! forget| miss| later| until"
        r"| believe)|^nothing|zero|i'?m free|day off"
    ),
    "off": cue(_OFF),
    "done": cue(_DONE),
    "if": cue(r"if|unless|whether|would|would'?ve|could|in case|in theory|were to|wouldn'?t"),
    "maybe": cue(
        r"might|maybe|perhaps|may|possibly|wish|hope|hoping|hopefully|some ?day|one day|dream"
        r"|tempted|thinking (?:of|about)|considering|(?:love|like|nice) to|wanna|want to|not sure"
        r"|dunno|idk"
    ),
    "asks": cue(
        r"^(?:what|whats|what's|when|where|who|why|how|which|is|are|does|did|do (?:i|you|we|they)"
        r"|can|could|should (?:i|we)|would|will|shall|any|was|am i)"
    ),
    "orders": cue(
        r"^(?:please |pls )?(?:write|tell|give|show|explain|list|convert|calculate|draft|make"
        r"|create|help|suggest|recommend|find|plan|generate|describe|summari[sz]e|compare|let'?s)"
        r"|need you to"
    ),
    "mental": cue(
        r"(?:to|gotta|must|should) (?:say|admit|know|understand|ask you|be honest|confess|vent"
        r"|think|stop|relax|learn|agree|disagree|laugh|love|believe|accept|calm|chill|figure|focus"
        r"|try|be|have|keep|stay|remember that|go(?: now)?$|run$|sleep|pee|see it|work on my)"
    ),
    "habit": cue(
        r"usually|always|normally|typically|often|sometimes|tend to|most|routine|generally"
    ),
    "feeling": cue(
        r"love|hate|like|enjoy|prefer|best|worst|favou?rite|feel\w*|tired|good|great|nice|fun|happy"
        r"|lovely|awful|bad|rough|boring|long|lazy|relax\w*|chill\w*|amazing|beautiful|weird"
    ),
    "made up": cue(
        r"in (?:my|the|our) (?:script|show|book|film)|skyrim|minecraft|stardew|d&?n?d|dm|npc|quest"
        r"|level|boss fight|character|in chapter|(?:next|this|last) chapter|story|plot|hero"
        r"|sims?|song|book's"
    ),
    "code": cue(
        r"code|function|script|sample|config|repo|asserts?|logs? shows?|error|cron|query|sql|python"
        r"|regex|json|column|variable|program"
    ),
    "now": cue(r"right now|rn|now|currently|atm|so far|this second|brb"),
}
# A sign for it counts for more where no sign speaks against it.
FOR = {"obliged", "put off", "promised", "birthday", "deadline", "appointment", "have", "for me"}
AGAINST = {
    "other",
    "distant",
    "public",
    "past",
    "did",
    "not",
    "if",
    "maybe",
    "asks",
    "mental",
    "habit",
    "made up",
    "code",
    "lofty",
}
AROUND = {
    "off": cue(_OFF),
    "done": cue(_DONE),
    "forgets": cue(
        r"forget\w*|keep missing|always miss|never remember|slip\w*|can'?t miss|late fee|fined?"
    ),
    **{name: CUES[name] for name in ("obliged", "if", "made up")},
}
