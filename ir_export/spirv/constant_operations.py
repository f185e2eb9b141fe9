"""What specialisation constants, and the operations on them, come to."""

import operator
import struct
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from ..value_types import FLOAT_FORMATS, Type, finite_float
from .binary.grammar import Op
from .binary.module import Instruction

#: The bits of each component of a value, or None where they are not known.
Components = list[int | None]

SETTABLE = frozenset({Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse})
COMPUTED = frozenset({Op.SpecConstantComposite, Op.SpecConstantOp})

_SMALLEST_NORMAL = {16: 2.0**-14, 32: 2.0**-126, 64: 2.0**-1022}


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _remainder(left: int, right: int) -> int:
    if left < 0 or right < 0:
        raise ArithmeticError  # Vulkan leaves it undefined.
    return left % right


_UNSIGNED: dict[int, Callable[..., int]] = {
    Op.UConvert: int,
    Op.SNegate: operator.neg,
    Op.Not: operator.invert,
    Op.IAdd: operator.add,
    Op.ISub: operator.sub,
    Op.IMul: operator.mul,
    Op.UDiv: operator.floordiv,
    Op.UMod: operator.mod,
    Op.ShiftLeftLogical: operator.lshift,
    Op.ShiftRightLogical: operator.rshift,
    Op.LogicalNot: operator.not_,
    **dict.fromkeys((Op.BitwiseAnd, Op.LogicalAnd), operator.and_),
    **dict.fromkeys((Op.BitwiseOr, Op.LogicalOr), operator.or_),
    Op.BitwiseXor: operator.xor,
    **dict.fromkeys((Op.IEqual, Op.LogicalEqual), operator.eq),
    **dict.fromkeys((Op.INotEqual, Op.LogicalNotEqual), operator.ne),
    Op.ULessThan: operator.lt,
    Op.ULessThanEqual: operator.le,
    Op.UGreaterThan: operator.gt,
    Op.UGreaterThanEqual: operator.ge,
}
_SIGNED: dict[int, Callable[..., int]] = {
    Op.SConvert: int,
    Op.SDiv: _quotient,
    Op.SRem: _remainder,
    Op.SMod: _remainder,
    Op.ShiftRightArithmetic: operator.rshift,
    Op.SLessThan: operator.lt,
    Op.SLessThanEqual: operator.le,
    Op.SGreaterThan: operator.gt,
    Op.SGreaterThanEqual: operator.ge,
}
_SHIFTS = (Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic)


def as_signed(bits: int, width: int) -> int:
    return bits - (1 << width) if bits >> width - 1 else bits


class Evaluator:
    """Takes a module's constants in their order. An undefined result is not known."""

    def __init__(
        self,
        type_of: Callable[[int], Type],
        literals: Mapping[int, Sequence[tuple[Type, int]]],
        values: dict[int, Components],
    ) -> None:
        """`type_of` gives a value's type. `values` has those that are set, and gets the results."""
        self._type_of, self._literals, self._values = type_of, literals, values

    def with_defaults(self, instruction: Instruction) -> Components:
        """As `compute`, with each constant that a host may set at its default."""
        op, args, type_ = instruction.op, instruction.args, self._type_of(instruction.result)
        if op in SETTABLE and type_.kind == "scalar":
            words = args[:2] if op == Op.SpecConstant else [op == Op.SpecConstantTrue]
            bits = sum(word << 32 * at for at, word in enumerate(words))
            self._values[instruction.result] = [bits & (1 << type_.width) - 1]
        return self.compute(instruction)

    def compute(self, instruction: Instruction) -> Components:
        """Its value. One that is too large to take apart has no components."""
        type_ = self._type_of(instruction.result)
        if instruction.op in COMPUTED and type_.is_flat and instruction.layout.familiar:
            with suppress(LookupError, TypeError):  # Operands that no valid module has.
                if len(value := self._computed(instruction, type_)) == type_.components:
                    self._values[instruction.result] = value
        return self._value(instruction.result)

    def _value(self, id_: int) -> Components:
        if id_ in self._literals:
            return [bits for _, bits in self._literals[id_]]
        type_ = self._type_of(id_)
        return self._values.get(id_) or [None] * (type_.components if type_.is_flat else 0)

    def _computed(self, instruction: Instruction, type_: Type) -> Components:
        ids = instruction.ids()
        operands = list(map(self._value, ids))
        if instruction.op == Op.SpecConstantComposite:
            return [bits for part in operands for bits in part]
        op, literals = instruction.args[0], instruction.args[1 + len(ids) :]
        if op == Op.CompositeExtract:
            start = _offset(self._type_of(ids[0]), literals)
            return operands[0][start : start + type_.components]
        if op == Op.CompositeInsert:
            (part, whole), start = operands[:2], _offset(type_, literals)
            return [*whole[:start], *part, *whole[start + len(part) :]]
        if op == Op.VectorShuffle:
            both = operands[0] + operands[1]
            return [both[at] if at < len(both) else None for at in literals]
        if op == Op.Select:
            conditions = operands[0] * (type_.components // max(1, len(operands[0])))
            rows = zip(conditions, operands[1], operands[2], strict=False)
            return [None if test is None else (yes if test else no) for test, yes, no in rows]
        width, rows_ = self._type_of(ids[0]).width, zip(*operands, strict=False)
        return [_scalar(op, width, type_.width, row) for row in rows_]


def _offset(type_: Type, path: list[int]) -> int:
    total = 0
    for position in path:
        type_, offset, _ = type_.part(position)
        total += offset
    return total


def _scalar(op: int, width: int, result_width: int, row: tuple[int | None, ...]) -> int | None:
    operands = [bits for bits in row if bits is not None]
    if len(operands) < len(row) or not width or not result_width:
        return None
    if op in _SHIFTS and operands[1] >= width:
        return None
    if op == Op.SDiv and operands == [1 << width - 1, (1 << width) - 1]:
        return None
    try:
        if op in _UNSIGNED:
            result = _UNSIGNED[op](*operands)
        elif op in _SIGNED:
            result = _SIGNED[op](*(as_signed(bits, width) for bits in operands))
        elif op in (Op.FConvert, Op.QuantizeToF16):
            return _converted(operands[0], width, result_width, op == Op.QuantizeToF16)
        else:
            return None
    except (ArithmeticError, ValueError):
        return None
    return result & (1 << result_width) - 1


def _converted(bits: int, width: int, result_width: int, through_half: bool) -> int | None:
    """Only where nothing is rounded or flushed, since devices differ in both."""
    number = finite_float(bits, width)
    narrowest = 16 if through_half else min(width, result_width)
    if number is None or 0 < abs(number) < _SMALLEST_NORMAL[narrowest]:
        return None
    narrow = FLOAT_FORMATS[narrowest]
    if struct.unpack(narrow, struct.pack(narrow, number))[0] != number:
        return None
    return int.from_bytes(struct.pack(FLOAT_FORMATS[result_width], number), "little")
