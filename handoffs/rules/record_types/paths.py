"""JMESPath, remembering where each value came from.

The library's projections drop what is absent, so a supplier with no share would pass a gate on every share. Here
the gap stays in the list, under its own name.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError, ParseError
from jmespath.functions import Functions
from jmespath.visitor import TreeInterpreter

from handoffs.rules.record_types.faults import Fault, Place, Stopwatch, found
from handoffs.rules.record_types.totals import TOTALS
from handoffs.rules.values import Incomparable, holds

Node: TypeAlias = Any
_TAKE_EXPRESSIONS = ("map", "sort_by", "max_by", "min_by")
_ORDERS = {"lt": "<", "lte": "<=", "gt": ">", "gte": ">="}


class Found(NamedTuple):
    """A computed value has no place. A gathered list keeps its parts, since each has a place of its own."""

    place: Place
    value: Any
    computed: bool = False
    parts: tuple["Found", ...] | None = None

    def child(self, step: str | int, value: Any) -> "Found":
        return _computed(value) if self.computed else Found((*self.place, step), value)

    def members(self) -> Iterator["Found"]:
        return iter(self.parts) if self.parts is not None else (self.child(*pair) for pair in enumerate(self.value))

    @property
    def told(self) -> str:
        return "Found no value." if self.value is None else f"Found {found(self.value)}."


class Unreadable(Exception):
    def __init__(self, *faults: Fault) -> None:
        self.faults = faults


def flaw(expression: str) -> str | None:
    """The library would find a wrong function only when a result reached it."""
    try:
        nodes = [jmespath.compile(expression).parsed]
    except (ValueError, RecursionError) as error:
        where = f": it goes wrong at character {error.lex_position + 1}" if isinstance(error, ParseError) else ""
        return f"This is not a JMESPath such as suppliers[*].share or sum(lines[*].total){where}."
    for node in nodes:
        children = [child for child in node["children"] if isinstance(child, dict)]
        if node["type"] == "expref":
            return "& can stand only in an argument of map(), sort_by(), max_by() or min_by()."
        if node["type"] != "function_expression":
            nodes += children
            continue
        for child in children:
            nodes += child["children"] if child["type"] == "expref" and node["value"] in _TAKE_EXPRESSIONS else [child]
        if (function := Functions.FUNCTION_TABLE.get(node["value"])) is None:
            return f"JMESPath has no function {node['value']}(). It has sum, max, min, avg and length, among others."
        takes, given = function["signature"], len(node["children"])
        if given < len(takes) or (given > len(takes) and not takes[-1].get("variadic")):
            return f"{node['value']}() takes {len(takes)} argument{'s' * (len(takes) > 1)}, and was given {given}."
    return None


def search(expression: str, document: Any, watch: Stopwatch) -> Found:
    try:
        return _Search(watch).follow(jmespath.compile(expression).parsed, Found((), document))
    except JMESPathTypeError as error:
        cause = f"Found a value of the wrong type: {error.function_name}() needs {' or '.join(error.expected_types)}."
    except Incomparable as doubt:
        cause = str(doubt)
    except (JMESPathError, ArithmeticError, TypeError, ValueError):
        cause = "This cannot be worked out from the values that were given."
    raise Unreadable(((), cause))


def _computed(value: Any) -> Found:
    return Found((), value, computed=True)


def _gathered(source: Found, parts: list[Found]) -> Found:
    return Found(source.place, [part.value for part in parts], source.computed, tuple(parts))


def _is_true(value: Any) -> bool:
    return not (value is None or value is False or value in ("", [], {}))


def _require(values: list[Found]) -> None:
    if gaps := [(each.place, each.told) for each in values if each.value is None]:
        raise Unreadable(*gaps)


class _Search:
    def __init__(self, watch: Stopwatch) -> None:
        self.watch = watch
        self.library = TreeInterpreter()

    def follow(self, node: Node, at: Found) -> Found:
        self.watch.check()
        children = node["children"]
        match node["type"]:
            case "identity" | "current":
                return at
            case "field":
                return at.child(node["value"], at.value.get(node["value"]) if isinstance(at.value, dict) else None)
            case "subexpression" | "index_expression" | "pipe":
                for child in children:
                    at = self.follow(child, at)
                return at
            case "index" | "slice":
                return self._pick(node, at)
            case "flatten" | "projection" | "filter_projection" | "value_projection":
                return self._project(node, self.follow(children[0], at))
            case "multi_select_list":
                return _gathered(_computed(None), [self.follow(child, at) for child in children])
            case "or_expression" | "and_expression":
                first = self.follow(children[0], at)
                settled = _is_true(first.value) == (node["type"] == "or_expression")
                return first if settled else self.follow(children[1], at)
            case "not_expression":
                return _computed(not _is_true(self.follow(children[0], at).value))
            case "comparator":
                return self._compare(node, [self.follow(child, at) for child in children])
            case "function_expression":
                return self._call(node, [self.follow(child, at) for child in children])
        return _computed(self.library.visit(node, at.value))

    def _pick(self, node: Node, at: Found) -> Found:
        size = len(at.value) if isinstance(at.value, list) else 0
        if node["type"] == "slice":
            return _gathered(at, list(at.members())[slice(*node["children"])]) if size else at
        if not -size <= (index := node["value"]) < size:
            return at.child(index, None)
        return at.parts[index] if at.parts else at.child(index % size, at.value[index])

    def _project(self, node: Node, base: Found) -> Found:
        if not isinstance(base.value, dict if node["type"] == "value_projection" else list):
            return base._replace(value=None, parts=None)
        members = (base.child(*pair) for pair in base.value.items()) if isinstance(base.value, dict) else base.members()
        parts: list[Found] = []
        for member in members:
            self.watch.check()
            if node["type"] == "flatten":
                parts += member.members() if isinstance(member.value, list) else [member]
            elif node["type"] != "filter_projection" or _is_true(self.follow(node["children"][2], member).value):
                parts.append(self.follow(node["children"][1], member))
        return _gathered(base, parts)

    def _compare(self, node: Node, sides: list[Found]) -> Found:
        if node["value"] not in _ORDERS:
            return self._by_library(node, sides)
        # Else a filter for the shares above a limit would overlook the one that is missing.
        _require(sides)
        if any(isinstance(side.value, list | dict) for side in sides):
            raise Incomparable("A list or an object cannot be more or less than another value.")
        return _computed(holds(sides[0].value, _ORDERS[node["value"]], sides[1].value))

    def _call(self, node: Node, arguments: list[Found]) -> Found:
        name, first = node["value"], arguments[0]
        if name not in ("not_null", "type"):
            _require([part for argument in arguments for part in argument.parts or [argument]])
        if name not in TOTALS or not isinstance(first.value, list):
            return self._by_library(node, arguments)
        if not first.value:
            raise Unreadable((first.place, first.told))
        _require(list(first.members()))
        return _computed(TOTALS[name](first.value, self.watch))

    def _by_library(self, node: Node, operands: list[Found]) -> Found:
        literals = [{"type": "literal", "value": operand.value, "children": []} for operand in operands]
        return _computed(self.library.visit(node | {"children": literals}, None))
