"""Float ops on numbers, as exactly as a double has them. An op raises where it is undefined."""

import math
import operator
import struct
from collections.abc import Callable, Sequence

from ....ir_export.value_types import FLOAT_FORMATS

Vector = Sequence[float]


def from_bits(bits: int, width: int) -> float:
    return float(struct.unpack(FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))[0])


def to_bits(number: float, width: int) -> int:
    return int.from_bytes(struct.pack(FLOAT_FORMATS[width], number), "little")


def _clamp(x: float, low: float, high: float) -> float:
    return min(max(x, low), high)


def _smooth_step(low: float, high: float, x: float) -> float:
    t = _clamp((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def _dot(a: Vector, b: Vector) -> float:
    return math.fsum(map(operator.mul, a, b))


def _row(matrix: Vector, columns: int, at: int) -> Vector:
    return matrix[at :: len(matrix) // columns]


def _column(matrix: Vector, rows: int, at: int) -> Vector:
    return matrix[at * rows : (at + 1) * rows]


def _square_product(at: int, a: Vector, b: Vector) -> float:
    if len(a) != len(b) or (size := math.isqrt(len(a))) ** 2 != len(a):
        raise ValueError
    return _dot(_row(a, size, at % size), _column(b, size, at // size))


def _square_transpose(at: int, a: Vector) -> float:
    if (size := math.isqrt(len(a))) ** 2 != len(a):
        raise ValueError
    return a[at % size * size + at // size]


_MATH = (
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 log log2 sqrt pow floor ceil trunc"
)

#: Each takes one component of every operand.
BY_COMPONENT: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _MATH.split()},
    **dict.fromkeys(("fmul", "vector_times_scalar", "matrix_times_scalar"), operator.mul),
    **dict.fromkeys(("fconvert", "s2f", "u2f", "f2s", "f2u"), operator.pos),
    **dict.fromkeys(("round", "round_even"), round),
    **dict.fromkeys(("fmin", "nmin"), min),
    **dict.fromkeys(("fmax", "nmax"), max),
    **dict.fromkeys(("fclamp", "nclamp"), _clamp),
    "fadd": operator.add,
    "fsub": operator.sub,
    "fdiv": operator.truediv,
    "fmod": operator.mod,
    "frem": math.fmod,
    "fma": lambda a, b, c: a * b + c,
    "fmix": lambda a, b, t: a * (1 - t) + b * t,
    "fract": lambda x: x - math.floor(x),
    "fsign": lambda x: (x > 0) - (x < 0),
    "step": lambda edge, x: x >= edge,
    "smooth_step": _smooth_step,
    "inverse_sqrt": lambda x: 1 / math.sqrt(x),
    "radians": math.radians,
    "degrees": math.degrees,
}
#: Each takes the component that is wanted, and then whole operands.
BY_VECTOR: dict[str, Callable[..., float]] = {
    "dot": lambda _, a, b: _dot(a, b),
    "length": lambda _, a: math.hypot(*a),
    "distance": lambda _, a, b: math.dist(a, b),
    "normalize": lambda at, a: a[at] / math.hypot(*a),
    "cross": lambda at, a, b: a[at - 2] * b[at - 1] - a[at - 1] * b[at - 2],
    "reflect": lambda at, ray, normal: ray[at] - 2 * _dot(ray, normal) * normal[at],
    "matrix_times_vector": lambda at, matrix, a: _dot(_row(matrix, len(a), at), a),
    "vector_times_matrix": lambda at, a, matrix: _dot(a, _column(matrix, len(a), at)),
    "matrix_times_matrix": _square_product,
    "transpose": _square_transpose,
}
