"""The values of `format` that are checked. Any other is only a note, as JSON Schema has it."""

import re
from collections.abc import Callable
from datetime import datetime

from jsonschema import FormatChecker

from handoffs.rules.record_types.patterns import matches

EXAMPLES = {
    "date": "2027-10-01",
    "date-time": "2027-10-01T09:30:00Z",
    "time": "09:30:00Z",
    "duration": "P30D",
    "email": "name@example.com",
    "hostname": "example.com",
    "uri": "https://example.com/offer",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uuid": "123e4567-e89b-12d3-a456-426614174000",
}
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)
_LABEL = "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"


def _moment(text: str) -> bool:
    return bool(_MOMENT.fullmatch(text.upper()) and datetime.fromisoformat(text.upper()))


def _duration(text: str) -> bool:
    parts = "^P([0-9]+W|([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+S)?)?)$"
    return matches(parts, text) and text[-1] not in "PT"


# jsonschema lets these pass unchecked unless further packages happen to be installed.
_TESTS: dict[str, Callable[[str], bool]] = {
    "date-time": _moment,
    "time": lambda text: _moment(f"2000-01-01T{text}"),
    "duration": _duration,
    "email": lambda text: matches(r"^[^@\s]+@[^@\s]+$", text),
    "hostname": lambda text: len(text) <= 253 and matches(rf"^{_LABEL}(\.{_LABEL})*$", text),
    "uri": lambda text: matches(r"^[A-Za-z][A-Za-z0-9+.-]*:[!-~]*$", text),
}


def _of_texts(test: Callable[[str], bool]) -> Callable[[object], bool]:
    return lambda value: not isinstance(value, str) or test(value)


CHECKER = FormatChecker(EXAMPLES.keys() - _TESTS.keys())
for _name, _test in _TESTS.items():
    CHECKER.checks(_name, raises=ValueError)(_of_texts(_test))
