"""A made-up purchase request with twelve details, and the record type that checks it and its answer."""

from random import Random


def request_for(reference):
    """Each chain's is its own, so that one chain's answer cannot pass for another's."""
    random = Random(reference)
    return {
        "reference": reference,
        "item": random.choice(["deck oven", "spiral mixer", "proofing cabinet"]),
        "quantity": random.randint(2, 40),
        "budget": random.randrange(20_000, 90_000, 250),
        "currency": random.choice(["EUR", "CHF", "GBP"]),
        "deliver_by": f"2031-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
        "deliver_to": f"{random.randint(1, 99)} Pretend Straße, Nowhereton",
        "voltage": random.choice([230, 400]),
        "warranty_months": random.choice([12, 24, 36]),
        "terms_days": random.choice([14, 21, 30]),
        "used_allowed": random.random() < 0.5,
        "excluded": random.sample(["Sample Heatworks", "Pretend Catering", "Imaginary Steel"], 2),
    }


DETAILS = list(request_for(""))
TYPE = {
    "ask_schema": {"type": "object", "required": DETAILS},
    "result_schema": {"type": "object", "required": ["request", "suppliers", "total"]},
    "gates": [
        {"field": "suppliers[*].share", "op": "<=", "value": 0.6},
        {"field": "suppliers[*].terms_days", "op": ">=", "value_from": "terms_days"},
        {"field": "total", "op": "<=", "value_from": "budget"},
    ],
}


def details_in(copy, request):
    """How many are unchanged. A2A writes 12 as 12.0, which is the same; 1 for true is not."""
    return sum(
        copy.get(name) == value and isinstance(copy[name], bool) == isinstance(value, bool)
        for name, value in request.items()
    )
