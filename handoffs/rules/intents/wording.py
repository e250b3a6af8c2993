"""A message as clauses of plain lower-case words, without its signature."""

import re
import unicodedata
from dataclasses import dataclass

from handoffs.rules.intents.spelling import respell
from handoffs.rules.intents.vocabulary import LOADED_WORDS

_APOSTROPHES = str.maketrans(dict.fromkeys("‘’ʼ´`", "'") | dict.fromkeys("\ufe0f\ufeff\u200b\u200d\r"))
_SIGN_OFF = re.compile(
    r"(?i:\b(?:thanks|thank you|thx|cheers|ta|regards|rgds|best|wishes|sincerely|faithfully|br)\b[,.!]?\s)|\s[-–—]|\n"
)
_GREETED = re.compile(r"\A\s*(?i:hi|hello|hey|dear|(?:good )?(?:morning|afternoon)) ([A-Z][a-z]+)(?=[,!\n]| [-–—])")
_DEVICE_NOTE = re.compile(r"\bsent from my \w+( phone)?\W*\Z", re.IGNORECASE)
_LONGEST_SIGNATURE = 120  # characters
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{50}[a-z])\n(?=[a-z])")
_SMILEY = re.compile(r":-?[)(]")
_TOKEN = re.compile(r"\d+(?:[:.,]\d+)*\w*|w/|\w+(?:'\w+)*|\S|\n")
_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_PAUSES = frozenset(".,;:!?-–—()*")
# These may turn an order into a joke, a question or its opposite, so they stay as words that no order includes.
_DOUBTFUL_EMOJI = frozenset("😂🤣😉😜😝😛😆😏🙃🤪🤔🤷🤡🚫🙅👎")
_QUESTION_MARKS = frozenset("?❓❔")


@dataclass(frozen=True)
class Clause:
    words: tuple[str, ...]
    asked: bool  # a question mark ends its sentence


def _is_signature(text: str) -> bool:
    words = re.findall(r"[^\s,.|&-]+", text)
    return 0 < len(words) <= 8 and all(
        word.replace("'", "").isalpha()
        and (word[0].isupper() or (word == "of" and word != words[0]))
        and (len(word) <= 2 or not word.isupper())
        and LOADED_WORDS.isdisjoint(respell(word.lower()))
        for word in words
    )


def _without_names(text: str) -> str:
    text = _DEVICE_NOTE.sub("", text).strip()
    if (greeted := _GREETED.match(text)) and _is_signature(greeted[1]):
        text = "hi" + text[greeted.end() :]
    for sign_off in _SIGN_OFF.finditer(text, max(0, len(text) - _LONGEST_SIGNATURE)):
        # Without a closing word, only a finished sentence shows that a name is not what the order is about.
        closed = sign_off[0][0].isalpha() or text[: sign_off.start()].rstrip().endswith((".", "!", "?"))
        if closed and _is_signature(text[sign_off.end() :]):
            return text[: sign_off.end()]
    return text


def _is_pause(token: str) -> bool:
    if len(token) > 1 or token in _DOUBTFUL_EMOJI:
        return False
    return token in _PAUSES or token in _QUESTION_MARKS or token == "\n" or unicodedata.category(token) in ("So", "Sk")


def clauses_of(text: str) -> list[Clause]:
    # One character at a time: normalising a long run of combining marks at once is quadratic.
    text = _without_names("".join(unicodedata.normalize("NFKC", char) for char in text.translate(_APOSTROPHES)))
    text = _HYPHEN.sub(" ", _SMILEY.sub(".", _WRAPPED_LINE.sub(" ", text))).casefold()
    clauses: list[Clause] = []
    words: list[str] = []
    asked = False
    # Backwards, since a question mark governs the clauses before it.
    for token in reversed([".", *_TOKEN.findall(text)]):
        if not _is_pause(token):
            words.extend(reversed(respell(token)))
            continue
        if words:
            clauses.append(Clause(tuple(reversed(words)), asked))
            words = []
            asked = asked and token not in ".!\n"
        asked = asked or token in _QUESTION_MARKS
    return clauses[::-1]
