"""Recognises the family of a heading, or of the key in a `Key: value` line."""

import re
import unicodedata
from typing import NamedTuple

from handoffs.formats.notes.families import NEUTRAL, Family
from handoffs.formats.notes.vocabulary import CUE_SPOILERS, CUES, FILLER_WORDS, NAMES

LONGEST_HEADING = 160

_NUMBERING = re.compile(r"^\W*(?:\d{1,2}(?:\.\d{1,2})*[.)、]?\s|\d{1,2}[.、]|[ivx]{1,4}\.\s|[一二三四五六七八九十]、)")
_SESSION_SUFFIX = re.compile(r" (?:(?:in |for )?(?:thi|next) session|so far|today)$")
_PARTS = re.compile(r"[()（）\[\]:：/&,|—–]| - | (?:and|und|et|y|e|for|from|pour|para|für) ", re.IGNORECASE)
_TRANSLATED = re.compile(r"([^(（]+)[(（]([^)）]+)[)）]")
_KEY = re.compile(r"([^:：`\n]{1,48})(?:：\s*|:(?:\s+|$|(?=[^\x00-\x7f])))")
_TIGHT_KEY = re.compile(r"([^\W\d][\w ]{1,30}):(?=[^\W\d])")


class Heading(NamedTuple):
    family: Family | None
    exact: bool  # The family says all that the heading does, so the heading's own words can go.


def _fold(text: str) -> str:
    text = _NUMBERING.sub("", unicodedata.normalize("NFKD", text.casefold()))
    text = re.sub("[\u0300-\u036f'’]", "", text)
    words = re.findall(r"(?:[^\W_]|[\u3099\u309a]|(?<=\w)\.(?=\w))+", text)
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words)
    return unicodedata.normalize("NFC", " ".join(singular))


_FILLERS = frozenset(_fold(FILLER_WORDS).split())
_FAMILIES = {_fold(name): family for family, names in NAMES.items() for name in names.split(",")}


def family_named(text: str) -> Family | None:
    """The family that the whole text names."""
    if len(text) > LONGEST_HEADING:
        return None
    name = _fold(text)
    if name in _FAMILIES:
        return _FAMILIES[name]
    if (translated := _TRANSLATED.fullmatch(text)) and family_named(translated[1]) is family_named(translated[2]):
        return family_named(translated[1])
    name = _SESSION_SUFFIX.sub("", name)
    return _FAMILIES.get(name) or _FAMILIES.get(" ".join(word for word in name.split() if word not in _FILLERS))


def recognise(text: str) -> Heading:
    if len(text) > LONGEST_HEADING:
        return Heading(None, exact=False)
    if family := family_named(text):
        return Heading(family, exact=True)
    parts = [family_named(part) for part in _PARTS.split(text) if _fold(part)]
    families = set(parts) - NEUTRAL
    if len(parts) > 1 and len(set(parts)) == 1 and parts[0]:
        return Heading(parts[0], exact=True)
    for closed in (Family.SHELVED, Family.FAILED):
        if closed in families:
            return Heading(closed, exact=False)
    if len(families) > 1:
        return Heading(Family.BACKGROUND, exact=False)
    if parts and parts[0] in families:
        return Heading(parts[0], exact=False)
    return Heading(_cued(_fold(text)), exact=False)


def _cued(name: str) -> Family | None:
    spoiled = re.search(CUE_SPOILERS, name)
    for family, cue in CUES:
        if re.search(cue, name) and not (spoiled and family in (Family.DONE, Family.SHELVED)):
            return family
    return None


def split_key(text: str) -> tuple[str, str] | None:
    """The two halves of `Key: value`. The value is empty in a line that only introduces what follows."""
    match = _KEY.match(text)
    if match and len(match[1].split()) <= 6:
        return match[1].strip(), text[match.end() :]
    match = _TIGHT_KEY.match(text)
    if match and family_named(match[1]) not in (*NEUTRAL, Family.FILES):
        return match[1], text[match.end() :]
    return None


def key_family(text: str) -> Family | None:
    keyed = split_key(text)
    return family_named(keyed[0]) if keyed else None
