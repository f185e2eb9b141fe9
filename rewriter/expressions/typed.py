"""Gives each node of an expression its type, or says why none fits."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from ...ir_export.value_types import FLOAT_FORMATS
from ..editing.declared import Shape
from .signatures import EXACT, SIGNATURES, UNSIGNED, Signature
from .trees import Expression, Unfit, Use


class Node(NamedTuple):
    #: An op of `SIGNATURES`; or `use`, `constant`, or `construct`, which repeats a scalar.
    op: str
    shape: Shape
    operands: tuple["Node", ...] = ()
    #: The id that is used, or the bits of each of the constant's components.
    datum: int = 0


def typed(expression: Expression, shape: Shape, shape_of: Callable[[int], Shape]) -> Node:
    """`expression` as a value of just this `shape`."""
    return _cast(_Typing(shape_of).fitted(expression, shape), shape)


class _Typing:
    def __init__(self, shape_of: Callable[[int], Shape]) -> None:
        self._shape_of = shape_of

    def fitted(self, expression: Expression, wanted: Shape, user: str = "") -> Node:
        """It has the `wanted` shape, but perhaps for its sign."""
        if isinstance(expression, int | float):
            return Node("constant", wanted, (), _bits(expression, wanted))
        if isinstance(expression, Use):
            shape = self._shape_of(expression.value)
            if shape.unsigned() != wanted.unsigned():
                raise _misfit(user, f"{wanted} is needed where there is {shape}")
            return Node("use", shape, (), expression.value)
        op, operands, signature = _parts(expression)
        if wanted.scalar not in signature.gives or wanted.width > signature.widest:
            raise _misfit(op, f"it cannot give {wanted}")
        result = wanted.unsigned() if op in UNSIGNED else wanted
        shapes = self._operand_shapes(op, operands, signature, result)
        nodes = [self.fitted(*each, op) for each in zip(operands, shapes, strict=True)]
        if op in EXACT:
            nodes = list(map(_cast, nodes, shapes))
        if op == "select" and shapes[0].components != result.components:
            lanes = Shape("bool", 1, result.components)
            nodes[0] = Node("construct", lanes, (nodes[0],))
        if op.endswith(("convert", "bitcast")) and nodes[0].shape.unsigned() == result.unsigned():
            return nodes[0]
        return Node(op, result, tuple(nodes))

    def _operand_shapes(
        self, op: str, operands: list[Expression], signature: Signature, result: Shape
    ) -> list[Shape]:
        match signature.form:
            case "alike":
                return [result] * signature.arity
            case "scale" if result.components > 1:
                return [result, result._replace(components=1)]
            case "select":
                condition = self._own(operands[:1]) or result
                count = 1 if condition.components == 1 else result.components
                return [Shape("bool", 1, count), result, result]
            case "shift":
                amount = self._own(operands[1:]) or result
                if amount.scalar in signature.takes:
                    return [result, amount._replace(components=result.components)]
            case "own":
                if not (own := self._own(operands)):
                    raise _misfit(op, "constants alone do not say which type its operands have")
                if own.scalar in signature.takes and _can_give(op, own, result):
                    return [own] * signature.arity
                raise _misfit(op, f"it cannot make {result} of {own}")
        raise _misfit(op, f"it cannot give {result} with these operands")

    def _own(self, expressions: list[Expression]) -> Shape | None:
        """The first shape that one of them has by itself. A conversion then keeps its width."""
        for expression in expressions:
            if isinstance(expression, Use):
                return self._shape_of(expression.value)
            if isinstance(expression, int | float):
                continue
            op, operands, signature = _parts(expression)
            telling = {"select": slice(1, 3), "shift": slice(1), "scale": slice(1)}
            if not (shape := self._own(operands[telling.get(signature.form, slice(3))])):
                continue
            if op == "bitcast":
                return shape._replace(scalar="uint" if shape.scalar == "float" else "float")
            if shape.scalar not in signature.gives:
                scalar = signature.gives[0]
                return Shape(scalar, 1 if scalar == "bool" else shape.width, shape.components)
            return shape._replace(components=1) if op == "dot" else shape
        return None


def _parts(expression: object) -> tuple[str, list[Expression], Signature]:
    if not (isinstance(expression, tuple) and expression and isinstance(expression[0], str)):
        raise Unfit(f"{expression!r} is no `Use`, number, or tuple of an op and its operands")
    op, *operands = expression
    if op not in SIGNATURES:
        from difflib import get_close_matches

        near = get_close_matches(op, SIGNATURES, 1)
        raise Unfit(f"there is no op `{op}`" + (f"; did you mean `{near[0]}`?" if near else ""))
    if len(operands) != SIGNATURES[op].arity:
        raise Unfit(f"`{op}` takes {SIGNATURES[op].arity}, and not {len(operands)}, as operands")
    return op, operands, SIGNATURES[op]


def _can_give(op: str, operand: Shape, result: Shape) -> bool:
    if op == "dot":
        return operand.components > 1 and result == operand._replace(components=1)
    if op == "bitcast":
        return operand.width * operand.components == result.width * result.components
    return operand.components == result.components


def _cast(node: Node, shape: Shape) -> Node:
    return node if node.shape == shape else Node("bitcast", shape, (node,))


def _misfit(op: str, cause: str) -> Unfit:
    return Unfit(f"the types do not fit `{op}`: {cause}" if op else f"they differ in type: {cause}")


def _bits(number: float, shape: Shape) -> int:
    if shape.scalar == "float":
        try:
            return int.from_bytes(struct.pack(FLOAT_FORMATS[shape.width], number), "little")
        except OverflowError:
            pass
    elif isinstance(number, int) and -(1 << shape.width - 1) <= number < 1 << shape.width:
        return number & (1 << shape.width) - 1
    raise Unfit(f"the constant {number} does not fit {shape}")
