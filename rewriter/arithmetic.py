"""Works out floating-point operations on constants, bit for bit."""

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ..ir_export.spirv.grammar import Op
from ..ir_export.spirv.module import Instruction
from .editor import Editor

_FORMATS = {16: "<e", 32: "<f", 64: "<d"}
_SMALLEST_NORMAL = {16: 2.0**-14, 32: 2.0**-126, 64: 2.0**-1022}
# A double has enough digits that rounding it again, to a float or half, is rounding once.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "fneg": operator.neg,
    "fabs": abs,
    "floor": lambda x: math.copysign(math.floor(x), x),
    "ceil": lambda x: math.copysign(math.ceil(x), x),
    "trunc": lambda x: math.copysign(math.trunc(x), x),
    "fconvert": float,
    "s2f": float,
    "u2f": float,
    "f2s": math.trunc,
    "f2u": math.trunc,
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "vector_times_scalar": operator.mul,
    "fdiv": operator.truediv,
    "fmin": min,
    "fmax": max,
    "feq": operator.eq,
    "fne": operator.ne,
    "fneu": operator.ne,
    "flt": operator.lt,
    "fle": operator.le,
    "fgt": operator.gt,
    "fge": operator.ge,
}


def evaluate(module: Editor, instruction: Instruction, op: str) -> list[int] | None:
    """The bits of each component. None where devices differ: denormals, infinities and NaN."""
    declared = module.declared
    operands = [module.resolve(id_) for id_ in instruction.ids()[instruction.op == Op.ExtInst :]]
    results = [declared.definitions[leaf] for leaf in declared.leaves(instruction.type)]
    columns = []
    try:
        for operand in operands:
            literal = declared.literal(operand)
            if literal is None:
                return None
            if op == "bitcast":
                is_number = results[0].op in (Op.TypeInt, Op.TypeFloat)
                return literal if is_number and len(literal) == len(results) else None
            scalar = declared.definitions[declared.leaves(module.type_of(operand))[0]]
            numbers = [_number(scalar, bits, op) for bits in literal]
            columns.append(numbers * (len(results) // len(numbers)))
        return [_bits(results[0], _OPERATIONS[op](*row), op) for row in zip(*columns, strict=True)]
    except (ArithmeticError, KeyError):
        return None


def _number(scalar: Instruction, bits: int, op: str) -> float:
    width = scalar.args[0]
    if scalar.op == Op.TypeInt:
        whole = bits - (1 << width) if op == "s2f" and bits >> width - 1 else bits
        if Fraction(float(whole)) != whole:
            raise ArithmeticError
        return whole
    (number,) = struct.unpack(_format(scalar), bits.to_bytes(width // 8, "little"))
    return _ordinary(number, width)


def _bits(scalar: Instruction, number: float, op: str) -> int:
    if scalar.op == Op.TypeBool:
        return int(number)
    width = scalar.args[0]
    if scalar.op == Op.TypeInt:
        lowest = -(1 << width - 1) if op == "f2s" else 0
        if not lowest <= number < lowest + (1 << width):
            raise OverflowError
        return int(number)
    return int.from_bytes(struct.pack(_format(scalar), _ordinary(number, width)), "little")


def _format(scalar: Instruction) -> str:
    """A second operand names an encoding other than IEEE 754's."""
    return _FORMATS[scalar.args[0] if len(scalar.args) == 1 else 0]


def _ordinary(number: float, width: int) -> float:
    if not math.isfinite(number) or 0 < abs(number) < _SMALLEST_NORMAL[width]:
        raise FloatingPointError
    return number
