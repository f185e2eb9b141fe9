"""Roots, powers and their like, where the result is a float. Elsewhere: `ArithmeticError`."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

# An exponent with a larger numerator or denominator gives no float exactly, but from 1.
_LARGEST_EXPONENT = 2048


def _power(base: float, exponent: float) -> float:
    """Undefined for a negative base, and for zero unless the exponent is positive."""
    if math.copysign(1, base) < 0 or (base == 0 and exponent <= 0):
        raise ArithmeticError
    numerator, denominator = exponent.as_integer_ratio()
    if max(abs(numerator), denominator) > _LARGEST_EXPONENT:
        raise ArithmeticError
    result = math.pow(base, exponent)
    if Fraction(result) ** denominator != Fraction(base) ** numerator:
        raise ArithmeticError
    return result


def _log2(number: float) -> float:
    fraction, exponent = math.frexp(number)
    if fraction != 0.5:
        raise ArithmeticError
    return exponent - 1.0


def _only_at(point: float, result: float, number: float) -> float:
    """At every other float, these functions are irrational."""
    if number != point or math.copysign(1, number) < 0:
        raise ArithmeticError
    return result


EXACT_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": lambda number: _power(number, 0.5),
    "inverse_sqrt": lambda number: _power(number, -0.5),
    "pow": _power,
    "exp2": partial(_power, 2.0),
    "log2": _log2,
    **dict.fromkeys(("exp", "cos", "cosh"), partial(_only_at, 0.0, 1.0)),
    **dict.fromkeys(("log", "acos", "acosh"), partial(_only_at, 1.0, 0.0)),
    **dict.fromkeys(
        ("sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh"),
        partial(_only_at, 0.0, 0.0),
    ),
}
