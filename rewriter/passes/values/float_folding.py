"""Works out floating-point operations on constants, bit for bit."""

import math
import operator
import struct
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Instruction
from ....ir_export.value_types import FLOAT_FORMATS
from ...editing.editor import Editor
from .exact_functions import EXACT_FUNCTIONS

#: The rows of `portable_floats`, by the type's own id.
Portable = Mapping[int, range]

# With no zero among their operands, these give zero only by underflow.
_SCALING = ("fmul", "vector_times_scalar", "fdiv", "fconvert")


def _rank(number: float) -> tuple[float, float]:
    """-0 is less than +0."""
    return number, math.copysign(1, number)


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
    "fmin": partial(min, key=_rank),
    "fmax": partial(max, key=_rank),
    "feq": operator.eq,
    "fne": operator.ne,
    "fneu": operator.ne,
    "flt": operator.lt,
    "fle": operator.le,
    "fgt": operator.gt,
    "fge": operator.ge,
}


def evaluate(
    module: Editor, instruction: Instruction, op: str, portable: Portable
) -> list[int] | None:
    """The bits of each component. None if a float is not portable, or a result does not fit."""
    declared = module.declared
    operands = [module.resolve(id_) for id_ in instruction.ids()[instruction.op == Op.ExtInst :]]
    results = [declared.definitions[leaf] for leaf in declared.leaves(instruction.type)]
    columns = []
    if op != "bitcast" and not _are_portable(results[0], [], portable):
        return None
    try:
        for operand in operands:
            literal = declared.literal(operand)
            if literal is None:
                return None
            scalar = declared.definitions[declared.leaves(module.type_of(operand))[0]]
            if op == "bitcast":
                return _regrouped(literal, scalar, results)
            if not _are_portable(scalar, literal, portable):
                return None
            numbers = [_number(scalar, bits, op) for bits in literal]
            columns.append(numbers * (len(results) // len(numbers)))
        bits = [_result(results[0], op, row) for row in zip(*columns, strict=True)]
    except ArithmeticError:
        return None
    return bits if _are_portable(results[0], bits, portable) else None


def _regrouped(literal: list[int], old: Instruction, new: list[Instruction]) -> list[int] | None:
    """Lower components hold lower bits."""
    if not {old.op, new[0].op} <= {Op.TypeInt, Op.TypeFloat}:
        return None
    whole, width = sum(bits << at * old.args[0] for at, bits in enumerate(literal)), new[0].args[0]
    return [whole >> at * width & (1 << width) - 1 for at in range(len(new))]


def _result(scalar: Instruction, op: str, operands: tuple[float, ...]) -> int:
    if op in EXACT_FUNCTIONS:
        bits = _bits(scalar, exact := EXACT_FUNCTIONS[op](*operands), op)
        if _number(scalar, bits, op) != exact:
            raise ArithmeticError
        return bits
    bits = _bits(scalar, _OPERATIONS[op](*operands), op)
    if op in _SCALING and all(operands) and not _number(scalar, bits, op):
        raise ArithmeticError  # A device may round it up to a denormal.
    return bits


def _are_portable(scalar: Instruction, components: list[int], portable: Portable) -> bool:
    if scalar.op in (Op.TypeInt, Op.TypeBool):
        return True
    if scalar.result not in portable:
        return False
    magnitudes = {bits & (1 << scalar.args[0] - 1) - 1 for bits in components}
    return all(magnitude in portable[scalar.result] for magnitude in magnitudes - {0})


def _number(scalar: Instruction, bits: int, op: str) -> float:
    width = scalar.args[0]
    if scalar.op == Op.TypeInt:
        whole = bits - (1 << width) if op == "s2f" and bits >> width - 1 else bits
        if Fraction(float(whole)) != whole:
            raise ArithmeticError
        return whole
    return float(struct.unpack(FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))[0])


def _bits(scalar: Instruction, number: float, op: str) -> int:
    if scalar.op == Op.TypeBool:
        return int(number)
    width = scalar.args[0]
    if scalar.op == Op.TypeInt:
        lowest = -(1 << width - 1) if op == "f2s" else 0
        if not lowest <= number < lowest + (1 << width):
            raise OverflowError
        return int(number)
    return int.from_bytes(struct.pack(FLOAT_FORMATS[width], number), "little")
