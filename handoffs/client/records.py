"""Records as the API gives them."""

# Fields that nobody who reads a record has a use for.
FOR_THE_SERVER = frozenset({"span", "text_digest", "name", "checks_before", "steps_before", "completion", "late"})
