"""The sourcing agent's deed, and its own append-only journal of it, which Handoffs never sees."""

import json


def execute(journal, key, request):
    """Nothing here prevents a repeat."""
    with open(journal, "ab", buffering=0) as file:
        file.write(json.dumps({"key": key, "request": request}).encode() + b"\n")


def executions(journal):
    with open(journal) as file:
        return [json.loads(line) for line in file if line.endswith("\n")]


def offer_for(request):
    suppliers = [
        {"name": "Madeup Ovens", "share": 0.55, "terms_days": 45},
        {"name": "Fictive Kitchens", "share": 0.45, "terms_days": 30},
    ]
    return {"request": request, "suppliers": suppliers, "total": request["budget"] - 500}
