"""What in a message is the speaker's own word, and what is pasted, quoted, supposed or played."""

import re

from lyra.language.cues import blank, cue, plain

_PASTED = re.compile(
    r"```.*?(?:```|\Z)|\"\"\".*?(?:\"\"\"|\Z)"
    r"|^[ ]{0,8}(?:>|\$ |#{1,6} |//|[{}<]|\[[^\]\n]{1,40}\]|\d{4}-\d\d-\d\d[ T]\d\d:\d\d"
    r"|\d\d:\d\d:\d\d|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|TRACE|Traceback|File \")\b"
    r"|(?:From|To|Subject|User|Assistant|System|Human|AI|Q|A): |(?:def|import|class|SELECT) )[^\n]*"
    r"|^[^\n]{0,300}[{};] {0,8}$|`[^`\n]{1,300}`",
    re.DOTALL | re.MULTILINE,
)
# Three words or more, so that a title or a nickname stays.
_QUOTED = re.compile(
    r"\"(?=[^\"]{0,2000}?\b(?:i|i'm|im|my|we|our|me|you|your)\b)[^\"]{8,2000}\""
    r"|(?<!\w)'(?:[^'\n ]{1,40}(?:'\w{1,2})? ){2,60}[^'\n ]{1,40}'(?!\w)",
    re.IGNORECASE,
)
_PIECE = (
    r"story|stories|novel|poem|song|lyrics?|rap|script|screenplay|scene|monologue|dialogue|joke"
    r"|riddle|puzzle|limerick|haiku|fanfic|fable|skit|sketch|verse|chapter|tagline|slogan"
)
_TEXT = rf"{_PIECE}|text|sentences?|paragraph|e-?mail|letter|message|post|tweet|essay|bio|review"
# These make play of all that follows them.
_OPENS = cue(
    r"pretend(?:ing)?|role-?\s?play\w*|rp|let'?s (?:say|play|imagine|suppose)|act (?:as|like)"
    r"|(?<!i )(?<!can't )(?<!cant )(?:imagine|suppose|assume|assuming|picture this)(?! to\b)"
    r"|hypothetical\w*|what if|for (?:the sake of )?argument'?s?|thought experiment"
    r"|once upon a time|story ?time|knock knock|walks into a bar|you are (?:now )?(?:an?|my) \w+"
    r"|in (?:an?|another|some) (?:\w+ )?(?:universe|timeline|life|world|reality|dream)"
    r"|(?:had|have|having) (?:a|this|the) (?:\w+ ){0,2}(?:dream|nightmare)(?! of| to)|dreamt"
    r"|i dreamed|in (?:my|the) (?:dream|nightmare)|in character|(?:voice|style|persona) of"
    r"|(?:doing|do|here's|heres) my (?:best \w+|(?:\w+ ){0,3}impression)"
    r"|in (?:my|the|this|our) (?:\w+ )?(?:novel|story|game|campaign|fanfic|screenplay|sims?)"
    r"|(?:my|the) (?:\w+ )?(?:character|narrator|protagonist|villain|avatar)(?:'?s)?"
    r"|yeah,? right|sure,? and|as if"
    r"|(?:example|sample|practice|dummy|fake|test) (?:sentence|data|text|exercise|profile|user)"
    r"|how (?:do|would|to|can) (?:you |i |u )?(?:say|write)|translate|proofread|paraphrase"
    r"|(?:rewrite|rephrase|summari[sz]e|correct|fix|edit|check|improve|continue) (?:the following"
    rf"|this(?=\W*[:\n])|(?:this|the|my) (?:{_TEXT}|grammar)(?=[^.?\n]{{0,40}}[:\n]))"
    rf"|(?:{_TEXT}|spam|scam|homework|quiz|prompt|scenario|quote|line|caption|transcript|log"
    r"|(?:start|begin)(?:s|ning)? with|says|reads|wrote|goes)(?=[^.?!\n:]{0,40}:(?!\d|/))"
)
_OPENS_AT_START = re.compile(r"(?:^|(?<=[.!?\n]))\W{0,4}(?:so |ok |just )?say (?:i|we|my)\b", re.I)
# These do so wherever they stand.
_UNDOES = cue(
    r"(?:just|only|i'?m) (?:kidding|joking)|jk|/s|sarcas\w+|not really|not real|made (?:that|it) up"
    r"|(?:word|maths?|story|logic) (?:problem|puzzle)|riddle|worksheet|in this scenario"
    r"|(?:purely|just|all|thats|that's) (?:hypothetical|fiction|made up)|none of (?:that|this) is"
    r"|how many (?:\w+ ){0,3}(?:left|remain|altogether|in total)|how old (?:am i|is (?:he|she))"
    r"|what(?:'?s| is| film is| song is| movie is) (?:that|this|it) from|who said (?:that|it)"
    r"|(?:two truths|would you rather)"
)
_STAGED = re.compile(r"\s*\*\w[^*\n]{2,60} [^*\n]{1,60}\*")


def sincere(text: str) -> str:
    """The text with all else blanked out, so that places in it stay the same."""
    text = plain(text)
    for pattern in (_PASTED, _QUOTED):
        text = pattern.sub(lambda found: "\n" * len(found[0]), text)
    if _UNDOES.search(text) or _STAGED.match(text):
        return blank(text, 0, len(text))
    opened = [found.start() for p in (_OPENS, _OPENS_AT_START) if (found := p.search(text))]
    if not opened:
        return text
    # What leads up to it in the same clause belongs to it: "write a funny story: …".
    start = max(text.rfind(mark, 0, min(opened)) for mark in ".!?,\n") + 1
    return blank(text, start, len(text))
