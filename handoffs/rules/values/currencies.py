"""Currencies, and the marks that stand for them beside a number."""

import re

_ISO_4217 = """
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP
    CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR
    ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT
    MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD
    SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND
    VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG
"""
CODES = frozenset(_ISO_4217.split())
# "TOP 10", "PHP 8" and "2 AMD processors" are no amounts.
ALSO_WORDS = frozenset({"ALL", "AMD", "BOB", "COP", "CUP", "GEL", "MAD", "MOP", "PEN", "PHP", "SOS", "TOP"})
SYMBOLS = {"EUR": "€", "USD": "$", "GBP": "£", "INR": "₹"}

_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP")
_YEN = ("JPY", "CNY")
_CROWNS = ("DKK", "NOK", "SEK", "ISK")
_SIGNS = {
    **{symbol: (code,) for code, symbol in SYMBOLS.items()},
    **{code.lower(): (code,) for code in ("EUR", "USD", "GBP", "CHF", "JPY", "CNY", "INR", "AUD", "SEK", "DKK", "PLN")},
    "$": _DOLLARS,
    "us$": ("USD",),
    "c$": ("CAD",),
    "ca$": ("CAD",),
    "a$": ("AUD",),
    "au$": ("AUD",),
    "nz$": ("NZD",),
    "hk$": ("HKD",),
    "s$": ("SGD",),
    "r$": ("BRL",),
    "mx$": ("MXN",),
    "¥": _YEN,
    "₩": ("KRW",),
    "₺": ("TRY",),
    "₪": ("ILS",),
    "₴": ("UAH",),
    "₽": ("RUB",),
    "rmb": ("CNY",),
    "kr": _CROWNS,
    "euro": ("EUR",),
    "sfr": ("CHF",),
}
_NAMES = {
    "euros": ("EUR",),
    "dollar": _DOLLARS,
    "dollars": _DOLLARS,
    "us dollars": ("USD",),
    "pounds": ("GBP",),
    "francs": ("CHF",),
    "swiss francs": ("CHF",),
    "franken": ("CHF",),
    "yen": ("JPY",),
    "yuan": ("CNY",),
    "canadian dollars": ("CAD",),
    "australian dollars": ("AUD",),
    "zł": ("PLN",),
    "kč": ("CZK",),
}


def _any_of(marks: list[str]) -> str:
    return "|".join(re.escape(mark) for mark in sorted(marks, key=len, reverse=True))


MARK_BEFORE = rf"(?:(?i:{_any_of([*_SIGNS])})|{'|'.join(sorted(CODES - ALSO_WORDS))})"
MARK_AFTER = rf"(?:(?i:{_any_of([*_SIGNS, *_NAMES])})|[A-Z]{{3}})"


def codes_for(mark: str) -> tuple[str, ...]:
    """Every currency that a mark can stand for."""
    return (mark,) if mark in CODES else _SIGNS.get(mark.lower()) or _NAMES.get(mark.lower(), ())


def usual(codes: tuple[str, ...]) -> tuple[str, ...]:
    """With nothing else to go by, $ is the US dollar and ¥ the yen. No crown is the usual one."""
    return codes[:1] if codes in (_DOLLARS, _YEN) else codes
