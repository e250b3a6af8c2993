"""Reads what a line says about itself: ticked, struck out, waiting, hedged or empty."""

import re
from enum import Enum, auto


class Mark(Enum):
    OPEN = auto()
    DONE = auto()
    DROPPED = auto()
    FAILED = auto()


_TICK = "[✅✔✓☑☒]\ufe0f?"
_DONE = (
    "done|completed?|finished|fixed|resolved|merged|shipped|answered|closed|erledigt|fertig|fait|terminée?|hecho"
    "|completad[oa]|feito|concluíd[oa]|已完成|完成|完了|済み?"
)
_DROPPED = (
    "shelved|dropped|abandoned|cancell?ed|deferred|postponed|skipped|obsolete|superseded|on hold|won['’]?t (?:do|fix)"
    "|no longer needed|not needed|verworfen|abandonné|annulé|descartado|cancelado|已取消|搁置|中止|見送り"
)


def _stated(words: str) -> re.Pattern[str]:
    """Matches a status word where it stands apart from the sentence, so not in "check that the job is done"."""
    word = f"(?:{words})"
    return re.compile(
        rf"[(\[（【](?:already )?{word}(?:[,:;][^()\[\]]{{0,60}}| (?:in|on|by|\d)[^()\[\]]{{0,60}})?[)\]）】]"
        rf"|(?:^|[:：] ?|[—–] ?| -+ )(?:already )?{word}(?:[.!。]?$|[;,]| ?[—–(]| - )"
        rf"|^{word}[:：]|\b{word}: (?:true|yes)\b",
        re.IGNORECASE,
    )


# A box is markup and leaves the text. A status word is part of it and stays.
_BOXES = (
    (Mark.DONE, re.compile(rf"(?:\[[xX✓✔]\](?!\()|{_TICK})\s*")),
    (Mark.OPEN, re.compile("(?:\\[ ?\\](?!\\()|[☐⬜🔲]\ufe0f?)\\s*")),
    (Mark.DROPPED, re.compile(r"\[-\]\s*")),
)
_STATUSES = (
    (Mark.DROPPED, _stated(_DROPPED)),
    (Mark.DONE, _stated(_DONE)),
    (Mark.DONE, re.compile(rf"(?:[:：—] ?{_TICK}|{_TICK}$|^DONE\b| DONE$|\bpasses: true\b|: \[[xX]\])")),
    (Mark.OPEN, re.compile(r"; (?:status: (?:to ?do|open|pending|not started)|(?:done|passes): false)(?:;|$)", re.I)),
    (Mark.FAILED, re.compile(r"^(?:I |We )?(?:already )?tried\b.*\b(?:fail|did ?n[o'’]t|no (?:eff|chan|luck))", re.I)),
)
_STRUCK = re.compile(r"~~([^~]+)~~")
_WAITING = re.compile(r"\b(?:waiting (?:on|for)|blocked (?:on|by)|awaiting)[: ]+(\S.*)", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|presumably|likely|might|(?:may|could) (?:be|have)|seems?|appears? to"
    r"|suspect(?:ed)?|(?:i|we) (?:think|believe|guess|assume)|not sure|unverified|unconfirmed|untested"
    r"|vielleicht|vermutlich|wahrscheinlich|peut-être|probablement|quizás?|tal vez|probablemente|talvez"
    r"|provavelmente)\b|可能(?!です)|也许|大概|かもしれ|おそらく|たぶん|[?？]$",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"(?:none|nothing|null|n/a|tbd|no (?:known |open )?(?:blockers?|constraints|questions|jobs)|keine?|aucune?|rien"
    r"|ningun[oa]|nada|nenhuma?|无|暂无|没有|なし|特になし)"
    r"(?: (?:yet|so far|currently|known|identified|running|right now|at (?:the moment|present|this time)))?"
    r"(?:$|[.。!;,)]| [—–(-])",
    re.IGNORECASE,
)


def read_mark(text: str) -> tuple[Mark | None, str]:
    """The line's mark, and its text without the box or the strike-through."""
    boxed = None
    for mark, box in _BOXES:
        if match := box.match(text):
            boxed, text = mark, text[match.end() :]
            break
    if _STRUCK.match(text):
        text = _STRUCK.sub(r"\1", text)
        boxed = Mark.DONE if boxed is Mark.DONE else Mark.DROPPED
    stated = next((mark for mark, status in _STATUSES if status.search(text)), None)
    if boxed is Mark.OPEN:
        return (Mark.DROPPED if stated is Mark.DROPPED else boxed), text
    return stated or boxed, text


def awaited(text: str) -> str | None:
    """What the line says that it is waiting for."""
    match = _WAITING.search(text)
    return match[1].rstrip(".") if match else None


def starts_with_waiting(text: str) -> bool:
    return _WAITING.match(text) is not None


def is_hedged(text: str) -> bool:
    return _HEDGE.search(text) is not None


def says_nothing(text: str) -> bool:
    """True of the "None." that fills an empty section."""
    return _NOTHING.match(text.lstrip("(")) is not None or not text.strip("-—–.… ")
