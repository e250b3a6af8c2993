"""A purchase request as a record type, with an ask and a result that meet it."""

PURCHASE = {
    "ask_schema": {
        "required": ["item", "budget"],
        "properties": {
            "item": {"type": "string", "description": "What to buy."},
            "budget": {"type": "number", "exclusiveMinimum": 0},
            "needed_by": {"type": "string", "format": "date"},
        },
    },
    "result_schema": {
        "required": ["suppliers", "terms_days"],
        "additionalProperties": False,
        "properties": {
            "suppliers": {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/supplier"}},
            "terms_days": {"type": "integer"},
        },
        "$defs": {
            "supplier": {
                "type": "object",
                "required": ["name"],
                "properties": {"name": {"type": "string"}, "share": {"type": "number", "maximum": 1}},
            }
        },
    },
    "gates": [
        {"field": "suppliers[*].share", "op": "<=", "value": 0.6, "text": "No supplier above 60%"},
        {"field": "terms_days", "op": ">=", "value": 30},
        {"field": "sum(suppliers[*].total)", "op": "<=", "value_from": "budget"},
    ],
}
SENTENCES = [
    "No supplier above 60%: every share in suppliers is at most 0.6.",
    "The result's terms_days is at least 30.",
    "The sum of every total in suppliers is at most the ask's budget.",
]
ASK = {"item": "Flour", "budget": 0.3}
RESULT = {
    "suppliers": [{"name": "Mill", "share": 0.6, "total": 0.1}, {"name": "Farm", "share": 0.4, "total": 0.2}],
    "terms_days": 30,
}
