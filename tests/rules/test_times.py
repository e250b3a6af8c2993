from datetime import UTC, datetime, timedelta

import pytest

from handoffs.rules.times import parse_time

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("45s", 45),
        ("20M", 1200),
        ("1.5h", 5400),
        ("7d", 604_800),
        ("2027-03-01t09:01:00z", 60),
        ("2027-03-01T09:00:00+01:00", -3600),
    ],
)
def test_a_time_is_a_duration_from_now_or_rfc_3339(value, seconds):
    assert parse_time(value, NOW) == NOW + timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("value", "advice"),
    [("", "duration"), ("7", "duration"), ("2027-03-01", "zone"), ("0001-01-01T00:00:00+23:59", "100 years")],
)
def test_anything_else_is_refused_with_advice(value, advice):
    with pytest.raises(ValueError, match=advice):
        parse_time(value, NOW)
