"""What each op on floats computes under IEEE 754, as a z3 term. Operands and results are bits."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import z3

from ..terms.operations import Bits, bit

Float = Any

#: Bits of the exponent and of the significand, by width.
_LAYOUTS = {16: (5, 11), 32: (8, 24), 64: (11, 53)}


class Controls(NamedTuple):
    """The widths for which an entry point declares each of these."""

    flushes: frozenset[int] = frozenset()
    rounds_toward_zero: frozenset[int] = frozenset()


def knows(op: str) -> bool:
    return op in _ROUNDED or op in _EXACT or op in _TESTS or op in _CONVERSIONS


def rounds(op: str) -> bool:
    return op in _ROUNDED


def as_float(bits: Bits) -> Float:
    if z3.is_app_of(bits, z3.Z3_OP_FPA_TO_IEEE_BV):
        return bits.arg(0)
    return z3.fpBVToFP(bits, _sort(bits.size(), bits.ctx), bits.ctx)


def result(op: str, operands: Sequence[Bits], width: int, controls: Controls) -> Bits:
    """`op` of `operands`, which is `width` bits wide. It says nothing where not `is_defined`."""
    context = operands[0].ctx
    mode = (z3.RTZ if width in controls.rounds_toward_zero else z3.RNE)(context)
    if op in ("s2f", "u2f"):
        convert = z3.fpSignedToFP if op == "s2f" else z3.fpUnsignedToFP
        return z3.fpToIEEEBV(convert(mode, operands[0], _sort(width, context), context), context)
    floats = [_flushed(as_float(operand), controls) for operand in operands]
    if op in ("f2s", "f2u"):
        return _truncated(op, floats[0], width)
    if op in _TESTS:
        return bit(_TESTS[op](*floats))
    if op == "fconvert":
        made = z3.fpFPToFP(mode, floats[0], _sort(width, context), context)
    else:
        made = _EXACT[op](*floats) if op in _EXACT else _ROUNDED[op](mode, *floats, context)
    return z3.fpToIEEEBV(_flushed(made, controls), context)


def is_defined(op: str, operands: Sequence[Bits], width: int) -> Bits:
    context = operands[0].ctx
    if op in ("f2s", "f2u"):
        # In the widest floats, each of the two bounds is exact.
        wide = z3.fpFPToFP(z3.RNE(context), as_float(operands[0]), z3.Float64(context), context)
        whole, low = _whole(z3.RTZ, wide), -(2.0 ** (width - 1)) if op == "f2s" else 0.0
        return z3.And(whole >= _like(wide, low), whole < _like(wide, low + 2.0**width))
    if op in ("fmin", "fmax", "fclamp"):
        floats = list(map(as_float, operands))
        bounds = [floats[1] <= floats[2]] if op == "fclamp" else []
        return z3.And(*bounds, *(z3.Not(z3.fpIsNaN(one, context)) for one in floats))
    return z3.BoolVal(True, context)


def _sort(width: int, context: Any) -> Any:
    return z3.FPSort(*_LAYOUTS[width], context)


def _like(other: Float, number: float) -> Float:
    return z3.FPVal(number, None, other.sort(), other.ctx)


def _flushed(value: Float, controls: Controls) -> Float:
    if value.ebits() + value.sbits() not in controls.flushes:
        return value
    zero = z3.If(z3.fpIsNegative(value, value.ctx), _like(value, -0.0), _like(value, 0.0))
    return z3.If(z3.fpIsSubnormal(value, value.ctx), zero, value)


def _truncated(op: str, value: Float, width: int) -> Bits:
    convert, context = z3.fpToSBV if op == "f2s" else z3.fpToUBV, value.ctx
    return convert(z3.RTZ(context), value, z3.BitVecSort(width, context), context)


def _whole(direction: Callable[[Any], Any], value: Float) -> Float:
    return z3.fpRoundToIntegral(direction(value.ctx), value, value.ctx)


def _equal(a: Float, b: Float) -> Bits:
    return z3.fpEQ(a, b, a.ctx)


def _is_below(a: Float, b: Float) -> Bits:
    """-0 is below +0."""
    return z3.Or(a < b, z3.And(_equal(a, b), z3.fpIsNegative(a, a.ctx)))


def _fmin(a: Float, b: Float) -> Float:
    return z3.If(_is_below(a, b), a, b)


def _fmax(a: Float, b: Float) -> Float:
    return z3.If(_is_below(a, b), b, a)


_ROUNDED: dict[str, Callable[..., Float]] = {
    "fadd": z3.fpAdd,
    "fsub": z3.fpSub,
    "fmul": z3.fpMul,
    "vector_times_scalar": z3.fpMul,
    "fdiv": z3.fpDiv,
    "fract": lambda mode, a, context: z3.fpSub(mode, a, _whole(z3.RTN, a), context),
}
_EXACT: dict[str, Callable[..., Float]] = {
    "fneg": lambda a: z3.fpNeg(a, a.ctx),
    "fabs": lambda a: z3.fpAbs(a, a.ctx),
    "floor": lambda a: _whole(z3.RTN, a),
    "ceil": lambda a: _whole(z3.RTP, a),
    "trunc": lambda a: _whole(z3.RTZ, a),
    "fmin": _fmin,
    "fmax": _fmax,
    "fclamp": lambda a, low, high: _fmin(_fmax(a, low), high),
    "step": lambda edge, a: z3.If(a < edge, _like(a, 0.0), _like(a, 1.0)),
}
_TESTS: dict[str, Callable[..., Bits]] = {
    "feq": _equal,
    "fne": lambda a, b: z3.Or(a < b, a > b),
    "flt": lambda a, b: a < b,
    "fle": lambda a, b: a <= b,
    "fgt": lambda a, b: a > b,
    "fge": lambda a, b: a >= b,
    "fequ": lambda a, b: z3.Not(z3.Or(a < b, a > b)),
    "fneu": lambda a, b: z3.Not(_equal(a, b)),
    "fltu": lambda a, b: z3.Not(a >= b),
    "fleu": lambda a, b: z3.Not(a > b),
    "fgtu": lambda a, b: z3.Not(a <= b),
    "fgeu": lambda a, b: z3.Not(a < b),
}
_CONVERSIONS = ("s2f", "u2f", "f2s", "f2u", "fconvert")
