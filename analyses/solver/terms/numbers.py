"""The ops that terms are made of, on numbers and on intervals, so that most need no z3.

Numbers are zero-extended bits. Every op is total, and agrees with `operations.py`.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Protocol


class Bounded(Protocol):
    width: int
    low: int
    high: int


def signed(bits: int, width: int) -> int:
    return bits - (bits >> width - 1 << width)


def fold(op: str, operands: Sequence[int], given: int, width: int) -> int:
    """The first operand is `given` bits wide, and the result `width`."""
    plain = _PLAIN.get(op)
    return (plain(*operands) if plain else _SIZED[op](given, *operands)) & (1 << width) - 1


_PLAIN: dict[str, Callable[..., int]] = {
    "iadd": operator.add,
    "isub": operator.sub,
    "imul": operator.mul,
    "udiv": lambda a, b: a // b if b else -1,
    "umod": lambda a, b: a % b if b else a,
    "shl": lambda a, b: a << min(b, 64),
    "ushr": lambda a, b: a >> min(b, 64),
    "iand": operator.and_,
    "ior": operator.or_,
    "ixor": operator.xor,
    "inot": operator.invert,
    "umin": min,
    "umax": max,
    "ieq": operator.eq,
    "ult": operator.lt,
    "select": lambda condition, a, b: a if condition else b,
    "uconvert": lambda a: a,
    "bit_count": int.bit_count,
    "find_ilsb": lambda a: (a & -a).bit_length() - 1,
    "find_umsb": lambda a: a.bit_length() - 1,
}
_SIZED: dict[str, Callable[..., int]] = {
    "sshr": lambda width, a, b: signed(a, width) >> min(b, 64),
    "slt": lambda width, a, b: signed(a, width) < signed(b, width),
    "sconvert": lambda width, a: signed(a, width),
    "bit_reverse": lambda width, a: int(f"{a:0{width}b}"[::-1], 2),
}
OPS = frozenset(_PLAIN | _SIZED)


def bounds(op: str, operands: Sequence[Bounded], width: int) -> tuple[int, int]:
    """The least and greatest unsigned result."""
    low, high = _unwrapped(op, operands, width)
    top = (1 << width) - 1
    return (low & top, high & top) if low >> width == high >> width else (0, top)


def _unwrapped(op: str, operands: Sequence[Bounded], width: int) -> tuple[int, int]:
    a, b = operands[0], operands[-1]
    match op:
        case "iadd":
            return a.low + b.low, a.high + b.high
        case "isub":
            return a.low - b.high, a.high - b.low
        case "imul":
            return a.low * b.low, a.high * b.high
        case "udiv" if b.low:
            return a.low // b.high, a.high // b.low
        case "umod":
            return 0, min(a.high, b.high - 1) if b.low else a.high
        case "shl":
            return a.low << min(b.low, 64), a.high << min(b.high, 64)
        case "ushr":
            return a.low >> min(b.high, 64), a.high >> min(b.low, 64)
        case "iand":
            return 0, min(a.high, b.high)
        case "ior" | "ixor":
            least = max(a.low, b.low) if op == "ior" else 0
            return least, min(a.high + b.high, (1 << max(a.high, b.high).bit_length()) - 1)
        case "inot":
            return ~a.high, ~a.low
        case "umin":
            return min(a.low, b.low), min(a.high, b.high)
        case "umax":
            return max(a.low, b.low), max(a.high, b.high)
        case "ieq":
            return 0, int(a.low <= b.high and b.low <= a.high)
        case "ult":
            return int(a.high < b.low), int(a.low < b.high)
        case "slt":
            (a_low, a_high), (b_low, b_high) = _signed_bounds(a), _signed_bounds(b)
            return int(a_high < b_low), int(a_low < b_high)
        case "select":
            return min(operands[1].low, b.low), max(operands[1].high, b.high)
        case "uconvert":
            return a.low, a.high
        case "sconvert":
            return _signed_bounds(a)
        case "bit_count":
            return 0, a.high.bit_length()
    return 0, (1 << width) - 1


def _signed_bounds(a: Bounded) -> tuple[int, int]:
    low, high = signed(a.low, a.width), signed(a.high, a.width)
    return (low, high) if low <= high else (-(1 << a.width - 1), (1 << a.width - 1) - 1)
