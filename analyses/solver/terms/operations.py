"""What each op on integers and Booleans computes, bit for bit, as a z3 term.

Every operand and result is a bit vector. A Boolean has one bit. Importing this imports z3.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import z3

Bits = Any  # z3 has no type annotations.


def result(op: str, operands: Sequence[Bits], width: int) -> Bits:
    """`op` of `operands`, which is `width` bits wide. It says nothing where not `is_defined`."""
    if op in _RESIZING:
        return _RESIZING[op](width, *operands)
    value = _OPERATIONS[op](*operands)
    return bit(value) if z3.is_bool(value) else value


def knows(op: str) -> bool:
    return op in _OPERATIONS or op in _RESIZING


def is_defined(op: str, operands: Sequence[Bits]) -> Bits:
    """A z3 Boolean: Vulkan defines both the behaviour and the result for these operands."""
    rule = _DEFINED.get(op)
    return rule(*operands) if rule else z3.BoolVal(True, operands[0].ctx)


def bit(condition: Bits) -> Bits:
    return z3.If(condition, z3.BitVecVal(1, 1, condition.ctx), z3.BitVecVal(0, 1, condition.ctx))


def _resized(width: int, value: Bits, extend: Callable[[int, Bits], Bits] = z3.ZeroExt) -> Bits:
    more = width - value.size()
    return extend(more, value) if more > 0 else z3.Extract(width - 1, 0, value) if more else value


def _like(value: Bits, number: int) -> Bits:
    return z3.BitVecVal(number, value.size(), value.ctx)


def _bits(value: Bits) -> list[Bits]:
    return [z3.Extract(at, at, value) for at in range(value.size())]


def _position(width: int, value: Bits, order: int) -> Bits:
    """Of the highest bit that is set, or for `order` -1 the lowest; -1 if there is none."""
    found = z3.BitVecVal(-1, width, value.ctx)
    for at, one in list(enumerate(_bits(value)))[::order]:
        found = z3.If(one == 1, _like(found, at), found)
    return found


def _field(shift: Callable[[Bits, Bits], Bits], base: Bits, offset: Bits, count: Bits) -> Bits:
    width = base.size()
    offset, count = _resized(width, offset), _resized(width, count)
    return z3.If(count == 0, count, shift(base << width - offset - count, width - count))


def _inserted(base: Bits, insert: Bits, offset: Bits, count: Bits) -> Bits:
    offset = _resized(base.size(), offset)
    mask = (_like(base, 1) << _resized(base.size(), count)) - 1 << offset
    return base & ~mask | insert << offset & mask


def _field_fits(base: Bits, *rest: Bits) -> Bits:
    return z3.ULE(_resized(65, rest[-2]) + _resized(65, rest[-1]), base.size())


def _smin(a: Bits, b: Bits) -> Bits:
    return z3.If(a < b, a, b)


def _smax(a: Bits, b: Bits) -> Bits:
    return z3.If(a < b, b, a)


def _umin(a: Bits, b: Bits) -> Bits:
    return z3.If(z3.ULT(a, b), a, b)


def _umax(a: Bits, b: Bits) -> Bits:
    return z3.If(z3.ULT(a, b), b, a)


_OPERATIONS: dict[str, Callable[..., Bits]] = {
    "copy": lambda a: a,
    "iadd": lambda a, b: a + b,
    "isub": lambda a, b: a - b,
    "imul": lambda a, b: a * b,
    "ineg": lambda a: -a,
    "iabs": lambda a: z3.If(a < 0, -a, a),
    "ssign": lambda a: z3.If(a < 0, _like(a, -1), z3.If(a == 0, a, _like(a, 1))),
    "udiv": z3.UDiv,
    "sdiv": lambda a, b: a / b,
    "umod": z3.URem,
    "srem": z3.SRem,
    "smod": lambda a, b: a % b,
    # A shift's count may have another width.
    "shl": lambda a, b: a << _resized(a.size(), b),
    "ushr": lambda a, b: z3.LShR(a, _resized(a.size(), b)),
    "sshr": lambda a, b: a >> _resized(a.size(), b),
    "iand": lambda a, b: a & b,
    "ior": lambda a, b: a | b,
    "ixor": lambda a, b: a ^ b,
    "inot": lambda a: ~a,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "not": lambda a: ~a,
    "smin": _smin,
    "smax": _smax,
    "umin": _umin,
    "umax": _umax,
    "sclamp": lambda a, low, high: _smin(_smax(a, low), high),
    "uclamp": lambda a, low, high: _umin(_umax(a, low), high),
    "ieq": lambda a, b: a == b,
    "ine": lambda a, b: a != b,
    "slt": lambda a, b: a < b,
    "sle": lambda a, b: a <= b,
    "sgt": lambda a, b: a > b,
    "sge": lambda a, b: a >= b,
    "ult": z3.ULT,
    "ule": z3.ULE,
    "ugt": z3.UGT,
    "uge": z3.UGE,
    "select": lambda condition, a, b: z3.If(condition != 0, a, b),
    "bit_reverse": lambda a: reduce(z3.Concat, _bits(a)),
    "bit_field_uextract": partial(_field, z3.LShR),
    "bit_field_sextract": partial(_field, lambda a, b: a >> b),
    "bit_field_insert": _inserted,
}
#: These are given the result's width first.
_RESIZING: dict[str, Callable[..., Bits]] = {
    "uconvert": _resized,
    "sconvert": lambda width, a: _resized(width, a, z3.SignExt),
    "bitcast": _resized,  # Of one component, to the same width.
    "bit_count": lambda width, a: sum(_resized(width, one) for one in _bits(a)),
    "find_ilsb": lambda width, a: _position(width, a, -1),
    "find_umsb": lambda width, a: _position(width, a, 1),
    "find_smsb": lambda width, a: _position(width, z3.If(a < 0, ~a, a), 1),
}
_DEFINED: dict[str, Callable[..., Bits]] = {
    **dict.fromkeys(("udiv", "umod"), lambda a, b: b != 0),
    "sdiv": lambda a, b: z3.And(b != 0, z3.Or(b != -1, a != 1 << a.size() - 1)),
    **dict.fromkeys(("srem", "smod"), lambda a, b: z3.And(a >= 0, b > 0)),
    **dict.fromkeys(("shl", "ushr", "sshr"), lambda a, b: z3.ULT(b, a.size())),
    "sclamp": lambda a, low, high: low <= high,
    "uclamp": lambda a, low, high: z3.ULE(low, high),
    **dict.fromkeys(("bit_field_uextract", "bit_field_sextract", "bit_field_insert"), _field_fits),
}
