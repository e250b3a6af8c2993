"""Variables that the line itself sets to plain text, so that `URL=...; curl -d x "$URL"` has an address."""

_LONGEST_VALUE = 300


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def note_assignments(words: list[str], variables: dict[str, str | None]) -> None:
    """One that is set twice is unknown, since either may have been skipped."""
    assignments = words[1:] if words[:1] == ["export"] else words
    if all(map(is_assignment, assignments)):
        for word in assignments:
            name, _, value = word.partition("=")
            plain = 0 < len(value) <= _LONGEST_VALUE and "$" not in value and "`" not in value
            variables[name.removesuffix("+")] = value if plain and name not in variables and name[-1] != "+" else None
