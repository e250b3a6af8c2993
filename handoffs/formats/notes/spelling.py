"""Writes a heading the same way whether it was typed in capitals, in title case or in lower case."""

import re

from handoffs.formats.notes.blocks import Block, Shape

_WORD = re.compile(r"`[^`]+`|[A-Za-zÀ-ÿ0-9_]+(?:\.[A-Za-z0-9_]+)*")
_IDENTIFIER = re.compile(r"[`._\d]|[a-z][A-Z]")


class Spelling:
    """Names such as PyPI or main.ts keep the spelling that the note's own sentences give them."""

    def __init__(self, blocks: list[Block]) -> None:
        self._spellings: dict[str, str] = {}
        for block in blocks:
            if block.shape in (Shape.LINE, Shape.ITEM, Shape.ROW, Shape.CODE):
                self._learn(block.text.replace("`", " "))

    def _learn(self, text: str) -> None:
        for match in _WORD.finditer(text):
            word = match[0]
            before, after = text[max(match.start() - 2, 0) : match.start()], text[match.end() : match.end() + 2]
            in_sentence = re.fullmatch("[a-z] ", before) and re.fullmatch(" [a-z]", after)
            in_path = before.endswith(("/", "-")) or after.startswith(("/", ".*"))
            # A capital tells nothing at the start of a sentence or in a run of title case.
            if not _IDENTIFIER.search(word) and (in_path or (word.istitle() and not in_sentence)):
                continue
            if word.islower() or word.lower() not in self._spellings:
                self._spellings[word.lower()] = word

    def sentence_case(self, heading: str) -> str:
        shouted = heading.isupper()

        def respell(match: re.Match[str]) -> str:
            word = match[0]
            is_name = _IDENTIFIER.search(word) or (word.isupper() and not shouted)
            in_path = "/" in heading[match.end() : match.end() + 1] and "." in heading
            word = word if in_path else self._spellings.get(word.lower(), word if is_name else word.lower())
            is_first = match.start() == 0 and word.islower() and not is_name and not in_path
            return word.capitalize() if is_first else word

        return _WORD.sub(respell, heading)
