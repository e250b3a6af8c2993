"""Writes a cell's value as its number format shows it, with English separators and ISO dates."""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_PIECE = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|[eE][+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_LONGEST_FORMAT = 255
_WIDE = Context(prec=1000, rounding=ROUND_HALF_UP)


def as_shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # Excel keeps 15 digits, which hides the noise of binary fractions.
        return _number(Decimal(f"{value:.15g}"), number_format[:_LONGEST_FORMAT])
    if isinstance(value, datetime.datetime):
        shows_time = any(piece.lower() in ("h", "s") for piece in _sections(number_format[:_LONGEST_FORMAT])[0])
        return f"{value.date()} {_clock(value.time())}" if shows_time else str(value.date())
    if isinstance(value, datetime.time):
        return _clock(value)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return str(value)


def _clock(time: datetime.time) -> str:
    return time.isoformat("seconds" if time.second else "minutes")


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for piece in _PIECE.findall(number_format):
        if piece == ";":
            sections.append([])
        else:
            sections[-1].append(piece)
    return sections


def _section_for(number: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The section that applies, and whether it marks a negative number in its own way."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _COMPARE[condition[1]](number, Decimal(condition[2])):
                return section, "-" in map(_literal, section)
    elif number < 0 and len(sections) > 1:
        # Red alone would be lost in plain text, and the minus with it.
        return sections[1], bool(re.search(r"[-−(▲△]|CR|DR", "".join(map(_literal, sections[1]))))
    elif number == 0 and len(sections) > 2:
        return sections[2], False
    return sections[0], False


def _number(number: Decimal, number_format: str) -> str:
    pieces, signed = _section_for(number, _sections(number_format))
    slots = [at for at, piece in enumerate(pieces) if piece in (*_DIGITS, "@") or piece.lower() == "general"]
    if not slots:
        return "".join(map(_literal, pieces)).strip()
    first, last = slots[0], slots[-1] + 1
    first -= pieces[first - 1 : first] == ["."]
    size = abs(number) * 100 ** pieces.count("%")
    while pieces[last : last + 1] == [","]:
        size, last = size / 1000, last + 1
    before, after = ("".join(map(_literal, part)) for part in (pieces[:first], pieces[last:]))
    sign = "-" if number < 0 and not signed else ""
    return f"{sign}{before}{_figure(size, pieces[first:last])}{after}".strip()


def _figure(size: Decimal, pieces: list[str]) -> str:
    if pieces[0].lower() in ("general", "@") or any(piece.upper() in ("/", "E+", "E-") for piece in pieces):
        return f"{size.normalize():f}"
    point = pieces.index(".") if "." in pieces else len(pieces)
    whole, fraction = pieces[:point], [piece for piece in pieces[point:] if piece in _DIGITS]
    digits, _, decimals = f"{size.quantize(Decimal(10) ** -len(fraction), context=_WIDE):f}".partition(".")
    digits = digits.lstrip("0").zfill(whole.count("0"))
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    grouped = "," in "".join(whole).rstrip(",")
    return (f"{int(digits):,}" if grouped and digits else _fill(whole, digits)) + (f".{decimals}" if decimals else "")


def _fill(pieces: list[str], digits: str) -> str:
    """Puts the digits into their slots from the right, as in 000-0000."""
    shown = ""
    for piece in reversed(pieces):
        if piece in _DIGITS:
            digits, shown = digits[:-1], digits[-1:] + shown
        elif piece != ",":
            shown = _literal(piece) + shown
    return digits + shown


def _literal(piece: str) -> str:
    if piece.startswith("["):
        return piece[2:-1].partition("-")[0] if piece.startswith("[$") else ""
    if piece.startswith(("_", "*")):
        return " " if piece == "* " else ""
    return piece[1:] if piece.startswith("\\") else piece.strip('"')
