"""Wording that says how an errand stands."""

from lyra.language.claims.roles import ROLE
from lyra.language.cues import cue

NOT = r"(?:not|never|cannot|(?:have|has|had|did|do|does|is|are|was|wo|ca|could|ai|sha)n'?t)"
PAST = (
    r"\w{2,}[^e\W]ed|did|got|went|sent|paid|bought|took|made|rang|spoke|wrote|gave|put|ran|saw|met"
    r"|rewrote|told|swept|fed|hung|cut|had|came|brought|built|sold|caught|gone|taken|written|spoken"
    r"|given"
)
CANCELS = {
    "needless": cue(
        rf"no (?:need|longer|point|more)|{NOT} (?:\w+ )?(?:need(?:ed)?|have to|necessary|required"
        r"|bother\w*|worry|happening|going (?:ahead|out)|wish to|intend|my problem)|need ?n'?t"
        r"|need not|unnecessary|moot|any ?more|after all|off the (?:table|hook|cards)|waived"
        r"|no [\w ]{1,30} (?:needed|required|wanted|necessary|for me)"
    ),
    "without": cue(
        r"^(?:so )?(?:there (?:is|are) |there's )?no thing(?: to \w+| for (?:me|us)| now)?$"
        r"|no reason to|pointless|irrelevant|obsolete|redundant|disregard|reminder can go"
        r"|(?:me|us) not to(?! forget)|lapse|(?:keeping|decided to keep) (?:the thing|it|them)"
    ),
    "drop": cue(
        rf"(?<!n't )(?<!nt )(?<!not )(?<!me )(?<!i )(?:forget|scrap|scratch|skip|ditch|nix|ignore)"
        r"|never ?mind|nvm|(?:drop|cancel|delete|remove|kill|bin|clear|lose"
        r"|rid of) (?:[\w']+ ){0,6}"
        rf"(?:reminder|nudge|list)|(?:stop|{NOT}) (?:remind|nag|bug)\w*|off (?:my|the) list"
        r"|(?:drop|cancel|delete|remove) (?:that|it)|^(?:please |you can )?(?:drop|cancel|delete)"
    ),
    "off": cue(
        r"cancell?ed|called (?:\w+ )?off|(?:is|are|'s|s) off(?! to)|fell through|scrapped|axed"
        r"|shelved|abandoned|withdr[ae]wn?|pulled out|backed out|dropped out|ditch(?:ed|ing)"
        r"|pulled the plug|(?<!keep )skipping|scrapping|dropping the"
    ),
    "decided": cue(
        r"decided (?:against|not)|changed (?:my|our) minds?|(?:gave|given|giving) up|opted out"
        r"|(?:i'?m|we'?re|am|are|^) ?not (?:going|gonna|\w{2,}ing)|(?:won'?t|will not|shall not) be"
    ),
}
DONE = {
    "done": cue(
        r"done|sorted|finished|handled|complete[d]?|dealt with|(?:taken|took) care of|all set"
        r"|(?:tick|cross|check)(?:ed)? (?:\w+ ){0,4}off|out of the way|(?:went|gone) (?:through"
        r"|out)|squared away|wrapped up|knocked out|managed to|got a?round to|in the (?:post|mail"
        r"|bag)"
    ),
    "past": cue(PAST),
    "at last": cue(r"finally|at last|already|just|phew|officially|yay|relief"),
    "back": cue(
        r"back from|(?:is|are|'s) (?:all )?(?:in|out|up|back|over|clean)|went (?:\w+ )?(?:well"
        r"|fine)"
    ),
}
# Any of these in the clause itself keeps a reminder open, unless it is called off.
HOLDS = {
    "not": cue(rf"{NOT}|no luck|nobody|no one|nothing|nowhere|neither|un(?:paid|done|sent)"),
    "to do": cue(
        r"(?:need|needs|have|has|got|want|wanted|ought|yet|meant|meaning|supposed|about|time) to"
        r"|gotta|must|should|still|yet|needs|remind me|overdue|pending|outstanding"
    ),
    "plan": cue(
        r"will|\w+'ll|ill|gonna|going to|plan(?:s|ning|ned)?|tomorrow|tmrw?|later|soon|getting"
        r"|^(?:i'?m )?on (?:my|the) way|ready to|asking|wants|heading|thinking|thought about"
        r"|considering|considered"
    ),
    "failed": cue(
        r"tried|trying|attempt\w*|failed|forgot\w*|missed|voicemail|no answer|on hold|sold out"
        r"|out of stock|(?:was|were) (?:closed|shut|down)|crashed|declined|bounced|rejected|worse"
        r"|wrong|a go at|fully booked|died|froze|jammed|blocked|refused|timed out|error|no luck"
        r"|engaged|(?:were|was) out of"
    ),
}
# These keep it open whatever else is said.
BARS = {
    "partly": cue(
        r"half\w*|part(?:ly|ially|way)|almost|nearly|most(?:ly)?|started(?! working)|starting|began"
        r"|begun|a start|so far|in progress|working on|(?:some|part|one|two|three|\d+) of|\w+ to go"
        r"|(?:pages?|paragraphs?|chapters?|bit|third|quarter) of|a dent|as far as|except|the rest"
        r"|\d+ ?(?:%|percent)|middle of"
    ),
    "unreal": cue(
        r"if|unless|wish(?! to)|hope\w*|maybe|might|perhaps|probably|would|once|whether|not sure"
        r"|wonder\w*|tempted|(?:should|could)(?:'ve| have)|i think|thought i(?:'?d)?|as soon as"
        r"|until|can'?t remember|lied"
    ),
    "put off": cue(
        r"postpon\w+|resched\w+|(?:moved|pushed|bumped|shifted) (?:[\w']+ ){0,4}(?:to|back)|delayed"
        r"|put(?:ting)? (?:[\w']+ ){0,3}off|snooze\w*|can wait|for (?:now|today|tonight)|extension"
        r"|another day|till"
    ),
    "not now": cue(rf"{NOT} (?:[\w']+ ){{1,5}}(?:today|tonight|right now)|fully (?:booked|did)"),
    "keep": cue(
        rf"{NOT} (?:let me |you )?(?:forget|cancel|drop|delete|remove|cancell?ed|tick|mark)"
        r"|(?:keep|leave) (?:[\w']+ ){0,4}reminder|still (?:on|need|needs|have to|stands)"
        r"|remind me again|keep reminding"
    ),
}
# In a clause close by, these take back what seemed done.
UNDONE = cue(
    r"redo|rebook|start(?:ing)? over|roll(?:ed)? back|bounced|so i thought|apparently not"
    r"|(?:do|try) (?:it |that )?again|(?:\d+|two|three|four|five|six) (?:more|left|to go)"
    rf"|still to (?:go|do)|^(?:but )?(?:i )?{NOT}$|^no$|^nope$|no answer|voicemail|^except"
    r"|(?:sold|(?:they'?d|they|had) r[au]n) out|out of stock|(?:was|were) (?:closed|shut|down)"
    r"|no luck|declined|made it worse|chickened out|(?:deleted|undid) it|but (?:\w+ ){0,2}(?:failed"
    r"|forgot)"
    rf"|{NOT} (?:work|fit|go through)|^(?:but |so )?(?:i |just |will |still )*(?:need"
    r"|have) to \w+ it|in my dreams"
)
ASKS = cue(
    r"^(?:(?:so|and|hey|ok|btw) )?(?:how|what'?s?|when (?:is|do|did|should|was)|where|why|which|who"
    r"|(?:did|have|had|do|should|can|could|shall|am) (?:i|we)|(?:did|do|have) you"
    r"|(?:is|was|has|does|are) (?:it|the|my|there|that)|any (?:tips|idea|advice))"
)
THEIRS = cue(r"his|her (?!(?:a|the|back|up|about)\b)\w+|their|hers|theirs")
SOMEONE = cue(
    rf"^(?:\w+ )?(?:(?:my|our|the|a) (?:\w+ )?)?(?:{ROLE}|he|she|someone|everyone(?: else)?)"
    rf"(?:'s)? (?:(?:has|just|finally|already) )*(?:{PAST})"
)
FOR_ME = cue(r"for (?:me|us)|on my behalf|beat me to|(?:him|her|them)sel(?:f|ves)")
POINTS_BACK = cue(r"it|it'?s|that|that'?s|them|they|they'?re|one|reminder|those|he|she")
