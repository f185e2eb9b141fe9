"""Expressions as they are asked for, in rules and in Python."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

_MOST_NODES = 200


class Unfit(Exception):
    """Why an expression cannot take the place of a value."""


@dataclass(frozen=True, slots=True)
class Use:
    """In an expression: the value with this id."""

    value: int


#: A value, a constant, or a tuple of an op and its operands.
Expression: TypeAlias = Use | int | float | tuple[Any, ...]


def from_row(text: str) -> Expression:
    """A value of the rules' type `Expression`."""
    if text.count("{") > _MOST_NODES:
        raise Unfit(f"it has more than the limit of {_MOST_NODES} nodes")
    found: Expression = json.loads(text, object_pairs_hook=_branch)
    return found


def _branch(pairs: list[tuple[str, list[Any]]]) -> Expression:
    match pairs[0]:
        case "Use", [int(value)]:
            return Use(value)
        case "Integer" | "Float", [int(number) | float(number)]:
            return number
        case "Unary" | "Binary" | "Ternary", [str(op), *operands]:
            return (op, *operands)
    raise Unfit(f"`${pairs[0][0]}` is not as the library declares `Expression`")


def used_by(expression: Expression) -> Iterator[int]:
    if isinstance(expression, Use):
        yield expression.value
    elif isinstance(expression, tuple):
        for operand in expression[1:]:
            yield from used_by(operand)


def spelled(expression: Expression, name: Callable[[int], str]) -> str:
    """As in a rule, with a `name` for each value."""
    if isinstance(expression, Use):
        return f"$Use({name(expression.value)})"
    if not isinstance(expression, tuple):
        return f"${'Float' if isinstance(expression, float) else 'Integer'}({expression})"
    op, *operands = expression
    branch = {1: "Unary", 2: "Binary"}.get(len(operands), "Ternary")
    return f'${branch}("{op}", {", ".join(spelled(each, name) for each in operands)})'
