"""What a run of digits and separators, or of number words, can mean."""

import re
from decimal import Decimal

MOST_DIGITS = 28  # what Decimal works with exactly
POWERS = {
    "k": 3,
    "thousand": 3,
    "m": 6,
    "mn": 6,
    "mio": 6,
    "million": 6,
    "millions": 6,
    "millionen": 6,
    "bn": 9,
    "mrd": 9,
    "billion": 9,
}
_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: number for number, word in enumerate(f"{_UNITS} {_TEENS}".split())}
_WORDS |= {word: number * 10 for number, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})[- ](?:{'|'.join(_UNITS.split()[1:])})|{'|'.join(_WORDS)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
IN_WORDS = rf"\b(?ai:(?:{_BELOW_100}|a(?= {_SCALE}))(?: {_SCALE}(?:(?: and)? {_BELOW_100})?){{0,5}})(?!\w)"


def read_digits(run: str) -> tuple[Decimal, ...]:
    """Two readings for 1.234, and none for 1.2.3. A comma before three digits groups them, as it does in English."""
    if sum(map(str.isdigit, run)) > MOST_DIGITS:
        return ()
    readings = []
    for point, group in ((".", "[,' ]"), (",", "[.' ]")):
        whole, _, fraction = run.partition(point)
        in_threes = rf"[1-9][0-9]{{0,2}}({group})[0-9]{{3}}(?:\1[0-9]{{3}})*"
        in_lakhs = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
        if re.fullmatch(rf"[0-9]*|{in_threes}|{in_lakhs}", whole) and re.fullmatch("[0-9]*", fraction):
            readings.append(Decimal(f"{re.sub('[^0-9]', '', whole)}.{fraction}"))
    return tuple(dict.fromkeys(readings if "." in run else readings[:1]))


def read_words(words: str) -> Decimal:
    total = group = 0
    for word in re.split("[- ]", words.lower()):
        if word not in _SCALES:
            group += _WORDS.get(word, 1 if word == "a" else 0)
        elif _SCALES[word] < 1000:
            group *= _SCALES[word]
        else:
            total, group = total + group * _SCALES[word], 0
    return Decimal(total + group)
