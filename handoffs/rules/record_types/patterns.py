"""A schema's regular expressions, matched in linear time.

Python's own engine backtracks and cannot be interrupted: ^(\\w+ ?)+$ would hold a task's lock for hours.
"""

from functools import lru_cache

from pydantic_core import SchemaError, SchemaValidator, core_schema


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> SchemaValidator:
    return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))


def matches(pattern: str, text: str) -> bool:
    return _compiled(pattern).isinstance_python(text)


def flaw(pattern: str) -> str | None:
    try:
        _compiled(pattern)
    except SchemaError as error:
        cause = str(error).splitlines()[-1].rpartition("rror: ")[2].rstrip(".")
        return f"This cannot be used as a regular expression: {cause}."
    return None
