"""Removes emphasis from a line and nothing else: `__init__.py`, `*.ts` and `C:\\temp` must survive."""

import re

_CODE_SPAN = r"(`[^`]+`)"
_BOLD = re.compile(_CODE_SPAN + r"|(?<![A-Za-z0-9/*])\*{2,3}(?=[^\s*/])((?:[^*]|\*(?!\*))+?)\s?\*{2,3}")
_UNDERSCORED = re.compile(_CODE_SPAN + r"|(?<![\w/.])__([^_ :]*+[ :][^_]*+|[A-Z][^_]*+)__(?![\w.])")
_ITALIC = re.compile(_CODE_SPAN + r"|(?<![^\s(])\*(?=[^\W_])([^*]++)(?<![\s/])\*(?![^\s.,:;)])")
_TAGGED = re.compile(_CODE_SPAN + r"|<(?:b|i|em|strong)>([^<]+)</(?:b|i|em|strong)>")
_WHOLLY_EMPHASISED = re.compile(r"_([^_]+)_")
_WHOLLY_BOLD = re.compile(r"[^\w*]{0,4}(\*\*|__)[^*_]+\1[:：]?")
_SPACES = re.compile(_CODE_SPAN + r"|(?:\s|<br ?/?>|&nbsp;)+")


def plain(text: str) -> str:
    for emphasis in (_BOLD, _UNDERSCORED, _ITALIC, _TAGGED):
        text = emphasis.sub(lambda match: match[1] or match[2], text)
    if whole := _WHOLLY_EMPHASISED.fullmatch(text):
        text = whole[1]
    return _SPACES.sub(lambda match: match[1] or " ", text).strip()


def is_bold(text: str) -> bool:
    return _WHOLLY_BOLD.fullmatch(text) is not None


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
