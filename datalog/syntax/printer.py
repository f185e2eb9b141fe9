"""Syntax tree to text, for messages, proofs and the Soufflé binary."""

from collections.abc import Callable
from decimal import Decimal
from math import isfinite

from ..functors import DECODE
from ..records import spelled
from ..schema import RECORD, Primitive, Value
from .tree import (
    Aggregate,
    Atom,
    Body,
    Call,
    Comparison,
    Constant,
    Negation,
    Node,
    Variable,
    written_name,
)

Namer = Callable[[Variable], str]

_INFIX = {*"+-*/%^", "band", "bor", "bxor", "bshl", "bshr", "bshru", "land", "lor", "lxor"}
_PREFIX = {"negate": "-", "bnot": "bnot ", "lnot": "lnot "}
_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def show_value(value: Value, primitive: Primitive) -> str:
    if primitive == "symbol":
        return f'"{str(value).translate(_ESCAPES)}"'
    if primitive == "record":
        return spelled(
            str(value), lambda s: show_value(s, "symbol"), lambda f: show_value(f, "float")
        )
    if primitive == "unsigned":
        return f"{int(value) % 2**64}u"
    if primitive == "number":
        return str(value)
    number = DECODE["float"](value)
    if not isfinite(number):
        return f'to_float("{number}")'
    digits = format(Decimal(repr(number)), "f")  # The language has no exponents.
    return digits if "." in digits else f"{digits}.0"


def _as_written(variable: Variable) -> str:
    return written_name(variable.name)


def show_body(body: Body, name: Namer = _as_written) -> str:
    return ", ".join(show(literal, name) for literal in body) or "true"


def show(node: Node, name: Namer = _as_written) -> str:
    if isinstance(node, Variable):
        return name(node)
    if isinstance(node, Constant):
        return show_value(node.value, node.primitive)
    if isinstance(node, Call):
        return _show_call(node, name)
    if isinstance(node, Aggregate):
        target = f" {_operand(node.target, name)}" if node.target else ""
        return f"{node.function}{target} : {{ {show_body(node.body, name)} }}"
    if isinstance(node, Atom):
        return f"{node.relation}({', '.join(show(term, name) for term in node.arguments)})"
    if isinstance(node, Comparison):
        left, right = show(node.left, name), show(node.right, name)
        if node.operator[-1].isalpha():
            return f"{node.operator}({left}, {right})"
        return f"{left} {node.operator} {right}"
    if isinstance(node, Negation):
        text = show_body(node.body, name)
        return f"!{text}" if [type(part) for part in node.body] == [Atom] else f"!({text})"
    return f"({'; '.join(show_body(body, name) for body in node.alternatives) or 'false'})"


def _show_call(call: Call, name: Namer) -> str:
    if call.functor in _INFIX:
        return f" {call.functor} ".join(_operand(term, name) for term in call.arguments)
    if call.functor in _PREFIX:
        return _PREFIX[call.functor] + _operand(call.arguments[0], name)
    arguments = [show(term, name) for term in call.arguments]
    if call.functor == RECORD:
        return f"[{', '.join(arguments)}]"
    if call.functor == "autoinc":  # Its arguments only say when it is evaluated.
        return "autoinc()"
    arguments += [call.target_type] if call.functor == "as" else []
    return f"{call.functor}({', '.join(arguments)})"


def _operand(term: Node, name: Namer) -> str:
    text = show(term, name)
    is_operation = isinstance(term, Call) and (term.functor in _INFIX or term.functor in _PREFIX)
    return f"({text})" if is_operation or isinstance(term, Aggregate) or text[0] == "-" else text
